"""The text that `swinglab terms` prints: the formulas, then each term's numbers with their units."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.cells import cell_len

from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr, tr_in
from swinglab_language.columns import padded

ROUNDING = 1e-11  # an entry below this share of a term's largest is printed as 0


def terms_text(mechanism: Mechanism, results: Mapping[str, Any]) -> str:
    """`results` is what --json prints."""
    return "\n".join([*_formulas(mechanism), *_numbers(mechanism, results)])


def _formulas(mechanism: Mechanism) -> Iterator[str]:
    formulas = mechanism.formulas
    yield f"{tr(mechanism.title)}:  M dv/dt + h + g = Q\n"
    yield f"  M = {formulas.M}"
    yield f"  h = {formulas.h}"
    yield f"  g = {formulas.g}"
    where = tr_in("before abbreviations", "where")
    for k, line in enumerate(formulas.where):
        prefix = padded("" if k else where, cell_len(where))
        yield f"  {prefix} {tr(line)}"


def _numbers(mechanism: Mechanism, results: Mapping[str, Any]) -> Iterator[str]:
    is_length = np.array([not coordinate.is_angle for coordinate in mechanism.coordinates], int)

    def units(for_angle: str, for_length: str) -> NDArray[np.str_]:
        return np.where(is_length, for_length, for_angle)

    torque = units("N·m", "N")
    position = units("m/rad", "m/m")
    heading = units("rad/rad", "rad/m")
    inertia = np.take(["kg·m²", "kg·m", "kg"], is_length[:, None] + is_length)
    eigenvalue = tr("(mixed)") if np.ptp(is_length) else inertia[0, 0]

    yield _block("q", results["q"], units("rad", "m"))
    yield _block("v", results["v"], units("rad/s", "m/s"))
    for k, jacobian in enumerate(results["J"], start=1):
        title = tr("J{k}, link {k}'s Jacobian: rows x, y, heading", k=k)
        yield _block(title, jacobian, [position, position, heading])
    if mechanism.has_bodies:
        yield _block(tr("The tip: x, y"), results["tip"], "m")
        yield _block(tr("The tip's Jacobian: rows x, y"), results["tip_jacobian"], position)
    yield _block(tr("M, the mass matrix"), results["M"], inertia)
    yield _block(tr("Eigenvalues of M"), results["eigenvalues"], eigenvalue)
    yield _block(
        tr("C, with {formula}", formula=tr(mechanism.formulas.C)), results["C"], np.char.add(inertia, "/s")
    )
    yield _block(tr("h, centrifugal and Coriolis"), results["h"], torque)
    yield _block(tr("g, from the potential"), results["g"], torque)
    yield _block(tr(mechanism.formulas.Q), results["friction"], torque)
    yield _block(tr("Kinetic energy"), results["kinetic"], "J")
    yield _block(tr("Potential energy"), results["potential"], "J")
    yield _block(tr("Torque at each joint"), results["torque"], torque)
    yield _block("dv/dt", results["acceleration"], units("rad/s²", "m/s²"))


def _block(title: str, values: ArrayLike, units: ArrayLike) -> str:
    rows = np.atleast_2d(values)
    rows = np.where(np.abs(rows) < ROUNDING * np.abs(rows).max(), 0.0, rows)
    lines = ["", title]
    for row, row_units in zip(rows, np.broadcast_to(units, rows.shape), strict=True):
        cells = (f"{value:z12.6g} {padded(unit, 8)}" for value, unit in zip(row, row_units, strict=True))
        lines.append("".join(cells).rstrip())
    return "\n".join(lines)
