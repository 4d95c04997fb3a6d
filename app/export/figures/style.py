"""What all Matplotlib figures share: fonts, plain text, and saving that damages nothing."""

import io
import logging
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.figure import Figure

from app.files import Draft, Replaceable, Saved
from app.interruptions import each_interruptibly
from app.view.fonts import FALLBACKS
from app.view.letters import drawable
from app.view.missing_font import font_warning, own_words
from swinglab_language import tr

logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # it reports each weight a font lacks

DOTS_PER_INCH = 300
FONT = "DejaVu Sans"
INK = "#16181d"
MUTED = "#595b60"
GRID = "#e6e6e6"
MISSING_GLYPH = "Glyph .* missing|Matplotlib currently does not support"  # not translated

PRINT_STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.limits": (-4, 6),
    "grid.color": GRID,
    "legend.frameon": False,
    "lines.solid_capstyle": "round",
    "agg.path.chunksize": 2000,
    **dict.fromkeys(["grid.linewidth", "xtick.major.width", "ytick.major.width"], 0.6),
    **dict.fromkeys(["text.color", "axes.labelcolor"], INK),
    **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], MUTED),
}


@contextmanager
def styled(text: str, changes: Mapping[str, Any] | None = None) -> Iterator[None]:
    """Make and save figures inside this. `text` is all that the user wrote, so that it gets a font."""
    text = drawable(text + own_words())
    fallbacks = _fonts_for(text)
    if warning := font_warning(text, lambda letters: any(_can_draw(each, letters) for each in fallbacks)):
        logging.getLogger(__name__).warning(f"Warning: {warning}.")  # not translated
    plain = {
        "text.parse_math": False,  # a title with two dollar signs is still a title
        "font.family": [FONT, *fallbacks],
        "pdf.fonttype": 3 if fallbacks else 42,  # journals ask for 42, which only TrueType fonts can be
    }
    settings = {**PRINT_STYLE, **plain, **(changes or {})}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", MISSING_GLYPH)
        yield


def save_figures(
    figures: Iterable[tuple[Path, Figure | bytes]], replaceable: Replaceable = ()
) -> list[Saved]:
    """In the formats that the suffixes name, or as bytes. A note on an error says which are kept.

    Each takes its name when it is complete. If they replace earlier figures, they wait until all are
    complete, so that the old and the new are never mixed.
    """
    saved: list[Saved] = []
    waiting: list[Draft] = []
    with ExitStack() as stack:
        try:
            for path, content in each_interruptibly(map(_drawn, figures)):
                draft = stack.enter_context(Draft(path, replaceable))
                draft.file.write(content)
                draft.file.flush()
                if replaceable:
                    waiting.append(draft)
                else:
                    saved.append(draft.publish())
            while waiting:
                saved.append(waiting.pop(0).publish())
        except BaseException as error:
            kept = [each.path for each in saved]
            if not isinstance(error, OSError):  # on a full disk, the complete earlier set is enough
                for draft in waiting:
                    draft.keep()
                    kept.append(draft.path)
            error.add_note(_kept_note(kept))
            raise
    return saved


def _kept_note(kept: list[Path]) -> str:
    if not kept:
        return tr("Nothing was kept.")
    names = ", ".join(each.name for each in kept)
    return tr("These files in {folder} are complete: {names}.", folder=kept[0].parent, names=names)


def _drawn(named_figure: tuple[Path, Figure | bytes]) -> tuple[Path, bytes]:
    path, figure = named_figure
    if isinstance(figure, bytes):
        return path, figure
    content = io.BytesIO()
    figure.savefig(content, format=path.suffix[1:].lower(), dpi=DOTS_PER_INCH)
    figure.clear()  # its reference cycles would hold the curves until the next collection
    return path, content.getvalue()


def _fonts_for(text: str) -> list[str]:
    """The window's fallback fonts, if the text needs them."""
    if _can_draw(FONT, text):
        return []
    names = {name.lower().replace(" ", ""): name for name in installed_families()}
    return [names[each] for each in FALLBACKS if each in names]


def _can_draw(family: str, text: str) -> bool:
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))
    return all(font.get_char_index(ord(each)) for each in text)


def installed_families() -> list[str]:
    fonts = font_manager.fontManager
    # Matplotlib lists the fonts once and for all, so it misses any installed since.
    for path in set(font_manager.findSystemFonts()) - {each.fname for each in fonts.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            fonts.addfont(path)
    return sorted(fonts.get_font_names())
