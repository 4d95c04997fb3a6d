"""A progress bar with the time left, on standard error, and only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from swinglab_language import tr


@contextmanager
def progress(
    label: str, total: float, show: bool = True, start: float = 0.0
) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with how far it is, from `start` to `total`. The bar is wiped at the end."""
    if not (show and sys.stderr.isatty()):
        yield lambda done: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        tr("Time left:"),
        TimeRemainingColumn(compact=True),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(label, total=total - start)
        yield lambda done: bar.update(task, completed=done - start)
