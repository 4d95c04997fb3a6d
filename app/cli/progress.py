"""A progress bar with the time left, on standard error, and only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(label: str, total: float, wanted: bool = True) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with how much of `total` is done. The bar is wiped at the end."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda done: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    console = Console(stderr=True)
    with Progress(
        *columns,
        TimeRemainingColumn(compact=True),
        "left",
        console=console,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)
