"""`swinglab modes`."""

import json
from collections.abc import Iterator
from contextlib import nullcontext
from math import tau
from typing import TYPE_CHECKING

from rich.cells import cell_len

from app.cli.analysis import analysis_errors
from app.cli.options import AsJson, Overrides, SceneArgument, open_scene
from swinglab_language import in_english, tr, tr_in
from swinglab_language.columns import right_aligned

if TYPE_CHECKING:
    from physics.linear.modes import Modes
    from physics.mechanisms.mechanism import Mechanism


def modes(
    scene_name: SceneArgument,
    as_json: AsJson = False,
    overrides: Overrides = None,
) -> None:
    """Print a scene's normal modes.

    They are the small swings about the stable equilibrium that is nearest to the start. Friction and motors
    are left out. To start a scene in one of the modes, set start.mode.

    \b
    Examples:
      swinglab modes classic
      swinglab modes coupled --set parameters.k=5 --json
    """
    from app.run.modes import modes_of

    scene = open_scene(scene_name, overrides)
    with analysis_errors(scene_name), in_english() if as_json else nullcontext():
        found = modes_of(scene)
    print(json.dumps(found.as_dict()) if as_json else "\n".join(_lines(scene.mechanism, found)))


def _lines(mechanism: "Mechanism", found: "Modes") -> Iterator[str]:
    coordinates = mechanism.coordinates
    pose = (f"{each.name} = {q:z.6g} {each.unit}" for each, q in zip(coordinates, found.q, strict=True))
    yield tr("About the equilibrium at {pose}", pose=", ".join(pose)) + "\n"
    names = [each.name for each in coordinates]
    if found.rates.any():
        names += [f"{name}'" for name in names]
    rows = [[tr("mode"), tr("omega (rad/s)"), tr("period (s)"), *names]]
    for k, omega in enumerate(found.omega):
        entries = [*found.shapes[k], *found.rates[k]][: len(names)]
        period = f"{tau / omega:.6g}" if omega else tr_in("period", "none")
        rows.append([str(k + 1), f"{omega:.6g}", period, *(f"{each:z.6g}" for each in entries)])
    for number, *cells in rows:
        yield right_aligned(number, cell_len(rows[0][0])) + "".join(
            " " + right_aligned(each, 13) for each in cells
        )
    if found.notes:
        yield from ("", *map(tr, found.notes))
