"""`swinglab linearise`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING

from rich.cells import cell_len

from app.cli.analysis import analysis_errors
from app.cli.options import AsJson, Overrides, SceneArgument, open_scene
from swinglab_language import in_english, tr
from swinglab_language.columns import padded, right_aligned

if TYPE_CHECKING:
    from physics.control.linearisation import Linearisation
    from physics.mechanisms.mechanism import Mechanism


def linearise(
    scene_name: SceneArgument,
    as_json: AsJson = False,
    overrides: Overrides = None,
) -> None:
    """Print a scene's linear system and its poles.

    The system is dx/dt = A x + B u. It is linearised at rest about the target, or about the start if the
    scene has no target. For a control law with feedback, the closed-loop poles are printed too.
    For LQR, the gain K is printed as well.

    \b
    Examples:
      swinglab linearise reach
      swinglab linearise cart-pole --set control.law=lqr --json
    """
    from app.run.linearisation import linearisation_of

    scene = open_scene(scene_name, overrides)
    with analysis_errors(scene_name), in_english() if as_json else nullcontext():
        found = linearisation_of(scene.mechanism, scene.control, scene.t)
    print(json.dumps(found.as_dict()) if as_json else "\n".join(_lines(scene.mechanism, found)))


def _lines(mechanism: "Mechanism", found: "Linearisation") -> Iterator[str]:
    from physics.control.linearisation import pose_text
    from physics.control.lqr_design import torque_text
    from physics.linear.poles import pole_texts

    states = [each.name for each in mechanism.coordinates]
    states += [f"{name}'" for name in states]
    inputs = [f"tau{joint}" for joint in found.driven]
    yield tr("About {pose}, at rest", pose=pose_text(mechanism, found.q, 6))
    if inputs:
        torques = (f"tau{k} = {torque_text(mechanism, k - 1, found.torque[k - 1], 6)}" for k in found.driven)
        yield tr("The holding torque is {torques}", torques=", ".join(torques))
    yield from _matrix("A", states, states, found.A)
    if inputs:
        yield from _matrix("B", states, inputs, found.B)
    yield from (
        "",
        tr("Eigenvalues of A, per second"),
        *(f"  {each}" for each in pole_texts(found.eigenvalues, 6)),
    )
    if found.K is not None:
        yield from _matrix("K", inputs, states, found.K)
    if found.closed_loop_eigenvalues is not None:
        texts = pole_texts(found.closed_loop_eigenvalues, 6)
        yield from ("", tr("Closed-loop eigenvalues, per second"), *(f"  {each}" for each in texts))
    if found.notes:
        yield from ("", *map(tr, found.notes))


def _matrix(
    name: str, rows: Sequence[str], columns: Sequence[str], matrix: Iterable[Iterable[float]]
) -> Iterator[str]:
    width = 2 + max(map(cell_len, rows))
    yield "\n" + padded(name, width) + "".join(" " + right_aligned(each, 12) for each in columns)
    for label, row in zip(rows, matrix, strict=True):
        yield right_aligned(label, width) + "".join(f" {each:z12.6g}" for each in row)
