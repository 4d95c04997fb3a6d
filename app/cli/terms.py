"""`swinglab terms`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.options import Overrides, SceneArgument, open_scene

if TYPE_CHECKING:
    from physics.mechanisms.mechanism import Mechanism


def terms(
    scene: SceneArgument,
    torque: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Forward dynamics: joint torques, as in [0, 1]."),
    ] = None,
    acceleration: Annotated[
        str | None, typer.Option(metavar="LIST", help="Inverse dynamics: the dv/dt to find the torques for.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every digit.")] = False,
    overrides: Overrides = None,
) -> None:
    """Print M, h, g and the Jacobians at a scene's start.

    They are the terms of M dv/dt + h + g = Q, as formulas and as numbers with units.
    The torque is that of the scene's own motors, unless --torque or --acceleration is given.

    \b
    Examples:
      swinglab terms arm --set 'start.q=["30deg", "60deg"]' --set 'start.v=[1, 2]'
      swinglab terms arm --acceleration '[0, 0]'
      swinglab terms telescopic --torque '[5, 0]' --json
    """
    import json

    import physics
    from app.scene.control import torque_units
    from app.scene.errors import SceneError
    from physics.dynamics import generalised_force

    if torque is not None and acceleration is not None:
        raise SceneError("--acceleration", "follows from --torque; give one of the two", acceleration)
    start = open_scene(scene, overrides)
    mechanism = start.mechanism
    found = physics.terms(mechanism, start.q, start.v)
    if acceleration is not None:
        units = [f"{each.unit}/s²" for each in mechanism.coordinates]
        torques = found.inverse(_listed(acceleration, "--acceleration", units)).tolist()
    elif torque is not None:
        torques = _listed(torque, "--torque", torque_units(mechanism))
    else:
        motors = () if start.control.delay else start.forces
        pushes = (generalised_force(each, mechanism, start.q, start.v) for each in motors)
        torques = found.at_joints(sum(pushes, 0 * found.h)).tolist()
    results = {"q": list(start.q), "v": list(start.v), **found.as_dict(), "torque": torques}
    results["acceleration"] = (found.forward(torques) + 0.0).tolist()
    print(json.dumps(results) if as_json else "\n".join(_report(mechanism, results)))


def _listed(text: str, key: str, units: list[str]) -> list[float]:
    from app.scene.errors import SceneError
    from app.scene.readers import bounded, entries

    try:
        return [bounded(unit)(each) for unit, each in zip(units, entries(text, len(units)), strict=True)]
    except SceneError as error:
        raise error.under(key) from None


def _report(mechanism: "Mechanism", results: dict[str, Any]) -> Iterator[str]:
    import numpy as np

    formulas, slides = (
        mechanism.formulas,
        np.array([not each.is_angle for each in mechanism.coordinates], int),
    )
    pairs = slides[:, None] + slides

    def block(title: str, values: Any, units: Any) -> Iterator[str]:
        rows = np.atleast_2d(values)
        rows = np.where(np.abs(rows) < 1e-11 * np.abs(rows).max(), 0.0, rows)  # rounding, not a value
        yield f"\n{title}"
        for row in zip(rows, np.broadcast_to(units, rows.shape), strict=True):
            yield "".join(f"{value:z12.6g} {unit:8}" for value, unit in zip(*row, strict=True)).rstrip()

    yield f"{mechanism.title}:  M dv/dt + h + g = Q\n"
    yield from (f"  {name} = {getattr(formulas, name)}" for name in "Mhg")
    yield from (f"  {'where' if k == 0 else '':5} {line}" for k, line in enumerate(formulas.where))
    torque, length = np.take(["N·m", "N"], slides), np.take(["m/rad", "m/m"], slides)
    yield from block("q", results["q"], np.take(["rad", "m"], slides))
    yield from block("v", results["v"], np.take(["rad/s", "m/s"], slides))
    for k, jacobian in enumerate(results["J"], start=1):
        title = f"J{k}, link {k}'s Jacobian: rows x, y, heading"
        yield from block(title, jacobian, [length, length, np.take(["rad/rad", "rad/m"], slides)])
    inertia = np.take(["kg·m²", "kg·m", "kg"], pairs)
    for key, title, units in (
        ("tip", "The tip: x, y", "m"),
        ("tip_jacobian", "The tip's Jacobian: rows x, y", length),
        ("M", "M, the mass matrix", inertia),
        ("eigenvalues", "Eigenvalues of M", "(mixed)" if np.ptp(slides) else inertia[0, 0]),
        ("C", "C, with C v = h", np.char.add(inertia, "/s")),
        ("h", "h, centrifugal and Coriolis", torque),
        ("g", "g, from the potential", torque),
        ("friction", "Friction", torque),
        ("kinetic", "Kinetic energy", "J"),
        ("potential", "Potential energy", "J"),
        ("torque", "Torque at each joint", torque),
        ("acceleration", "dv/dt", np.take(["rad/s²", "m/s²"], slides)),
    ):
        yield from block(title, results[key], units)
