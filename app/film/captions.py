"""What a film's text says: the caption and the readout. Sizes are in design units."""

from functools import lru_cache, partial
from math import ceil, degrees, log10
from typing import NamedTuple

from app.film.lettering import TextLine, height_of
from app.film.typeface import Typeface
from app.run.energy_balance import EnergyBalance
from app.scene.caption import Caption, caption_of
from app.scene.scene import Scene
from app.scene.text.writing import short
from app.scene.topics import preset_topics
from app.scene.view import View
from app.view.balance_text import balance_readout
from app.view.missing_font import font_warning
from app.view.numbers import fixed, in_units
from app.view.stage.members import members_text
from app.view.theme import Theme
from app.world.world import World
from swinglab_language import N_, tr
from swinglab_language.japanese import has_japanese
from swinglab_language.line_breaks import count_split_phrases

WRAP_SHARES = (0.6, 0.7, 0.8, 0.9, 1.0)  # of a width, which wrapping tries in turn
MOST_TITLE_LINES = 4
LEAST_SHRINK = 0.7  # by which text is made smaller, so that a long word need not be split

MAP_CAPTIONS = {
    "flip-time": Caption(
        N_("Which starts flip?"),
        N_("Each pixel is a release from rest. The brighter it is, the sooner a link goes over the top"),
    ),
    "divergence": Caption(
        N_("Which starts are chaotic?"),
        N_("Each pixel is a release from rest. The brighter it is, the faster a nearby start moves away"),
    ),
}


class TextStyle(NamedTuple):
    theme: Theme
    typeface: Typeface
    scale: float
    unit: float  # pixels per design unit, which decides where lines break

    def within(self, most_scale: float) -> "TextStyle":
        return self._replace(scale=min(self.scale, most_scale))


class Readout(NamedTuple):
    headline: str
    summary: str
    speed: str = ""  # if it is not the normal one
    detail: str | None = None  # a further line, which keeps its room while it is empty


class WrappedText(NamedTuple):
    lines: tuple[TextLine, ...]
    warnings: tuple[str, ...]  # marked, and not yet translated


def map_caption(scene: Scene) -> Caption:
    """The maker's own words are kept. A preset's speak of the stage or of the window, so they give way."""
    titles, descriptions = zip(*preset_topics().captions, strict=True)
    written = caption_of(scene)
    fitting = MAP_CAPTIONS[scene.view.map_colour]
    return Caption(
        tr(fitting.title) if scene.title in (*titles, scene.mechanism.title) else written.title,
        tr(fitting.description) if scene.description in descriptions else written.description,
    )


def stage_readout(world: World, speed: float) -> Readout:
    """`speed` is simulated seconds per second of the film."""
    readout = Readout(f"{fixed(world.time, 2)} s", _summary(world), _speed_text(world, speed))
    scene = world.simulation.scene
    if world.view.draw == "map" or not scene.control.balances:
        return readout
    balance = balance_readout(world)
    if len(scene.varied_parameters) == 1:
        readout = readout._replace(detail=balance.safe_range if balance else "")
    return readout._replace(summary=balance.headline) if balance else readout


def map_readout(view: View) -> Readout:
    """The magnification, and the start in the middle of the picture."""
    zoom = f"{view.zoom:,.0f}" if view.zoom >= 9.95 else f"{view.zoom:.1f}"
    decimals = max(0, ceil(log10(view.zoom)) - 1)
    q1, q2 = (fixed(degrees(each), decimals) for each in view.centre)
    return Readout(f"{zoom}×", tr("at {q1}°, {q2}°", q1=q1, q2=q2))


@lru_cache(maxsize=8)
def wrap_caption(caption: Caption, style: TextStyle, width: float, height: float) -> WrappedText:
    """In as many lines as that height allows. The description may have one more than the title."""
    theme, typeface, scale, unit = style
    whole_title = TextLine(caption.title, 28 * scale, theme.text, typeface, bold=True)
    whole_description = TextLine(caption.description, 16 * scale, theme.muted, typeface)
    gap = TextLine("", 2, theme.text, typeface)
    for most_lines in range(MOST_TITLE_LINES, 0, -1):
        title = _wrap("title", whole_title, width, unit, most_lines)
        description = _wrap("description", whole_description, width, unit, most_lines + 1)
        lines = *title.lines, gap, *description.lines
        if height_of(lines) <= height:
            break
    return WrappedText(lines, title.warnings + description.warnings)


def readout_lines(readout: Readout, style: TextStyle) -> tuple[TextLine, ...]:
    """Always as tall, so that the stage stays in place when the speed changes."""
    theme, typeface, scale, _ = style
    return (
        TextLine(readout.speed, 16 * scale, theme.accent, typeface, even_digits=True),
        TextLine(readout.headline, 36 * scale, theme.text, typeface, even_digits=True),
        TextLine(readout.summary, 16 * scale, theme.muted, typeface, even_digits=True),
        *_detail_lines(readout, style),
    )


def compact_readout_lines(readout: Readout, style: TextStyle) -> tuple[TextLine, ...]:
    """To follow the caption."""
    theme, typeface, scale, _ = style
    return (
        TextLine(
            f"{readout.headline}  ·  {readout.summary}", 18 * scale, theme.text, typeface, even_digits=True
        ),
        *_detail_lines(readout, style),
        TextLine(readout.speed, 14 * scale, theme.accent, typeface, even_digits=True),
    )


def _detail_lines(readout: Readout, style: TextStyle) -> list[TextLine]:
    if readout.detail is None:
        return []
    return [TextLine(readout.detail, 13 * style.scale, style.theme.muted, style.typeface, even_digits=True)]


def _wrap(key: str, whole: TextLine, width: float, unit: float, most_lines: int) -> WrappedText:
    longest = max(whole._replace(text=word).width(unit) for word in whole.text.split(" "))
    if LEAST_SHRINK * longest < width < longest:
        whole = whole._replace(size=0.95 * whole.size * width / longest)
    # The narrowest wrapping that needs no more lines, and splits no more words, leaves no word alone.
    wrappings = [whole.wrapped(share * width, unit) for share in WRAP_SHARES]
    widest = " ".join(wrappings[-1])
    splits_freely = has_japanese(whole.text)
    allowed = (each for each in wrappings if splits_freely or " ".join(each) == widest)
    texts = min(allowed, key=lambda lines: (len(lines), count_split_phrases(lines)))
    warnings = []
    if len(texts) > most_lines:
        warnings.append(N_("the {key} is too long for the caption, and is cut short", key=key))
    if not all(whole.typeface.can_draw(text, whole.bold) for text in texts[:most_lines]):
        general = N_("no installed font has all the letters of the {key}, so some are boxes", key=key)
        warnings.append(font_warning(whole.text, partial(whole.typeface.can_draw, bold=False)) or general)
    # With any surplus line joined to it, the last is too wide, and is drawn with an ellipsis.
    last = " ".join(texts[most_lines - 1 : most_lines + 1])
    kept = [*texts[: most_lines - 1], last]
    return WrappedText(tuple(whole._replace(text=text) for text in kept if text), tuple(warnings))


def _speed_text(world: World, speed: float) -> str:
    if world.paused:
        return tr("paused")
    rounded = float(f"{speed:.2g}")
    return "" if rounded in (0, 1) else tr("{speed}× speed", speed=short(rounded))


def _summary(world: World) -> str:
    if world.view.draw == "map":
        return tr("A start for each pixel")
    if world.simulation.count > 1 or world.compared.runs:
        return members_text(world)
    balance = EnergyBalance.of(world.timeline)
    unit = in_units(balance.scale, "J")
    energy = fixed(balance.total / unit.divisor, unit.decimals)
    return tr("Energy {value} {unit}", value=energy, unit=unit.name)
