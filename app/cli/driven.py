"""What `poincare` and `bifurcation` share for a driven system: its period, and keeping unfinished work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.analysis import keep_partial
from app.cli.options import read_seconds
from app.cli.status import report_saved, warn
from app.files import Replaceable, kept_note, write_atomically
from app.interruptions import each_interruptibly, hold_interruptions
from app.scene.limits import SHORTEST_STEP
from swinglab_language import tr

if TYPE_CHECKING:
    from physics.chaos.dynamics import Dynamics
    from physics.chaos.stroboscopic import StroboscopicSection

MOST_POINTS = 10_000_000
MOST_PERIODS = 10_000_000

Period = Annotated[
    str | None,
    typer.Option(metavar="T", help="Set the time between points. [default: the period of the drive]"),
]


def read_period(text: str | None) -> float | None:
    return None if text is None else read_seconds(text, "--period", SHORTEST_STEP)


@contextmanager
def advising_period() -> Iterator[None]:
    """Add the way out to a refusal for want of a drive's period."""
    from physics.chaos.drive import NoDrivePeriod

    try:
        yield
    except NoDrivePeriod as refusal:
        message = tr("{reason}; --period T takes a point every T seconds", reason=refusal)
        raise NoDrivePeriod(message) from None


def warn_if_out_of_step(dynamics: "Dynamics", period: float) -> None:
    """A rounded period, such as 6.28, slowly turns the picture into another."""
    from physics.chaos.drive import SAME_PERIOD, NoDrivePeriod, drive_period

    try:
        own = drive_period(dynamics)
    except NoDrivePeriod:
        return
    ratio = max(period / own, own / period)
    if abs(ratio - round(ratio)) > SAME_PERIOD * ratio:
        message = tr(
            "the drive's period is {own:.12g} s, so points {period:.12g} s apart drift through its cycle. "
            "Leave out --period to take every point at the same phase.",
            own=own,
            period=period,
        )
        warn(message)


def follow_and_save(
    section: "StroboscopicSection", work: Iterator[None], content: Callable[[], bytes],
    path: Path, replaceable: Replaceable,
) -> None:  # fmt: skip
    """The `work` fills the section in. If it stops early, the points so far get the partial name."""
    from physics import Runaway

    hold_interruptions()
    try:
        for _ in each_interruptibly(work):
            pass
    except (KeyboardInterrupt, Runaway) as error:
        points = section.counts.sum()
        kept = ""
        if points:
            partial = keep_partial(path, content())
            kept = tr("The {count:,} points so far are in {path}", count=points, path=partial)
        error.add_note(kept_note(kept, path))
        raise
    report_saved([write_atomically(path, content(), replaceable)])
