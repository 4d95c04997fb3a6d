"""A film's text: the caption and the readout. Sizes are in design units."""

from typing import NamedTuple

from app.run.energy_balance import EnergyBalance
from app.scene.caption import caption_of
from app.scene.scene import Scene
from app.scene.text.writing import short
from app.view import fonts
from app.view.canvas import Align, Canvas
from app.view.numbers import fixed, in_units
from app.view.rect import Rect
from app.view.theme import Colour, Theme
from app.world.world import World

WRAP_SHARES = (0.6, 0.7, 0.8, 0.9, 1.0)  # of a width, which wrapping tries in turn


class TextLine(NamedTuple):
    text: str
    size: float
    colour: Colour
    bold: bool = False

    @property
    def height(self) -> float:
        return 1.2 * self.size + 5


class TextBlock(NamedTuple):
    lines: list[TextLine]
    rect: Rect
    align: Align

    def draw(self, canvas: Canvas) -> None:
        rect = self.rect
        x = {"left": rect.x, "centre": rect.centre[0], "right": rect.right}[self.align]
        top = rect.y
        for line in self.lines:
            y = top + line.height / 2
            canvas.text(line.text, x, y, line.colour, line.size, self.align, line.bold, fit=rect.width)
            top += line.height


class WrappedText(NamedTuple):
    lines: list[TextLine]
    warnings: list[str]


def height_of(lines: list[TextLine]) -> float:
    return sum(line.height for line in lines)


def wrap_caption(
    canvas: Canvas, theme: Theme, scene: Scene, width: float, scale: float, most_lines: int
) -> WrappedText:
    """The title has up to `most_lines`, and the description one more."""
    caption = caption_of(scene)
    whole_title = TextLine(caption.title, 28 * scale, theme.text, bold=True)
    whole_description = TextLine(caption.description, 16 * scale, theme.muted)
    title = _wrap(canvas, "title", whole_title, width, most_lines)
    description = _wrap(canvas, "description", whole_description, width, most_lines + 1)
    gap = TextLine("", 2, theme.text)
    return WrappedText([*title.lines, gap, *description.lines], title.warnings + description.warnings)


def readout_lines(theme: Theme, world: World, speed: float, scale: float) -> list[TextLine]:
    """Always as tall, so that the stage stays in place when the speed changes."""
    return [
        TextLine(_speed_text(world, speed), 16 * scale, theme.accent),
        TextLine(f"{fixed(world.time, 2)} s", 36 * scale, theme.text),
        TextLine(_summary(world), 16 * scale, theme.muted),
    ]


def _wrap(canvas: Canvas, key: str, whole: TextLine, width: float, most_lines: int) -> WrappedText:
    # The narrowest wrapping that needs no more lines, and splits no more words, leaves no word alone.
    wrappings = [canvas.wrap(whole.text, share * width, whole.size, whole.bold) for share in WRAP_SHARES]
    widest = " ".join(wrappings[-1])
    texts = min((each for each in wrappings if " ".join(each) == widest), key=len)
    warnings = []
    if len(texts) > most_lines:
        warnings.append(f"the {key} is too long for the caption, and is cut short")
    if not all(map(fonts.has_font_for, texts[:most_lines])):
        warnings.append(f"no installed font has all the letters of the {key}, so some are boxes")
    # With any surplus line joined to it, the last is too wide, and is drawn with an ellipsis.
    last = " ".join(texts[most_lines - 1 : most_lines + 1])
    kept = [*texts[: most_lines - 1], last]
    return WrappedText([whole._replace(text=text) for text in kept if text], warnings)


def _speed_text(world: World, speed: float) -> str:
    if world.paused or speed == 0:
        return "paused"
    rounded = float(f"{speed:.2g}")
    return "" if rounded == 1 else f"{short(rounded)}× speed"


def _summary(world: World) -> str:
    if world.view.draw == "map":
        return "A start for each pixel"
    if world.simulation.count > 1:
        return f"{world.simulation.count:,} members"
    balance = EnergyBalance.of(world.timeline)
    unit = in_units(balance.scale, "J")
    return f"Energy {fixed(balance.total / unit.divisor, unit.decimals)} {unit.name}"
