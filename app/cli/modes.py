"""`swinglab modes`."""

import json
from collections.abc import Iterator
from math import tau
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.analysis import analysis_errors
from app.cli.options import Overrides, SceneArgument, open_scene

if TYPE_CHECKING:
    from physics.linear.modes import Modes
    from physics.mechanisms.mechanism import Mechanism


def modes(
    scene_name: SceneArgument,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every digit.")] = False,
    overrides: Overrides = None,
) -> None:
    """Print a scene's normal modes.

    They are the small swings about the stable equilibrium nearest to the start, without friction or motors.
    To start in one of them, set start.mode.

    \b
    Examples:
      swinglab modes classic
      swinglab modes coupled --set parameters.k=5 --json
    """
    from app.run.modes import modes_of

    scene = open_scene(scene_name, overrides)
    with analysis_errors(scene_name):
        found = modes_of(scene)
    print(json.dumps(found.as_dict()) if as_json else "\n".join(_lines(scene.mechanism, found)))


def _lines(mechanism: "Mechanism", found: "Modes") -> Iterator[str]:
    coordinates = mechanism.coordinates
    pose = (f"{each.name} = {q:z.6g} {each.unit}" for each, q in zip(coordinates, found.q, strict=True))
    yield f"About the equilibrium at {', '.join(pose)}\n"
    names = [each.name for each in coordinates]
    if found.rates.any():
        names += [f"{name}'" for name in names]
    yield _row(["mode", "omega (rad/s)", "period (s)", *names])
    for k, omega in enumerate(found.omega):
        entries = [*found.shapes[k], *found.rates[k]][: len(names)]
        period = f"{tau / omega:.6g}" if omega else "none"
        yield _row([str(k + 1), f"{omega:.6g}", period, *(f"{each:z.6g}" for each in entries)])
    if found.notes:
        yield from ("", *found.notes)


def _row(cells: list[str]) -> str:
    return f"{cells[0]:>4}" + "".join(f" {cell:>13}" for cell in cells[1:])
