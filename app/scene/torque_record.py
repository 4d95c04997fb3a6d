"""The torques that a user's controller file has given. They are data, and a run only ever follows these."""

from array import array
from collections.abc import Sequence

from swinglab_language import tr


class TorqueRecord:
    """Those of one life of the file, by the sample's number. It only grows, so any thread may read it."""

    def __init__(self, name: str, joints: int) -> None:
        self.name = name  # of the file, to show
        self.joints = joints
        self.first = 0  # the number of its first sample
        self._values = array("d")

    @property
    def count(self) -> int:
        return len(self._values) // self.joints

    def holds(self, sample: int) -> bool:
        return 0 <= sample - self.first < self.count

    def torque(self, sample: int) -> list[float]:
        start = (sample - self.first) * self.joints
        return self._values[start : start + self.joints].tolist()

    def values_after(self, count: int) -> list[float]:
        """The torques of all but so many samples, one sample after another."""
        return self._values[count * self.joints :].tolist()

    def add(self, sample: int, values: Sequence[float]) -> None:
        """From this sample on. Any that it holds already stay, as they do when a take is replayed again."""
        if not self._values:
            self.first = sample
        known = self.first + self.count - sample
        if len(values) % self.joints or not 0 <= known <= self.count:
            raise ValueError(tr("these torques do not follow on from those before them"))
        self._values.extend(values[known * self.joints :])
