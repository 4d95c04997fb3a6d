"""The columns that `simulate --extra` appends to a table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.run.simulation import Simulation
from app.scene.errors import SceneError
from app.scene.readers import some_of
from app.scene.scene import Scene
from physics.arrays import Array
from swinglab_language import tr

EXTRAS = ("torque", "reference", "error", "points")


class ExtraColumns(NamedTuple):
    name: str  # of the array in an .npz
    headings: list[str]  # in a CSV
    values: Array  # for each member: (members, columns), or (members, links, 2)


def read_extras(given: Sequence[str], scene: Scene) -> tuple[str, ...]:
    """From each `--extra`. PowerShell turns the commas of a list into spaces."""
    try:
        extras = some_of(EXTRAS)(" ".join(given).replace(",", " ").split())
    except SceneError as error:
        raise SceneError("--extra", error.reason, ",".join(given)) from None
    for name in extras:
        if name in ("reference", "error") and scene.controller:
            raise SceneError(
                "--extra", tr("a controller file gives only torques, so it has no reference"), name
            )
        if name in ("reference", "error") and not scene.control.aims:
            raise SceneError(
                "--extra", tr("this run has no reference; give control.law a target to follow"), name
            )
        if name == "points" and not scene.mechanism.has_bodies:
            raise SceneError("--extra", tr("this system has no bodies, so it has no points"), name)
    return extras


def extra_columns(name: str, simulation: Simulation, t: float) -> ExtraColumns:
    if name == "torque":
        return _numbered(name, "tau", simulation.torques_at(t).T)
    mechanism = simulation.scene.mechanism
    rows = simulation.rows_at(t)
    if name == "points":
        ends = [part.end for part in mechanism.parts]
        headings = [f"{axis}{k + 1}" for k in range(len(ends)) for axis in "xy"]
        return ExtraColumns(name, headings, mechanism.points(rows, t)[ends].transpose(2, 0, 1))
    reference = simulation.reference
    if reference is None:  # the motors have not started yet
        variables = 2 if simulation.scene.control.uses("point") else mechanism.size
        wanted = followed = np.full((rows.shape[1], variables), np.nan)
    else:
        followed = reference.followed(mechanism, rows, t)
        wanted = reference.near(np.array([t]), followed[None])[0]
    if name == "reference":
        return _numbered(name, "ref", wanted)
    return _numbered(name, "err", wanted - followed)


def _numbered(name: str, stem: str, values: Array) -> ExtraColumns:
    return ExtraColumns(name, [f"{stem}{k + 1}" for k in range(values.shape[1])], values)
