import subprocess
import sys
import time
from contextlib import closing
from itertools import islice

import numpy as np
import psutil
import pytest

from app.errors import Failure
from app.export.video import Encoder, playable_frames
from app.export.video_formats import film_mp4
from app.export.yuv import CONVERTERS, yuv420p
from app.files import Draft
from app.film.parallel import ParallelRenderer
from app.film.plan import FilmPlan
from app.film.renderer import Renderer
from app.film.writing import save_film
from app.scene.storage import load_scene
from app.world import commands
from app.world.commands import Pin, Unpin
from app.world.take.log import Log
from app.world.take.take import Take, load_take
from app.world.world import World
from physics.errors import Runaway
from physics.integrate.solver import Solver

SIZE = 160, 90
BLOWS_UP = "solver.method=euler", "solver.dt=0.2"


def scene_plan(name, *settings, start=0.0, until=1.0, fps=12, size=SIZE):
    return FilmPlan(Take(load_scene(name, settings)), start, until, size, fps)


def take_plan(folder, scene, script, fps=13):
    """The script holds commands, and the numbers of ticks between them."""
    path = folder / "a.take"
    log = Log(World(scene), pytest.fail)
    log.start(path)
    for each in script:
        log.advance(each) if isinstance(each, int) else log.apply(each)
    log.stop(path)
    take = load_take(path)
    return FilmPlan(take, 0, take.seconds + 0.2, SIZE, fps)


@pytest.fixture(scope="module")
def busy_take(tmp_path_factory):
    settings = "ensemble.count=700", "ensemble.spread=1", "film.panels=energy,angles,phase", "film.shutter=1"
    script = [
        100, commands.Kick(), 250, commands.Perturb(), 30, commands.Seek(0.3), 45,
        commands.Pause(True), 30, commands.Seek(0.1), commands.PointAt((1.0, 1.0)), 30, commands.Pause(False),
        commands.SetSpeed(0.3), 40, commands.Grab(1, 1.0), 11, commands.Move(1.0, 0.5), 50,
        commands.Release(), commands.SetSpeed(2.0), 40, commands.Set("view.draw", "map"), 40,
        commands.Set("view.draw", "both"), commands.Set("title", "long " * 60), 60,
        commands.Open(load_scene("triple")), 50, commands.Restart(), 30,
    ]  # fmt: skip
    return take_plan(tmp_path_factory.mktemp("take"), load_scene("thousand", settings), script)


def alone(plan, warn=lambda _: None):
    renderer = Renderer(plan, warn)
    return (renderer.picture(frame).copy() for frame in range(plan.frames))


def with_workers(plan, count, warn=lambda _: None, convert=np.copy):
    """The frames, once every worker is ready."""
    parallel = ParallelRenderer(Renderer(plan, warn), convert, count)
    pool = parallel.start_workers(0)
    while pool.ready < count:
        assert not pool.short_of_workers
        time.sleep(0.02)
    return closing(parallel.frames())


def workers_of(process):
    return [child for child in process.children(recursive=True) if "many" in child.cmdline()]


def assert_same_when_shared(plan, count):
    """Renderers in this process take the frames in turn, as workers would."""
    leader = Renderer(plan)
    others = [Renderer(plan, keeps_checkpoints=False) for _ in range(count)]
    for frame, expected in enumerate(alone(plan)):
        picture = others[frame % count].take_over(frame, leader.hand_over(frame))
        assert np.array_equal(picture, expected), frame


def test_workers_draw_a_take_as_one_process_does_and_warn_once(busy_take, monkeypatch):
    expected_warnings = []
    expected = list(alone(busy_take, expected_warnings.append))
    drawn_here = []
    picture = Renderer.picture
    monkeypatch.setattr(Renderer, "picture", lambda *call: drawn_here.append(call) or picture(*call))
    warnings = []
    with with_workers(busy_take, 2, warnings.append) as frames:
        assert np.array_equal([frame.result() for frame in frames], expected)
    assert [frame for _, frame in drawn_here] == [34, 35, 36]  # the map's
    assert warnings == expected_warnings
    assert len(warnings) == 1
    assert not workers_of(psutil.Process())


def test_workers_convert_a_transparent_film_with_a_hold_as_one_process_does():
    plan = scene_plan("classic", "view.background=transparent", "film.keyframes=[{at=0.5, hold=0.3}]")
    convert = CONVERTERS["yuva444p10le"]
    expected = [convert(pixels) for pixels in alone(plan)]
    with with_workers(plan, 2, convert=convert) as frames:
        assert np.array_equal([frame.result() for frame in frames], expected)
    alphas = np.array(expected)[:, 3]
    assert (alphas.min(), alphas.max()) == (0, 1023)


def test_workers_draw_members_that_differ_in_a_length_as_one_process_does(tmp_path):
    settings = "ensemble.count=70", "ensemble.spread=0.5", "ensemble.vary=l2"
    script = [40, commands.Set("parameters.l2", 0.7), 40, commands.Set("view.colour_by", "energy"), 30]
    plan = take_plan(tmp_path, load_scene("thousand", settings), script)
    with with_workers(plan, 2) as frames:
        assert np.array_equal([frame.result() for frame in frames], list(alone(plan)))
    assert_same_when_shared(plan, 3)


def test_a_take_is_the_same_for_another_number_of_workers(busy_take):
    assert_same_when_shared(busy_take, 5)


def test_compared_runs_are_the_same_when_shared(tmp_path):
    sets = "compare=[{set = {parameters.l2 = 2}}, {set = {solver.dt = 1, start.v1 = 9}}]"
    script = [
        100, Pin(), commands.Set("parameters.m2", 3), 100, commands.Seek(0.6), commands.Pause(False), 40,
        commands.Set("view.layout", "grid"), commands.Grab(1, 1.0), 30, commands.Release(), 60, Unpin(), 20,
    ]  # fmt: skip
    scene = load_scene("classic", [sets, "film.panels=angles", "film.shutter=0.2"])
    assert_same_when_shared(take_plan(tmp_path, scene, script, fps=9), 3)


@pytest.mark.parametrize(
    "settings",
    [
        ("classic", "film.keyframes=[{at=0, speed=0.5, zoom=1}, {at=1, speed=3, zoom=2}]"),
        ("thousand", "ensemble.spread=2", "film.keyframes=[{at=0.3, hold=0.4, zoom=1}, {at=0.3, zoom=2}]"),
        ("thousand", "ensemble.spread=2", "solver.dt=0.013"),
        ("gather", "ensemble.count=100", "control.delay=0.4"),
        ("reach", "ensemble.count=40", "control.rate=130", "control.noise=0.01", "solver.dt=0.003"),
    ],
)
def test_a_scene_is_the_same_for_any_number_of_workers(settings):
    assert_same_when_shared(scene_plan(*settings, start=0.2), 3)


def test_a_take_that_blows_up_stops_at_the_same_moment_for_every_worker(tmp_path):
    scene = load_scene("classic", [*BLOWS_UP, "film.shutter=1"])
    plan = take_plan(tmp_path, scene, [commands.SetSpeed(7.0), 500], fps=97)
    whole_ticks = Renderer(plan).replay
    whole_ticks.go(plan.until)
    split_ticks = Renderer(plan).replay
    for moment in np.arange(0, plan.until, 0.0013):
        split_ticks.go(moment)
    assert whole_ticks.world.fault
    assert split_ticks.world.time == whole_ticks.world.time
    assert np.array_equal(split_ticks.world.lead, whole_ticks.world.lead)


def test_a_worker_steps_the_ensemble_only_within_its_own_frames(busy_take, monkeypatch):
    leader = Renderer(busy_take)
    worker = Renderer(busy_take, keeps_checkpoints=False)
    states = {frame: leader.hand_over(frame) for frame in (15, 22)}  # the second is paused, after a rewind
    stepped = []
    step_towards = Solver.step_towards

    def watched(solver, *arguments):
        before = solver.time
        done = step_towards(solver, *arguments)
        if solver.rows.shape[1] >= 700:
            stepped.append(solver.time - before)
        return done

    monkeypatch.setattr(Solver, "step_towards", watched)
    for frame, state in states.items():
        worker.take_over(frame, state)
    assert sum(stepped) == pytest.approx(1 / busy_take.fps, abs=0.01)


def test_a_run_that_blows_up_keeps_the_same_frames_and_warns_once():
    plan = scene_plan("classic", *BLOWS_UP, until=20, fps=5)
    expected = []
    with pytest.raises(Runaway):
        for picture in alone(plan):
            expected.append(picture)
    pictures = []
    warnings = []
    with with_workers(plan, 2, warnings.append) as frames, pytest.raises(Runaway):
        for frame in frames:
            pictures.append(frame.result())
    assert np.array_equal(pictures, expected)
    assert ["the energy went wrong" in each for each in warnings] == [True]


def test_a_worker_that_dies_leaves_a_film_that_plays(tmp_path):
    def killing_one(frames):
        yield from islice(frames, 12)
        workers_of(psutil.Process())[-1].kill()
        yield from frames

    with (
        Draft(tmp_path / "a.mp4") as draft,
        with_workers(scene_plan("classic", until=1000), 2, convert=yuv420p) as frames,
        pytest.raises(Failure, match="was stopped") as caught,
    ):
        save_film(killing_one(frames), Encoder(draft.path, SIZE, 12, kind=film_mp4(80, True)), draft)
    kept = playable_frames(tmp_path / "a-partial.mp4")
    assert kept >= 12
    assert f"The first {kept} frames" in caught.value.__notes__[0]
    assert not workers_of(psutil.Process())


def test_a_film_goes_on_when_no_worker_can_start(monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    plan = scene_plan("classic")
    warnings = []
    parallel = ParallelRenderer(Renderer(plan, warnings.append), np.copy, 2)
    parallel.start_workers(0)
    assert np.array_equal([frame.result() for frame in parallel.frames()], list(alone(plan)))
    assert ["could not start" in each for each in warnings] == [True]


@pytest.mark.parametrize(
    ("cores", "gigabytes", "members", "until", "started"),
    [
        (16, 64, 1000, 1e5, [(16, 1)]),
        (16, 2, 1000, 1e5, [(6, 2)]),
        (16, 2, 400_000, 1e5, [(2, 8)]),
        (16, 0.4, 1000, 1e5, []),
        (1, 64, 1000, 1e5, []),
        (16, 64, 1000, 0.25, []),
    ],
)
def test_the_workers_suit_the_cores_the_memory_and_the_length(
    cores, gigabytes, members, until, started, monkeypatch
):
    pools = []
    monkeypatch.setattr("app.film.parallel.available_bytes", lambda: gigabytes * 1e9)
    monkeypatch.setattr(
        "app.film.parallel.WorkerPool", lambda count, threads, *_: pools.append((count, threads))
    )
    monkeypatch.setattr("app.film.parallel.perf_counter", iter(range(100)).__next__)  # a second a frame
    monkeypatch.setattr("app.film.renderer.perf_counter", lambda: 0)
    plan = scene_plan(
        "thousand", f"ensemble.count={members}", "view.draw=tips", "film.shutter=0", until=until
    )
    list(islice(ParallelRenderer(Renderer(plan), np.copy, cores).frames(), 3))
    assert pools == started


def test_no_worker_outlives_a_killed_command():
    code = (
        "import time; from app.jobs import Worker; worker = Worker(1);"
        "worker.set_up('functools:partial', time.sleep); print(flush=True); worker.call(600)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as command:
        command.stdout.readline()
        workers = workers_of(psutil.Process(command.pid))
        command.kill()
    assert workers
    _, alive = psutil.wait_procs(workers, timeout=20)
    assert not alive
