"""What `swinglab render` says and does about an ensemble's burst."""

from app.cli.options import read_seconds, seconds_after
from app.cli.status import say
from app.film.burst import burst_time, latest_burst, settings_for_burst
from app.scene.errors import SceneError
from app.scene.scene import Scene
from app.world.take.take import Take
from physics.chaos.dynamics import NotApplicable
from physics.errors import Runaway

EARLIEST_BURST = 0.01  # seconds after the start
LEAST_HORIZON = 30.0  # seconds, so that a short draft still tells when the burst will come


def bursting_at(source: Scene | Take, text: str) -> Scene:
    """The scene, with its ensemble set to burst at the time that was typed."""
    time = read_seconds(text, "--burst-at", EARLIEST_BURST)
    if not isinstance(source, Scene):
        raise SceneError("--burst-at", "needs a scene, since a take's motion is fixed", text)
    scene = source
    seconds_after(scene.t, time, "--burst-at", text, EARLIEST_BURST)
    if time > latest_burst(scene):
        raise SceneError("--burst-at", f"must be at most {latest_burst(scene):g} s in this scene", text)
    try:
        settings = settings_for_burst(scene, time)
    except NotApplicable as reason:
        raise SceneError("--burst-at", str(reason), text) from None
    say("Using " + " ".join(f"--set {key}={value}" for key, value in settings.items()))
    for key, value in settings.items():
        scene = scene.edited(key, value)
    return scene


def report_burst(scene: Scene, until: float, mention_option: bool) -> None:
    horizon = min(max(until, scene.t + LEAST_HORIZON), latest_burst(scene))
    try:
        time = burst_time(scene, horizon)
    except Runaway:
        return  # the film will meet it and report it, if it goes that far
    if time == scene.t:
        return  # an ensemble that starts spread out has no burst
    outcome = f"bursts at {time:.1f} s" if time <= horizon else f"has not burst by {horizon:g} s"
    hint = ". --burst-at chooses the time" if mention_option else ""
    say(f"The ensemble {outcome}{hint}")
