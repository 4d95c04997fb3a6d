"""Drawing light on a GPU, and on the processor when that fails.

The device is in another process, since wgpu aborts its process if a submission finds the device lost.
"""

import atexit
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack
from importlib.util import find_spec
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from app.errors import Failure
from app.jobs import POLL_SECONDS, Worker, WorkerStopped, in_thread
from app.view.light.adding import Band
from app.view.light.layers import add_layer
from app.view.light.light import (
    COLUMNS,
    NO_SHEETS,
    SHEET_COLUMNS,
    Dots,
    Glow,
    Layer,
    Light,
    Lines,
    Marks,
    Tones,
    sheet_reach,
)
from app.view.light.processor import draw_on_processor
from app.view.light.transfer import create_transfer_file, map_transfer_file
from swinglab_language import tr

FAILURES = (Failure, WorkerStopped, OSError)


class GpuLink:
    """An open device. Anything that it does may raise one of FAILURES."""

    def __init__(self, software_too: bool, factory: str = "app.view.light.device:Device") -> None:
        with ExitStack() as stack:
            # Windows cannot delete a mapped file, so there the folder stays until the link is closed.
            folder = TemporaryDirectory(prefix="swinglab-", ignore_cleanup_errors=True)
            stack.callback(folder.cleanup)
            self._worker = stack.enter_context(Worker(threads=1))
            path = create_transfer_file(folder.name)
            self._worker.set_up(factory, path, software_too)
            self._transfer = map_transfer_file(path)
            folder.cleanup()
            self.adapter, self._band_pixels = self._worker.call("describe")
            self.draw(_first_light(), np.zeros((8, 8), np.uint32))
            self._stack = stack.pop_all()

    def draw(self, light: Light, pixels: NDArray[np.uint32]) -> None:
        """Bands of rows and pieces of the marks keep any picture within the device's limits."""
        call = self._worker.call
        height, width = pixels.shape
        dots, lines, glow = light.dots, light.lines, light.glow
        self._send(glow.marks)
        call("draw_glow", _without_marks(light), len(glow.marks), height, width)
        rows = self._band_pixels // width
        for top in range(0, height, rows):
            band = pixels[top : top + rows]
            call("begin_band", width, top, top + len(band))
            for first, count in self._send_in_pieces(lines.marks):
                call("add_lines", first, count, lines.thickness)
            for first, count in self._send_in_pieces(light.sheets.marks):
                call("add_sheets", first, count, light.sheets.thickness, sheet_reach(light.sheets))
            for first, count in self._send_in_pieces(dots.marks):
                call("add_dots", first, count, dots.radius, dots.samples)
            if light.layer:
                self._add_layer(light.layer, width, top, top + len(band))
            call("develop")
            band[:] = self._transfer[: band.nbytes].view(np.uint32).reshape(band.shape)

    def close(self) -> None:
        self._transfer = np.zeros(0, np.uint8)
        self._stack.close()

    def _add_layer(self, layer: Layer, width: int, top: int, bottom: int) -> None:
        """Its sums stay with the processor, which fits them to the picture's pixels."""
        numbers = self._transfer.view(np.float32)
        rows = len(numbers) // (4 * width)
        for first in range(top, bottom, rows):
            stop = min(first + rows, bottom)
            sums = numbers[: 4 * width * (stop - first)].reshape(-1, width, 4)
            sums[:] = 0
            add_layer(Band(sums, -first * width, width, first, stop), layer, (0, 0))
            self._worker.call("add_layer", first, stop)

    def _send_in_pieces(self, marks: Marks) -> Iterator[tuple[int, int]]:
        """Yields each piece's first row and its length, while it is in the transfer file."""
        most = len(self._transfer) // (4 * marks.shape[1])
        for first in range(0, len(marks), most):
            piece = marks[first : first + most]
            self._send(piece)
            yield first, len(piece)

    def _send(self, marks: Marks) -> None:
        self._transfer[: marks.nbytes].view(np.float32)[:] = marks.reshape(-1)


class Gpu:
    """It is opened in the background when first needed. If it fails, `warn` is told once.

    `wanted` is the user's choice. True insists, even on a software adapter. None takes a hardware adapter,
    if the extra is installed.
    """

    def __init__(self, wanted: bool | None, warn: Callable[[str], None]) -> None:
        installed = find_spec("wgpu") is not None
        if wanted and not installed:
            raise Failure(tr('--gpu needs the extra "gpu". In Swinglab\'s folder, run: pip install ".[gpu]"'))
        self.insisted = bool(wanted)
        self.warn = warn
        self._possible = installed and wanted is not False
        self._opening: Future[GpuLink] | None = None

    @property
    def adapter(self) -> str | None:
        """Its name, while it is open."""
        link = self._link()
        return link.adapter if link else None

    def start_opening(self) -> None:
        if self._possible and not self._opening:
            atexit.register(self.close)
            self._opening = in_thread(lambda: GpuLink(software_too=self.insisted))

    def open(self) -> bool:
        """Wait, and say whether it is open. Raises Failure if it was insisted on, and has never opened."""
        self.start_opening()
        while self._opening and not self._opening.done():
            wait([self._opening], POLL_SECONDS)  # on Windows, Ctrl-C cannot end a wait
        if self.insisted and self._opening and (error := self._opening.exception()):
            raise Failure(tr("--gpu: no GPU can be used: {reason}", reason=_reason(error)))
        return self._link() is not None

    def draw(self, light: Light, pixels: NDArray[np.uint32]) -> None:
        """It waits for the opening, so that a film is drawn alike from its first frame."""
        if self.open() and (link := self._link()):
            try:
                return link.draw(light, pixels)
            except FAILURES as error:
                self.close()
                self.warn(
                    tr(
                        "the processor draws from here on, since the GPU failed: {reason}",
                        reason=_reason(error),
                    )
                )
        return draw_on_processor(light, pixels)

    def close(self) -> None:
        opening = self._opening
        self._opening = None
        self._possible = False
        if opening:
            opening.add_done_callback(lambda done: None if done.exception() else done.result().close())

    def _link(self) -> GpuLink | None:
        if not (self._opening and self._opening.done()):
            return None
        if error := self._opening.exception():
            self.close()
            self.warn(tr("the processor draws, since no GPU can be used: {reason}", reason=_reason(error)))
            return None
        return self._opening.result()


def _reason(error: BaseException) -> str:
    return tr("the device was lost") if isinstance(error, WorkerStopped) else str(error)


def _without_marks(light: Light) -> Light:
    none = np.zeros((0, COLUMNS), np.float32)
    return light._replace(
        dots=light.dots._replace(marks=none),
        lines=light.lines._replace(marks=none),
        glow=light.glow._replace(marks=none),
        sheets=NO_SHEETS,
        layer=None,
    )


def _first_light() -> Light:
    """Some drivers compile a shader only when it is first used, and no frame should wait for that."""
    marks = np.array([[1, 1, 5, 5, 0, 1]], np.float32)
    ones = np.ones((1, 4), np.float32)
    tones = Tones(ones[0], ones[0])
    sheets = Lines(np.resize(marks, (1, SHEET_COLUMNS)), 1.0)
    return Light(Dots(marks, 1.0, 1), Lines(marks, 1.0), Glow(marks, 2, ones[0, :1]), ones, tones, sheets)
