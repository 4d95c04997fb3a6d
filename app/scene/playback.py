"""The [playback] table: how the window starts a scene, and when it stops. Films and commands ignore it."""

from dataclasses import dataclass

from app.scene.errors import SceneError, Warn
from app.scene.readers import quantity, switch
from app.scene.table import read_settings, setting
from app.scene.text.names import folded
from swinglab_language import tr

MIN_SPEED = 0.05
MAX_SPEED = 10.0


def _speed(given: object) -> float:
    number = given.rstrip("xX×ｘ倍 ") if isinstance(given, str) else given
    return quantity("", MIN_SPEED, MAX_SPEED)(number)


def _stop(given: object) -> float | None:
    if isinstance(given, str) and folded(given) == "never":
        return None
    return quantity("s", 0)(given)


@dataclass(frozen=True)
class Playback:
    paused: bool = setting(False, switch)
    speed: float = setting(1.0, _speed)
    stop: float | None = setting(None, _stop)  # on the scene's clock


def read_playback(given: object, start_time: float, warn: Warn) -> Playback:
    playback = read_settings(Playback, "playback", given)
    if playback.stop is not None and playback.stop <= start_time:
        reason = tr(
            "is not after the start at {start_time:g} s, so the run never stops", start_time=start_time
        )
        warn(SceneError("playback.stop", reason, playback.stop))
    return playback
