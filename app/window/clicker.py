"""What a clicker's PageDown and PageUp do, and what the window says of that."""

from app.scene.presets import presets
from app.scene.text.names import matching
from app.view.blackboard.store import blackboard_step
from app.window.gallery import neighbouring_preset
from app.window.opener import Opener
from app.window.replay_player import ReplayPlayer
from app.world.commands import Pause
from app.world.intents import Intent, OpenNamed, OpenSlide, Say
from app.world.lesson import Lesson
from swinglab_language import tr, tr_in


def clicker_intent(opener: Opener, direction: int) -> Intent:
    """Forwards for 1, and backwards for -1."""
    if step := blackboard_step(opener.world, direction):
        return step
    if direction > 0 and _awaits_release(opener):
        return Pause(False)
    if lesson := opener.lesson:
        if opener.slide not in lesson.slides:  # the lecturer has left the lesson for a moment
            return OpenSlide(lesson.position)
        position = lesson.neighbour(direction)
        if position is None:
            return Say(
                tr("This is the end of the lesson") if direction > 0 else tr("This is the first slide")
            )
        return OpenSlide(position)
    if opener.slide and not matching(opener.slide.name, presets()):
        return Say(tr("This file is not part of a lesson. G opens the gallery"))
    return OpenNamed(neighbouring_preset(opener.world.scene, direction))


def lesson_hints(opener: Opener) -> dict[str, str]:
    """For the line above the toolbar. Empty when no lesson is being given."""
    lesson = opener.lesson
    if not lesson:
        return {}
    match clicker_intent(opener, 1):
        case Pause():
            is_at_start = opener.world.time == opener.world.timeline.start_time
            action = tr_in("verb", "start") if is_at_start else tr("go on")
        case OpenSlide(position) if position == lesson.position:
            action = tr("back to the lesson")
        case OpenSlide():
            action = tr("next slide")
        case Say() if lesson.neighbour(1) is None:
            action = ""
        case _:
            action = tr("next step")
    place = {_place(lesson): "" if action else tr("the last slide")}
    clicker = {"PageDown": action} if action else {}
    return place | clicker | {"G": tr("all slides"), "H": tr("help")}


def replay_status(opener: Opener, player: ReplayPlayer) -> str:
    """It takes the place of the lesson's hints, so it begins with the slide's number."""
    return f"{_place(opener.lesson)} · {player.status}" if opener.lesson else player.status


def _place(lesson: Lesson) -> str:
    return f"{lesson.position + 1} / {len(lesson.slides)}"


def _awaits_release(opener: Opener) -> bool:
    """A run that has reached its stop, or has failed, has nothing more to show."""
    performance = opener.performance
    if isinstance(performance, ReplayPlayer):
        return performance.paused and not performance.replay.finished
    world = opener.world
    is_over = world.fault or (world.stop_at is not None and world.time == world.stop_at)
    is_slide = opener.lesson or world.simulation.scene.playback.paused
    return bool(is_slide and world.paused and not is_over and not world.view.blackboard)
