"""The one list of panels, in the order that they are laid out.

A name stands in scene files. Its panel is `PANEL` in app/view/panels/NAME.py, with _ in place of any -.
"""

from typing import NamedTuple

from swinglab_language import N_


class PanelInfo(NamedTuple):
    label: str  # of its button in the View tab
    in_films: bool = False  # films take no clicks, and wait for each instrument to finish
    large: bool = False  # it has a column to itself, and takes the place of any other large panel


PANELS = {
    "energy": PanelInfo(N_("Energy"), in_films=True),
    "energy-plot": PanelInfo(N_("Energy plot"), in_films=True),
    "angles": PanelInfo(N_("Angles"), in_films=True),
    "rates": PanelInfo(N_("Rates"), in_films=True),
    "phase": PanelInfo(N_("Phase"), in_films=True),
    "equations": PanelInfo(N_("Equations"), in_films=True),
    "terms": PanelInfo(N_("Terms"), in_films=True),
    "torques": PanelInfo(N_("Torques"), in_films=True),
    "tracking": PanelInfo(N_("Tracking"), in_films=True),
    "poles": PanelInfo(N_("Poles"), in_films=True),
    "modes": PanelInfo(N_("Modes")),
    "divergence": PanelInfo(N_("Divergence")),
    "lyapunov": PanelInfo(N_("Lyapunov")),
    "measurement": PanelInfo(N_("Measurement"), in_films=True),
    "section": PanelInfo(N_("Poincaré"), large=True),
    "bifurcation": PanelInfo(N_("Bifurcation"), large=True),
    "map": PanelInfo(N_("Flip-time map"), large=True),
    "controls": PanelInfo(N_("Controls")),
}
FILM_PANELS = tuple(name for name, panel in PANELS.items() if panel.in_films)
LARGE_PANELS = tuple(name for name, panel in PANELS.items() if panel.large)
