"""The panels, by the names that scene files use, in the order that they are laid out."""

from app.view.panels import plots
from app.view.panels.chaos.divergence import DIVERGENCE
from app.view.panels.chaos.lyapunov import LYAPUNOV
from app.view.panels.chaos.map import MAP
from app.view.panels.chaos.section import SECTION
from app.view.panels.controls.panel import CONTROLS
from app.view.panels.energy import ENERGY
from app.view.panels.equations import EQUATIONS
from app.view.panels.terms import TERMS, TORQUES
from app.view.panels.tracking import TRACKING

PANELS = {
    "energy": ENERGY,
    "energy-plot": plots.ENERGY_PLOT,
    "angles": plots.ANGLES,
    "rates": plots.RATES,
    "phase": plots.PHASE,
    "equations": EQUATIONS,
    "terms": TERMS,
    "torques": TORQUES,
    "tracking": TRACKING,
    "divergence": DIVERGENCE,
    "lyapunov": LYAPUNOV,
    "section": SECTION,
    "map": MAP,
    "controls": CONTROLS,
}
