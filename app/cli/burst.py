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
from swinglab_language import tr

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
        raise SceneError("--burst-at", tr("comes after the film's end, at {end:g} s", end=length), text)
    time = plan.moment(seconds * plan.fps) if film_time else seconds
    try:
        scene = _with_burst(plan.take.scene, time, text)
    except SceneError as error:
        if film_time:
            note = tr(
                "{seconds:g} s into the film is {time:.3g} s of the scene. "
                "To have the burst later in the film, add slow motion or a hold.",
                seconds=seconds,
                time=time,
            )
            error.add_note(note)
        raise
    scene = scene.written_for(scene.setting_values, marked_texts(scene) - marked_texts(plan.take.scene))
    plan = replace(plan, take=Take(scene))
    if not film_time:
        return plan
    burst = burst_time(scene, _horizon(scene, time))
    if burst == inf:
        raise SceneError("--burst-at", tr("no spread makes this ensemble burst near that time"), text)
    plan = plan.showing(burst, at=seconds)
    shift = abs(plan.skipped)
    if plan.skipped >= 0.005:
        say(tr("The film starts {shift:.2f} s later, so that the burst is on time", shift=shift))
    elif plan.skipped <= -0.005:
        say(tr("The film starts {shift:.2f} s earlier, so that the burst is on time", shift=shift))
    for keyframe in scene.film.keyframes:
        if keyframe.hold and keyframe.at >= plan.start and plan.seconds_to(keyframe.at) < -0.005:
            warn(
                tr(
                    "the film's new start cuts the hold at {time:g} s. "
                    "Put the burst after the end of the hold.",
                    time=keyframe.at,
                )
            )
    return plan


def _with_burst(scene: Scene, time: float, text: str) -> Scene:
    seconds_after(scene.t, time, "--burst-at", text, EARLIEST_BURST)
    if time > latest_burst(scene):
        limit = tr("must be at most {latest:g} s in this scene", latest=latest_burst(scene))
        raise SceneError("--burst-at", limit, text)
    try:
        settings = settings_for_burst(scene, time)
    except NotApplicable as reason:
        raise SceneError("--burst-at", str(reason), text) from None
    options = " ".join(f"--set {key}={value}" for key, value in settings.items())  # not translated
    say(tr("Using {options}", options=options))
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
    if time > horizon:
        outcome = tr("The ensemble has not burst by {time:g} s", time=horizon)
    elif is_still:
        outcome = tr("The ensemble bursts at {time:.1f} s", time=time)
    else:
        outcome = _burst_in_film(plan, time)
    if mention_option and not scene.varied_parameters:
        outcome = tr("{outcome}. You can choose the time with --burst-at.", outcome=outcome)
    say(outcome)


def _horizon(scene: Scene, time: float) -> float:
    return min(max(time, scene.t + LEAST_HORIZON), latest_burst(scene))


def _burst_in_film(plan: FilmPlan, time: float) -> str:
    seconds = plan.seconds_to(time)
    if seconds < 0:
        return tr("The ensemble bursts at {time:.1f} s of the scene, before the film starts", time=time)
    if seconds > plan.seconds:
        return tr("The ensemble bursts at {time:.1f} s of the scene, after the film ends", time=time)
    return tr(
        "The ensemble bursts at {time:.1f} s of the scene, {seconds:.2f} s into the film",
        time=time,
        seconds=seconds,
    )
