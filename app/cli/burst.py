"""What `swinglab render` says and does about an ensemble's burst."""

import re
from dataclasses import replace
from math import inf

from app.cli.options import read_seconds, seconds_after
from app.cli.status import say, warn
from app.film.burst import burst_time, latest_burst, settings_for_burst
from app.film.plan import FilmPlan
from app.scene.caption import marked_texts
from app.scene.errors import SceneError
from app.scene.scene import Scene
from app.world.take.take import Take
from physics.errors import NotApplicable, Runaway

EARLIEST_BURST = 0.01  # seconds after the start
EARLIEST_REPORTED = 0.05  # sooner than this, it would be shown as the start
LEAST_HORIZON = 30.0  # seconds, so that a short draft still tells when the burst will come

FILM_TIME = re.compile(r"\s*film\s*=(.*)", re.IGNORECASE)


def bursting_at(plan: FilmPlan, text: str, length: float) -> FilmPlan:
    """The plan of a scene, with its ensemble set to burst at the time that was typed.

    A spread meets a time only roughly, so the film's start moves to meet a time of the film exactly.
    The user's own words are meant for this film, so the new spread does not mark them.
    """
    film_time = FILM_TIME.fullmatch(text)
    seconds = read_seconds(film_time[1] if film_time else text, "--burst-at", EARLIEST_BURST)
    if film_time and seconds > length:
        raise SceneError("--burst-at", f"comes after the film's end, at {length:g} s", text)
    time = plan.moment(seconds * plan.fps) if film_time else seconds
    try:
        scene = _with_burst(plan.take.scene, time, text)
    except SceneError as error:
        if film_time:
            advice = "Slow motion or a hold puts a burst later in the film"
            error.add_note(f"{seconds:g} s into the film is {time:.3g} s of the scene. {advice}.")
        raise
    scene = scene.written_for(scene.setting_values, marked_texts(scene) - marked_texts(plan.take.scene))
    plan = replace(plan, take=Take(scene))
    if not film_time:
        return plan
    burst = burst_time(scene, _horizon(scene, time))
    if burst == inf:
        raise SceneError("--burst-at", "no spread makes this ensemble burst near that time", text)
    plan = plan.showing(burst, at=seconds)
    if abs(plan.skipped) >= 0.005:
        way = "later" if plan.skipped > 0 else "earlier"
        say(f"The film starts {abs(plan.skipped):.2f} s {way}, so that the burst is on time")
    for keyframe in scene.film.keyframes:
        if keyframe.hold and keyframe.at >= plan.start and plan.seconds_to(keyframe.at) < -0.005:
            warn(f"that start cuts the hold at {keyframe.at:g} s. Put the burst after the whole of it.")
    return plan


def _with_burst(scene: Scene, time: float, text: str) -> Scene:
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


def report_burst(plan: FilmPlan, is_still: bool, mention_option: bool) -> None:
    scene = plan.take.scene
    horizon = _horizon(scene, plan.until)
    try:
        time = burst_time(scene, horizon)
    except Runaway:
        return  # the film will meet it and report it, if it goes that far
    if time - scene.t < EARLIEST_REPORTED:
        return  # an ensemble that starts spread out has no burst
    outcome = f"bursts at {time:.1f} s" if time <= horizon else f"has not burst by {horizon:g} s"
    if time <= horizon and not is_still:
        outcome += f" of the scene, {_place_in_film(plan, time)}"
    hint = ". --burst-at chooses the time" if mention_option and not scene.varied_parameters else ""
    say(f"The ensemble {outcome}{hint}")


def _horizon(scene: Scene, time: float) -> float:
    return min(max(time, scene.t + LEAST_HORIZON), latest_burst(scene))


def _place_in_film(plan: FilmPlan, time: float) -> str:
    seconds = plan.seconds_to(time)
    if seconds < 0:
        return "before the film starts"
    return "after the film ends" if seconds > plan.seconds else f"{seconds:.2f} s into the film"
