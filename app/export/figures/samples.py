"""Measured samples, which every figure draws alike."""

import numpy as np
from matplotlib.axes import Axes

from app.export.figures.style import INK
from physics.arrays import Array

PALE = "#aeb0b5"
MOST_DOTS = 20_000
MOST_VECTOR_DOTS = 5000


def draw_samples(axes: Axes, x: Array, y: Array, label: str = "", under_lines: bool = False) -> None:
    """Dots, which are finer the more there are. Those that lines will cover are larger and paler."""
    shown = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(shown) > MOST_DOTS:  # at random, since every nth might alias a swing
        shown = np.random.default_rng(0).choice(shown, MOST_DOTS, replace=False)
    count = max(1, len(shown))
    largest = 5.5 if under_lines else 3.6
    size = np.clip(largest * (100 / count) ** 0.25, 0.9, 3.8)
    colour, alpha = (PALE, 1.0) if under_lines else (INK, min(0.7, 30 / count**0.5))
    (dots,) = axes.plot(x[shown], y[shown], "o", color=colour, ms=size, mew=0, alpha=alpha, label=label)
    dots.set(zorder=1.8, rasterized=count > MOST_VECTOR_DOTS)
