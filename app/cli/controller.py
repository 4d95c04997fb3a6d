"""The option --controller, which alone makes Swinglab run a user's Python."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.progress import progress
from app.cli.status import say, warn
from app.scene.errors import SceneError
from swinglab_language import tr

if TYPE_CHECKING:
    from app.scene.scene import Scene
    from physics.arrays import Array

LONG_WAIT = 5.0  # seconds
MOST_CALLS = 10_000_000
SPARE_TIME = 1e-6  # seconds, since a film's clock is rounded

ControllerFile = Annotated[
    str | None,
    typer.Option(
        "--controller",
        metavar="FILE.py",
        help="Drive the motors with the function control(t, q, v) in this Python file.",
    ),
]


def controller_path(given: str) -> Path:
    path = Path(os.path.expanduser(given)).absolute()  # noqa: PTH111 - which never raises
    if path.suffix.lower() != ".py":
        raise SceneError("--controller", tr("must be a Python file, with a name that ends in .py"), given)
    if not os.path.isfile(path):  # noqa: PTH113 - which never raises
        raise SceneError("--controller", tr("no such file"), given)
    return path.parent.resolve() / path.name


def refuse_for_take(given: str | None) -> None:
    if given is not None:
        raise SceneError("--controller", tr("needs a scene, since a take holds its own torques"), given)


def under_controller(scene: "Scene", given: str | None, shows_compared: bool = True) -> "Scene":
    """With the file, if one was given, in place of the scene's law."""
    from app.scene.controller_file import controlled

    if given is None:
        return scene
    name = controller_path(given).name
    if scene.ensemble.count > 1:
        warn(
            tr(
                "{name} measures only the lead, which is the first member of the ensemble. "
                "The copies get the lead's torques, with no feedback.",
                name=name,
            )
        )
    if scene.compare and shows_compared:
        warn(
            tr(
                "{name} drives only the scene's own run. Each compared run keeps its own control law.",
                name=name,
            )
        )
    return controlled(scene, name)


@contextmanager
def running_controller(scene: "Scene", given: str | None, until: float) -> Iterator[None]:
    """Inside, a run of the scene asks the file for each torque that it lacks."""
    if given is None:
        yield
        return

    from app.run.controller_file.process import ControllerProcess
    from app.run.controller_file.sampling import asking
    from app.run.resumable import Unfinished, stopping_when
    from app.scene.controller_file import SampleTiming

    calls = (until - scene.t) * SampleTiming.of(scene).rate
    if calls > MOST_CALLS:
        reason = tr(
            "would be called {calls:,.0f} times, and the limit is {most:,}; "
            "use a shorter run or a lower control.rate",
            calls=calls,
            most=MOST_CALLS,
        )
        raise SceneError("--controller", reason, given)
    path = controller_path(given)

    def ask(t: float, q: "Array", v: "Array") -> tuple[float, ...]:
        with suppress(Unfinished), stopping_when(lambda: process.seconds_waited > LONG_WAIT):
            return process.torque(t, q, v)
        say(tr("Waiting for {name} to answer for t = {t:.6g} s. Ctrl-C stops it.", name=path.name, t=t))
        return process.torque(t, q, v)

    with closing(ControllerProcess(path)) as process, asking(ask):
        yield


def record_torques(scene: "Scene", given: str, until: float) -> None:
    """Fill the scene's record beforehand, so that any process can follow the run."""
    from app.run.simulation import Simulation
    from physics.integrate.solver import sample_of

    simulation = Simulation(scene, sample_of)
    with (
        running_controller(scene, given, until),
        progress(tr("Running the controller"), until, start=scene.t) as reached,
    ):
        while not simulation.step_towards(until + SPARE_TIME):
            reached(simulation.solver.time)
