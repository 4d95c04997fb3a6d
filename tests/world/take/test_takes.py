import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from app.errors import Failure
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.world import commands as do
from app.world.commands import Aim, SwitchMotors, Twist
from app.world.take.log import Log
from app.world.take.replay import Replay
from app.world.take.take import load_take
from app.world.world import World

PATH = Path("a.take")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def perform(script, start_at=0, overrides=()):
    """A number in the script is that many ticks. The take begins at the step `start_at`."""
    log = Log(World(load_scene("classic", overrides)), pytest.fail)
    for k, step in enumerate(script):
        if k == start_at:
            log.start(PATH)
        if isinstance(step, int):
            log.advance(step)
        else:
            log.apply(step)
    assert log.stop(PATH)
    return log.world


def replayed(*overrides, warn=pytest.fail):
    replay = Replay(load_take(PATH, overrides, warn))
    replay.go(1e6)
    return replay


def state(world):
    world.catch_up()
    return (
        world.tick,
        world.time,
        world.paused,
        world.speed,
        world.scene,
        world.pointer,
        world.timeline.ensemble.rows.tobytes(),
    )


def improvised(seed):
    rng = random.Random(seed)

    def x():
        return rng.uniform(-2, 2)

    moves = [
        lambda: [do.Grab(1, 1.0), 3, do.Move(x(), x()), 9, do.PointAt((x(), x())), do.Release()],
        lambda: [do.Seek(rng.random()), 5, do.Seek(rng.random()), do.Pause(False)],
        lambda: [do.Pause(True), 70, do.NextFrame(), do.Pause(False)],
        lambda: [do.SetSpeed(rng.choice([0.05, 0.37, 1.0, 2.0])), do.StopAt(rng.random() * 3)],
        lambda: [do.Set("ensemble.count", 200), do.Spawn(), do.Perturb()],
        lambda: [do.Set("parameters.m2", f"{rng.random() + 1} kg"), do.Set("start.v", (x(), x()))],
        lambda: [do.Zoom(1.2, x(), x()), do.Set("view.panels", ["phase"]), do.Set("view.theme", None)],
        lambda: [do.Kick(-1), do.ClearCopies()],
        lambda: [do.Relaunch({"parameters.m1": 1 + rng.random(), "start.v2": x()})],
        lambda: [rng.choice([do.Restart(), do.Open(load_scene("arm"))])],
    ]
    return [step for move in rng.sample(moves * 2, 20) for step in (*move(), rng.randrange(40))]


@pytest.mark.parametrize("seed", range(4))
def test_any_performance_replays_bit_for_bit_from_any_beginning_in_any_steps(seed):
    performed = perform(improvised(seed), start_at=10 * seed)
    replay = Replay(load_take(PATH, warn=pytest.fail))
    for seconds in np.sort(np.random.default_rng(seed).uniform(0, replay.take.seconds, 60)).tolist():
        replay.go(seconds)
    replay.go(replay.take.seconds + 5)
    assert (state(replay.world), replay.correction_message, replay.finished) == (state(performed), None, True)


def test_a_robots_commands_replay_in_a_process_that_has_not_met_them():
    script = [do.Open(load_scene("reach")), 30, Aim(0.5, 1.0), 30, SwitchMotors(), Twist(1), 30]
    lead = perform(script).lead.tolist()
    child = (
        "from app.world.take.take import load_take; take = load_take('a.take');"
        "from app.world.take.replay import Replay; r = Replay(take); r.go(9);"
        "print(r.corrections, r.world.lead.tolist())"
    )
    assert subprocess.check_output([sys.executable, "-c", child], text=True) == f"0 {lead}\n"


def test_a_take_begins_where_it_was_started():
    perform([100, do.Kick(), 140, 60], start_at=3)
    replay = Replay(load_take(PATH))
    replay.go(0)
    assert (replay.world.time, replay.take.seconds) == (1.0, 0.25)
    replay.go(0.1001)
    assert replay.world.time == pytest.approx(1.1001, abs=1e-8)


def test_a_refused_command_is_not_logged():
    log = Log(World(load_scene("classic")), pytest.fail)
    log.start(PATH)
    with pytest.raises(SceneError):
        log.apply(do.Set("parameters.m1", -1))
    log.stop(PATH)
    assert b"m1" not in PATH.read_bytes()


def test_checkpoints_keep_another_computer_on_course():
    script = [do.Perturb(), 1200, do.Seek(2.1), 130, do.Seek(5), do.Pause(False), 1200]
    performed = perform(script)
    header, rest = PATH.read_bytes().split(b"\n", 1)
    header = json.loads(header)
    header["scene"]["start"]["q"][0] += 1e-7  # as another sine would, only more so
    PATH.write_bytes(json.dumps(header, separators=(",", ":")).encode() + b"\n" + rest)
    replay = replayed()
    world = replay.world
    assert "checkpoints" in replay.correction_message and replay.largest_correction < 1e-5
    assert (world.time, world.lead.tolist()) == (10, performed.lead.tolist())
    assert np.diff(world.timeline.sample_rows[:2]) == pytest.approx(
        np.diff(performed.timeline.sample_rows[:2]), rel=1e-2
    )
    assert not world.timeline.history.between(0.1, 10)["jump"].any()  # so the trail is unbroken


def test_a_take_cut_anywhere_loads_up_to_its_last_whole_record():
    perform([30, do.Kick(), 40, do.Open(load_scene("arm")), 10])
    content = PATH.read_bytes()
    records = load_take(PATH).records
    for length in range(content.index(b"\n"), len(content), 7):
        PATH.write_bytes(content[:length])
        warnings = []
        whole = content[: length + 1].count(b"\n") - 1
        assert load_take(PATH, warn=warnings.append).records == records[:whole]
        assert bool(warnings) == (b"\n" not in content[length - 1 : length + 1])


@pytest.mark.parametrize("damage", [b"\xff\xfe", b"\0" * 4096, b"\0" * 4097, b"\x81\0"], ids=len)
def test_a_take_with_damaged_bytes_loads_up_to_the_record_before_them(damage):
    perform([30, do.Kick(), 70])
    records = load_take(PATH).records
    content = PATH.read_bytes()
    PATH.write_bytes(content.replace(b"Kick", b"Ki" + damage + b"ck"))
    warnings = []
    assert load_take(PATH, warn=warnings.append).records == records[:1]
    assert warnings[-1] == (
        "a.take: cut short or damaged at line 3; the take ends at the record before it, "
        "and 3 lines are lost, with the last 0.42 s of the performance"
    )


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"], ids=repr)
@pytest.mark.parametrize("blank", ["", " \t", "\u00a0\u3000\f"], ids=repr)
def test_blank_lines_anywhere_lose_nothing(blank, end):
    perform([30, do.Kick(), 70])
    take = load_take(PATH)
    lines = PATH.read_text("utf-8").splitlines()
    PATH.write_bytes("".join(f"{blank}{end}{blank}{line}{blank}{end}" for line in [*lines, ""]).encode())
    assert load_take(PATH, warn=pytest.fail) == take


def test_a_fault_after_blank_lines_names_its_own_line():
    perform([30])
    PATH.write_text("\n" + PATH.read_text("utf-8") + '\n\n[31,"SetSpeed",{"speed":-1}]\n[32,')
    warnings = []
    replay = Replay(load_take(PATH, warn=warnings.append))
    assert "at line 8;" in warnings[0] and warnings[0].endswith("only that line is lost")
    with pytest.raises(Failure, match="line 7 of the take"):
        replay.go(1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_take_that_an_editor_saved_in_another_encoding_loads(encoding):
    perform([30, do.Kick(), 70], overrides=["title=振り子"])
    take = load_take(PATH)
    text = PATH.read_text("utf-8").replace(json.dumps("振り子"), '"振り子"').replace("\n", "\r\n")
    PATH.write_bytes(text.encode(encoding))
    assert load_take(PATH, warn=pytest.fail) == take


@pytest.mark.parametrize("content", [b"", b"\0\0\0 ftypisom\xff\xd8\xd8\xff", b"caf\xe9"])
def test_another_kind_of_file_is_not_a_take(content):
    PATH.write_bytes(content)
    with pytest.raises(SceneError, match=r"is not a (take|text file)"):
        load_take(PATH, warn=pytest.fail)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (b'{"swinglab"', b'{"other"', "not a take"),
        (b'"take","format":1', b'"take","format":2', "upgrade"),
        (b'"Kick"', b'"os.system"', r"line 3.*not a command"),
        (b'"sign":1', b'"sign":"1"', r"line 3.*takes sign"),
        (b'"sign":1', b'"size":1', "takes sign"),
        (b'"double-pendulum"', b'"swing"', "system"),
        (b"}}\n", b"\n", "damaged"),
    ],
)
def test_a_bad_take_is_refused_by_name(old, new, complaint):
    perform([do.Kick(), 1])
    PATH.write_bytes(PATH.read_bytes().replace(old, new, 1))
    with pytest.raises(SceneError, match=f"a.take.*{complaint}"):
        load_take(PATH)


def test_a_command_that_cannot_be_replayed_names_its_line():
    perform([do.Grab(1, 1.0), 1])
    PATH.write_bytes(PATH.read_bytes().replace(b'"part":1', b'"part":7'))
    with pytest.raises(Failure, match="line 3"):
        replayed()


def test_view_and_film_keys_hold_throughout_and_others_are_refused():
    script = [do.Open(load_scene("arm")), do.Set("view.palette", "ice"), do.Zoom(2, 0, 0), 9]
    performed = perform(script, overrides=["film.keyframes=[{at=1, speed=0.5}]"])
    replay = replayed("view.Palette=ember", "film.shutter=1", "title=Mine")
    scene = replay.world.scene
    assert (scene.view.palette, scene.view.zoom, scene.title) == ("ember", 2, "Mine")
    assert (replay.take.scene.film.shutter, replay.take.scene.film.keyframes) == (1, ())
    assert np.array_equal(replay.world.lead, performed.lead)
    with pytest.raises(SceneError, match=r"--set: parameters\.m2.*motion is fixed"):
        replayed("parameters.m2=2")


def test_a_take_that_cannot_be_opened_is_named_as_text(tmp_path):
    errors = []
    path = tmp_path / "missing" / "a.take"
    Log(World(load_scene("classic")), errors.append).start(path)
    assert [each.filename for each in errors] == [str(path)]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's device that is always full")
def test_a_full_disk_ends_the_take_and_not_the_performance():
    errors = []
    log = Log(World(load_scene("classic")), errors.append)
    log.start(Path("/dev/full"))
    log.advance(120)
    assert ([each.filename for each in errors], log.writing, log.world.time) == (["/dev/full"], False, 0.5)
