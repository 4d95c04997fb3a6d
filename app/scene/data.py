"""The [data] table: how to read a measured table, where the file itself does not say."""

from dataclasses import dataclass, replace

from app.scene.errors import SceneError
from app.scene.readers import bounded, entries, line_of_text, one_of, quantity, several, some_of, switch
from app.scene.table import read_settings, setting
from app.scene.text.names import folded
from app.scene.text.units import HERTZ
from physics.mechanisms.mechanism import Mechanism

ZEROS = ("down", "right", "up")  # a quarter turn apart, anticlockwise
UNIT_SPELLINGS = {
    **dict.fromkeys(("degree", "degrees", "°", "度"), "deg"),
    **dict.fromkeys(("radian", "radians", "ラジアン"), "rad"),
}


def _columns(given: object) -> tuple[str, ...]:
    return tuple(line_of_text(each) or "-" for each in entries(given))


def _fps(given: object) -> float:
    number = given.lower().removesuffix("fps") if isinstance(given, str) else given
    return quantity(HERTZ, 1e-9, 1e9)(number)


def _unit(given: object) -> str:
    return UNIT_SPELLINGS.get(folded(str(given))) or one_of(("deg", "rad"))(given)


@dataclass(frozen=True)
class DataSettings:
    """None leaves the choice to the file."""

    columns: tuple[str, ...] = setting((), _columns)
    fps: float | None = setting(None, _fps)
    unit: str | None = setting(None, _unit)
    zero: str | None = setting(None, one_of(ZEROS))
    relative: bool | None = setting(None, switch)
    offsets: tuple[float, ...] = setting((), several(bounded("rad")))  # subtracted from the angles
    known: tuple[str, ...] = setting((), several(line_of_text))  # the parameters that a fit keeps as given


def read_data(given: object, mechanism: Mechanism) -> DataSettings:
    data = read_settings(DataSettings, "data", given)
    try:
        return replace(data, known=some_of(mechanism.values)(data.known))
    except SceneError as error:
        raise error.under("data.known") from None
