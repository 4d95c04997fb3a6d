"""Poincare sections and bifurcation diagrams as tables, with floats that read back exactly."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.scene.start import variables
from physics.chaos.bifurcation import Bifurcation
from physics.chaos.poincare import Section
from physics.chaos.stroboscopic import StroboscopicSection
from physics.mechanisms.mechanism import Mechanism

ROWS_PER_BLOCK = 65536


def section_csv(section: Section) -> bytes:
    """Orbit by orbit."""
    order = np.argsort(section.orbit, kind="stable")
    columns = section.orbit, section.t, section.q, section.v
    return _csv(["orbit", "t", "q1", "q2", "v1", "v2"], [each[order] for each in columns])


def stroboscopic_csv(section: StroboscopicSection, mechanism: Mechanism) -> bytes:
    return _csv(["orbit", "t", *variables(mechanism)], section.points())


def bifurcation_csv(diagram: Bifurcation, mechanism: Mechanism) -> bytes:
    member, _, states = diagram.section.points()
    return _csv(["value", *variables(mechanism)], [diagram.values[member], states])


def _csv(names: Sequence[str], columns: Sequence[NDArray[Any]]) -> bytes:
    line = b",".join(b"%d" if name == "orbit" else b"%r" for name in names) + b"\n"
    file = io.BytesIO()
    file.write(",".join(names).encode() + b"\n")
    for first in range(0, len(columns[0]), ROWS_PER_BLOCK):
        table = np.column_stack([each[first : first + ROWS_PER_BLOCK] for each in columns])
        file.writelines(line % tuple(row) for row in table.tolist())
    return file.getvalue()
