"""The one list of panels, in the order that they are laid out.

A name stands in scene files. Its panel is `PANEL` in app/view/panels/NAME.py, with _ in place of any -.
"""

from typing import NamedTuple


class PanelInfo(NamedTuple):
    label: str  # of its button in the View tab
    in_films: bool = False  # films take no clicks, and wait for each instrument to finish
    large: bool = False  # it has a column to itself, and takes the place of any other large panel


PANELS = {
    "energy": PanelInfo("Energy", in_films=True),
    "energy-plot": PanelInfo("Energy plot", in_films=True),
    "angles": PanelInfo("Angles", in_films=True),
    "rates": PanelInfo("Rates", in_films=True),
    "phase": PanelInfo("Phase", in_films=True),
    "equations": PanelInfo("Equations", in_films=True),
    "terms": PanelInfo("Terms", in_films=True),
    "torques": PanelInfo("Torques", in_films=True),
    "tracking": PanelInfo("Tracking", in_films=True),
    "poles": PanelInfo("Poles", in_films=True),
    "modes": PanelInfo("Modes"),
    "divergence": PanelInfo("Divergence"),
    "lyapunov": PanelInfo("Lyapunov"),
    "measurement": PanelInfo("Measurement", in_films=True),
    "section": PanelInfo("Poincaré", large=True),
    "bifurcation": PanelInfo("Bifurcation", large=True),
    "map": PanelInfo("Flip-time map", large=True),
    "controls": PanelInfo("Controls"),
}
FILM_PANELS = tuple(name for name, panel in PANELS.items() if panel.in_films)
LARGE_PANELS = tuple(name for name, panel in PANELS.items() if panel.large)
