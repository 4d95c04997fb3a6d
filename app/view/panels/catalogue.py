"""The panels, by the names that scene files use, in the order that they are laid out."""

from app.view.panels import plots
from app.view.panels.controls import CONTROLS
from app.view.panels.energy import ENERGY

PANELS = {
    "energy": ENERGY,
    "energy-plot": plots.ENERGY_PLOT,
    "angles": plots.ANGLES,
    "rates": plots.RATES,
    "phase": plots.PHASE,
    "controls": CONTROLS,
}
