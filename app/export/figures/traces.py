"""What the figures show, as plain arrays that another process can draw."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from app.run.compared.runs import compared_scenes
from app.run.scripted import ScriptedRun
from physics.arrays import Array
from physics.mechanisms.description import Coordinate

# Their places among a segment's values.
TIP_X = -2
TIP_Y = -1

FEW_MEMBERS = 8  # up to this many each have their own patch on the colour bar


@dataclass(frozen=True)
class TraceSegment:
    """A part of the run with the same members throughout. NaN stands where a value jumped."""

    count: int  # of members
    members: NDArray[np.intp]  # those that are drawn, the lead first
    t: Array
    values: Array  # q, v, then the tip's x and y: (samples, values, members)
    energies: Array  # the lead's kinetic, potential, work and heat: (samples, 4)
    torques: Array  # (samples, joints, members); with no motors, a single column
    references: Array  # of q, then of the tip's x and y, likewise; NaN where nothing is followed


@dataclass(frozen=True)
class MeasuredTraces:
    name: str  # of its file
    segment: TraceSegment  # of one member, with only its times and values. NaN stands in a gap.


@dataclass(frozen=True)
class Traces:
    title: str
    palette: str
    coordinates: tuple[Coordinate, ...]
    hanging: tuple[float, ...]
    offsets: tuple[float, ...]  # of the copies, where the scene lists them
    pose: Array  # the ends of the lead's parts at the last moment: (parts, 2 ends, x and y), or empty
    joined: bool  # whether the samples are close enough for a line through them to be true
    segments: list[TraceSegment]
    label: str = ""  # beside compared runs
    compared: tuple["ComparedTraces", ...] = ()
    varied: str = ""  # the parameters in which the members differ, if their values can be shown
    member_values: Mapping[int, str] = field(default_factory=dict)  # of those that the colour bar marks
    degrees: bool = False  # whether angles are shown in them. The values are always in radians.
    names: tuple[str, ...] = ()  # of the figures to draw
    step_start: float | None = None  # of the last move, if it ended and nobody disturbed it
    measured: MeasuredTraces | None = None

    @property
    def every_segment(self) -> list[TraceSegment]:
        """Of the compared runs too."""
        runs = [self, *(part for run in self.compared for part in run.parts)]
        return [segment for run in runs for segment in run.segments]

    @property
    def start(self) -> float:
        return float(self.segments[0].t[0])

    @property
    def seconds(self) -> float:
        return self.until - self.start

    @property
    def until(self) -> float:
        return float(self.segments[-1].t[-1])

    @property
    def time_range(self) -> tuple[float, float]:
        margin = 0 if self.seconds else 1
        return self.start - margin, self.until + margin

    @property
    def largest(self) -> TraceSegment:
        return max(self.segments, key=lambda each: each.count)


@dataclass(frozen=True)
class ComparedTraces:
    label: str
    parts: tuple[Traces, ...]  # one from each time that the run began
    stopped: bool  # whether it ever stopped early


def marked_members(count: int) -> list[int]:
    """Those that have a tick on the colour bar."""
    if count <= FEW_MEMBERS:
        return list(range(count))
    return [count * k // 4 for k in range(4)] + [count - 1]


def figure_names(run: ScriptedRun) -> tuple[str, ...]:
    scenes = [run.outcome(edits).scene for edits in range(len(run.script) + 1)]
    scenes += filter(None, compared_scenes(scenes[-1]))
    names = [f"{letter}{k + 1}" for letter in "qv" for k in range(run.scene.mechanism.size)]
    names += ["tip", "phase", "energy"]
    if any(scene.control.law != "none" or scene.controller for scene in scenes):
        names.append("torque")
    if any(scene.control.aims for scene in scenes):
        names.append("error")
    return tuple(names)
