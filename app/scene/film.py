"""The [film] table: what a rendered film adds to the view."""

from dataclasses import dataclass, fields

from app.scene.errors import SceneError
from app.scene.limits import LONGEST_DURATION
from app.scene.panels import FILM_PANELS
from app.scene.readers import line_of_text, one_of, quantity, some_of, switch
from app.scene.table import Document, changed_settings, read_settings, setting
from app.scene.view import View
from swinglab_language import tr

MOST_KEYFRAMES = 1000
EXAMPLE = "[{at = 9, speed = 1}, {at = 10, speed = 0.25}]"
TEXT_POSITIONS = ("auto", "top-left", "top", "top-right", "bottom-left", "bottom", "bottom-right")

_VIEW_READERS = {each.name: each.metadata["reader"] for each in fields(View)}


@dataclass(frozen=True)
class Keyframe:
    """What is given holds `at` that second of the scene or take. What is None is left to other keyframes.

    The keyframe after a `hold` may have the same `at`, and then stands at the end of that hold.
    """

    at: float = setting(-1.0, quantity("s", 0, LONGEST_DURATION))
    speed: float | None = setting(None, quantity("", 0.001, 1000))
    zoom: float | None = setting(None, _VIEW_READERS["zoom"])
    centre: tuple[float, ...] | None = setting(None, _VIEW_READERS["centre"])
    hold: float | None = setting(None, quantity("s", 0, LONGEST_DURATION))  # seconds of the film


def _read_keyframes(given: object) -> tuple[Keyframe, ...]:
    if not isinstance(given, list | tuple):
        raise SceneError("", tr("must be a list such as {example}", example=EXAMPLE), given)
    if len(given) > MOST_KEYFRAMES:
        raise SceneError(
            "", tr("holds more than the {most:,} keyframes that a film may have", most=MOST_KEYFRAMES)
        )
    keyframes: list[Keyframe] = []
    for number, table in enumerate(given, 1):
        name = f"film.keyframes.{number}"
        keyframe = read_settings(Keyframe, name, table)
        if keyframe.at < 0 or keyframe == Keyframe(keyframe.at):
            raise SceneError(
                name, tr("needs `at`, in seconds, and one of speed, zoom, centre and hold"), table
            )
        if keyframes and not _may_follow(keyframes[-1], keyframe):
            reason = tr("must come after the {t:g} s of the keyframe before it", t=keyframes[-1].at)
            raise SceneError(f"{name}.at", reason, keyframe.at)
        keyframes.append(keyframe)
    return tuple(keyframes)


def _may_follow(earlier: Keyframe, later: Keyframe) -> bool:
    return later.at > earlier.at or (later.at == earlier.at and bool(earlier.hold))


@dataclass(frozen=True)
class Film:
    caption: bool = setting(True, switch)  # the title and description
    readout: bool = setting(True, switch)
    pointer: bool = setting(True, switch)
    labels: bool | None = setting(None, switch)  # see `shows_labels`
    font: str | None = setting(None, line_of_text)  # an installed family, or a file
    text_size: float = setting(1.0, quantity("", 0.5, 2))
    text_position: str = setting("auto", one_of(TEXT_POSITIONS))  # of the caption
    map: bool = setting(False, switch)  # whether the map panel's picture takes the stage's place
    panels: tuple[str, ...] = setting((), some_of(FILM_PANELS))
    shutter: float = setting(0.5, quantity("", 0, 1))  # the share of each frame that motion blur spans
    keyframes: tuple[Keyframe, ...] = setting((), _read_keyframes)

    @property
    def shows_labels(self) -> bool:
        """The hand's arrow and numbers, which stay out of a film of the art alone unless asked for."""
        if self.labels is None:
            return self.caption or self.readout or self.pointer
        return self.labels


def write_film(film: Film) -> Document:
    table = changed_settings(film)
    if film.keyframes:
        table["keyframes"] = [changed_settings(each) for each in film.keyframes]
    return table
