"""The GPU's side of drawing light. It runs in a process of its own, at the call of `gpu.py`."""

import struct
from dataclasses import dataclass, replace
from importlib.resources import files
from math import ceil
from typing import Any

import numpy as np
import wgpu
from wgpu.backends.wgpu_native.extras import set_instance_extras

from app.errors import Failure
from app.view.light.light import (
    COLUMNS,
    FILLED_GAP,
    GOLD,
    LIME,
    OPEN_GAP,
    PHASE_STEP,
    PHASES,
    SHEET_COLUMNS,
    SMALL_DOT,
    WHITE_HOT,
    Floats,
    Light,
)
from app.view.light.transfer import TRANSFER_BYTES, map_transfer_file
from swinglab_language import tr

GROUP_SIZE = 256
THREADS_PER_LINE = 32
# Pixels that one submission may add to. A system resets a GPU that is busy for seconds on end.
MOST_ADDITIONS = 2**27

SUM_BYTES = 16

CONSTANTS = f"""
const GROUP_SIZE = {GROUP_SIZE}u;
const THREADS_PER_LINE = {THREADS_PER_LINE}u;
const PHASE_STEP = {PHASE_STEP}u;
const PHASES = {PHASES}u;
const SMALL_DOT = {SMALL_DOT};
const FILLED_GAP = {FILLED_GAP};
const OPEN_GAP = {OPEN_GAP};
const WHITE_HOT = {WHITE_HOT};
const GOLD = {GOLD};
const LIME = {LIME};
"""
SOURCES = ("light.wgsl", "sheets.wgsl")
SHADERS = (
    "add_dots",
    "add_glow_dots",
    "add_lines",
    "add_sheets",
    "add_layer",
    "blur_rows",
    "blur_columns",
    "develop",
)
BINDINGS = {
    "job": "uniform",
    "marks": "read-only-storage",
    "palette": "read-only-storage",
    "taps": "read-only-storage",
    "sums": "storage",
    "pixels": "storage",
    "glow": "storage",
    "layer": "read-only-storage",
}
USAGES = {"job": "UNIFORM|COPY_DST", "result": "MAP_READ|COPY_DST"}


@dataclass(frozen=True)
class ShaderJob:
    """As `Job` in light.wgsl."""

    width: int = 0
    top: int = 0
    bottom: int = 0
    first_row: int = 0
    first: int = 0
    count: int = 0
    size: float = 0.0
    samples: int = 1
    cell: int = 1
    grid_width: int = 0
    grid_height: int = 0
    tap_count: int = 0
    tones: bytes = b""

    def packed(self) -> bytes:
        return struct.pack("3i3IfI4i32s", *vars(self).values())


class Device:
    """Calling it with a method's name calls that method. Marks and pixels pass through the transfer file."""

    def __init__(self, transfer_path: str, software_too: bool) -> None:
        self._transfer = map_transfer_file(transfer_path)
        self._adapter = _best_adapter(software_too)
        self._device = device = self._adapter.request_device_sync()
        entries = [
            {"binding": number, "visibility": "COMPUTE", "buffer": {"type": kind}}
            for number, kind in enumerate(BINDINGS.values())
        ]
        self._layout = device.create_bind_group_layout(entries=entries)
        layout = device.create_pipeline_layout(bind_group_layouts=[self._layout])
        source = CONSTANTS + "".join((files("app.view.light") / name).read_text("utf-8") for name in SOURCES)
        module = device.create_shader_module(code=source)
        self._pipelines = {
            name: device.create_compute_pipeline(
                layout=layout, compute={"module": module, "entry_point": name}
            )
            for name in SHADERS
        }
        self._buffers: dict[str, Any] = {}
        self._bound: Any = None
        for name in BINDINGS:
            self._reserve(name, len(ShaderJob().packed()))
        self._job = ShaderJob()

    def __call__(self, method: str, *arguments: object) -> object:
        try:
            return getattr(self, method)(*arguments)
        except MemoryError:
            raise Failure(tr("it has too little memory")) from None
        except Exception as error:  # wgpu's last line names the cause
            raise Failure((str(error).strip() or repr(error)).splitlines()[-1].strip()) from None

    def describe(self) -> tuple[str, int]:
        """Its name, and the most pixels that a band may have."""
        limits = self._device.limits
        most_bytes = min(limits["max-storage-buffer-binding-size"], limits["max-buffer-size"])
        most_pixels = min(TRANSFER_BYTES // 4, most_bytes // SUM_BYTES, self._most_threads)
        return f"{self._adapter.info['device']} ({self._adapter.info['backend_type']})", most_pixels

    def draw_glow(self, light: Light, count: int, height: int, width: int) -> None:
        """Begin a picture. The light's own marks are left out, and `count` of the glow's are transferred."""
        rows, columns = light.glow.grid_shape(height, width)
        taps = light.glow.taps
        tones = b"".join(tone.tobytes() for tone in light.tones)
        self._job = ShaderJob(
            cell=light.glow.cell, grid_width=columns, grid_height=rows, tap_count=len(taps), tones=tones
        )
        self._write("palette", light.palette)
        self._write("taps", taps)
        self._reserve("glow", 2 * rows * columns * SUM_BYTES)
        self.begin_band(columns, 0, rows)
        self.add_dots(0, count, 1.0, 1, "add_glow_dots")
        self._run("blur_rows", rows * columns, self._job)
        self._run("blur_columns", rows * columns, self._job)

    def begin_band(self, width: int, top: int, bottom: int) -> None:
        self._job = replace(self._job, width=width, top=top, bottom=bottom)
        encoder = self._device.create_command_encoder()
        for name, each in ("sums", SUM_BYTES), ("pixels", 4):
            size = width * (bottom - top) * each
            encoder.clear_buffer(self._reserve(name, size), 0, size)
        self._device.queue.submit([encoder.finish()])

    def add_dots(
        self, first_row: int, count: int, radius: float, samples: int, shader: str = "add_dots"
    ) -> None:
        side = 2 if radius <= SMALL_DOT else ceil(2 * radius)
        job = replace(self._job, first_row=first_row, size=radius, samples=samples)
        self._add(shader, job, count, threads_each=samples * side, additions_each=samples * side**2)

    def add_lines(self, first_row: int, count: int, thickness: float) -> None:
        job = replace(self._job, first_row=first_row, size=thickness)
        longest = max(job.width, job.bottom - job.top)
        self._add("add_lines", job, count, THREADS_PER_LINE, longest * ceil(max(thickness, 1)))

    def add_sheets(self, first_row: int, count: int, thickness: float, reach: float) -> None:
        job = replace(self._job, first_row=first_row, size=thickness)
        longest = max(job.width, job.bottom - job.top)
        area = longest * ceil(min(longest, reach))
        self._add("add_sheets", job, count, THREADS_PER_LINE, area, SHEET_COLUMNS)

    def add_layer(self, top: int, bottom: int) -> None:
        """The sums for these rows of the band are transferred."""
        count = self._job.width * (bottom - top)
        self._write("layer", self._transfer[: count * SUM_BYTES].view(np.float32))
        self._run("add_layer", count, replace(self._job, first_row=top, count=count))

    def develop(self) -> None:
        """Transfer the band's pixels."""
        count = self._job.width * (self._job.bottom - self._job.top)
        self._run("develop", count, self._job)
        result = self._reserve("result", 4 * count)
        encoder = self._device.create_command_encoder()
        encoder.copy_buffer_to_buffer(self._buffers["pixels"], 0, result, 0, 4 * count)
        self._device.queue.submit([encoder.finish()])
        result.map_sync("READ", 0, 4 * count)
        self._transfer[: 4 * count] = np.frombuffer(result.read_mapped(copy=False), np.uint8)
        result.unmap()

    @property
    def _most_threads(self) -> int:
        return int(self._device.limits["max-compute-workgroups-per-dimension"]) * GROUP_SIZE

    def _add(
        self,
        shader: str,
        job: ShaderJob,
        count: int,
        threads_each: int,
        additions_each: int,
        columns: int = COLUMNS,
    ) -> None:
        if not count:
            return
        if job.first_row:
            self._device.queue.on_submitted_work_done_sync()  # or uploads would pile up in memory
        self._write("marks", self._transfer[: 4 * count * columns].view(np.float32))
        most = max(1, min(self._most_threads // threads_each, MOST_ADDITIONS // additions_each))
        for first in range(0, count, most):
            part = min(most, count - first)
            self._run(shader, part * threads_each, replace(job, first=first, count=part))

    def _run(self, shader: str, threads: int, job: ShaderJob) -> None:
        device = self._device
        if not self._bound:
            entries = [
                {"binding": number, "resource": {"buffer": self._buffers[name]}}
                for number, name in enumerate(BINDINGS)
            ]
            self._bound = device.create_bind_group(layout=self._layout, entries=entries)
        device.queue.write_buffer(self._buffers["job"], 0, job.packed())
        encoder = device.create_command_encoder()
        computing = encoder.begin_compute_pass()
        computing.set_pipeline(self._pipelines[shader])
        computing.set_bind_group(0, self._bound)
        computing.dispatch_workgroups(ceil(threads / GROUP_SIZE))
        computing.end()
        device.queue.submit([encoder.finish()])

    def _write(self, name: str, numbers: Floats) -> None:
        self._device.queue.write_buffer(self._reserve(name, numbers.nbytes), 0, numbers)

    def _reserve(self, name: str, size: int) -> Any:
        """The buffer of that name, made afresh if it is too small."""
        if name not in self._buffers or self._buffers[name].size < size:
            usage = USAGES.get(name, "STORAGE|COPY_DST|COPY_SRC")
            self._buffers[name] = self._device.create_buffer(size=size, usage=usage)
            self._bound = None
        return self._buffers[name]


def _best_adapter(software_too: bool) -> Any:
    set_instance_extras(backends=["Primary"])  # not translated: Vulkan, Metal and Direct3D 12
    try:
        adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
    except RuntimeError:
        raise Failure(tr("no adapter was found")) from None
    if adapter.info["adapter_type"] == "CPU" and not software_too:
        raise Failure(tr("the only adapter is a software one"))
    return adapter
