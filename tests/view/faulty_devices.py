"""Real devices that go wrong. Each is made in the GPU's process."""

import wgpu
from wgpu.backends.wgpu_native._api import libf

from app.view.light.device import Device


class LostInSubmission(Device):
    """Lost between a command's recording and its submission, at the last band of a 200-row picture."""

    def describe(self):
        return super().describe()[0], 100 * 300

    def develop(self):
        if self._job.top:
            commands = self._device.create_command_encoder().finish()
            libf.wgpuDeviceDestroy(self._device._internal)
            self._device.queue.submit([commands])
        super().develop()


class Lost(Device):
    def add_lines(self, first_row, count, thickness):
        if count > 1:
            self._device.destroy()
        super().add_lines(first_row, count, thickness)


class OutOfMemory(Device):
    def _reserve(self, name, size):
        if size > 500_000:
            raise wgpu.GPUOutOfMemoryError("Not enough memory left")
        return super()._reserve(name, size)
