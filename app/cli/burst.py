"""What `swinglab render` says and does about an ensemble's burst."""

from app.cli.options import read_seconds
from app.cli.status import say
from app.film.burst import burst_time, latest_burst, settings_for_burst
from app.scene.errors import SceneError
from app.scene.scene import Scene
from app.world.take.take import Take
from physics.chaos.dynamics import NotApplicable
from physics.errors import Runaway

LEAST_HORIZON = 30.0  # seconds, so that a short draft still tells when the burst will come


def bursting_at(source: Scene | Take, text: str) -> Scene:

    at = read_seconds(text, "--burst-at", 0.01)
    if not isinstance(source, Scene):
        raise SceneError("--burst-at", "needs a scene, since a take's motion is fixed", text)
    if at > latest_burst(source):
        raise SceneError("--burst-at", f"must be at most {latest_burst(source):g} s in this scene", text)
    try:
        settings = settings_for_burst(source, at)
    except NotApplicable as reason:
        raise SceneError("--burst-at", str(reason), text) from None
    say("Using " + " ".join(f"--set {key}={value}" for key, value in settings.items()))
    for key, value in settings.items():
        source = source.edited(key, value)
    return source


def report_burst(scene: Scene, until: float, offer: bool) -> None:

    horizon = min(max(until, LEAST_HORIZON), latest_burst(scene))
    try:
        burst = burst_time(scene, horizon)
    except Runaway:
        return  # which the film will meet and report, if it goes that far
    found = f"bursts at {burst:.1f} s" if burst <= horizon else f"has not burst by {horizon:g} s"
    if burst:  # one that starts apart has no moment to find
        say(f"The ensemble {found}" + (". --burst-at chooses the time" if offer else ""))
