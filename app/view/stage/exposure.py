"""An ensemble as dots and lines of light, as bright for any member count and any resolution."""

from functools import lru_cache
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from app.view.canvas import with_alpha
from app.view.light import processor
from app.view.light.light import (
    AMOUNT,
    COLUMNS,
    NO_SHEETS,
    X0,
    X1,
    Y0,
    Y1,
    Dots,
    Floats,
    Glow,
    Light,
    Lines,
    Marks,
    Tones,
    no_light,
)
from app.view.stage import joining, streaks
from app.view.stage.camera import Camera
from app.view.stage.colouring import Shades, member_shades
from app.view.stage.leaps import leaps
from app.view.stage.lighting import Lighting
from app.view.stage.members import MemberRows, member_palette, members_in_line, present_members, tip_points
from app.view.stage.placing import MarkSet, add_instant, add_points
from app.view.theme import theme_of
from app.world.world import World
from physics.arrays import Array, even_sample

KERNELS = (add_points, *joining.KERNELS, *streaks.KERNELS, *processor.KERNELS)

# What the whole ensemble gives off, in the stage's design units, and shares between its members.
TIP_LIGHT = 36_000.0  # weight times area
ROD_LIGHT = 66.0  # weight times width

GLOW = 0.03  # the share of the tips' light that also spreads as a glow
GLOW_CELL = 6.0  # the side of the glow's coarse pixels, in design units
GLOW_DEVIATION = 2.2  # in those cells
MOST_GLOW_DOTS = 20_000

SPARE_DOTS = 2048  # the last bits of curve in a scattered ensemble fit in these, so its tips are not copied
MOST_MEMBERS_AS_SHEETS = 12_000  # the rods of more are so many and so faint that they blend by themselves


class LightBlur(NamedTuple):
    """The shutter's time is cut into equal spans, and within one each point moves in a straight line."""

    spans: int = 0  # none for a sharp picture
    tip_samples: int = 1  # how many times each tip is drawn in each span
    rod_samples: int = 1  # how many times each rod is drawn in all
    swept: bool = False  # whether each rod is instead one sheet for each span


class Exposure:
    """Gathers one picture's light, from the instants at which its spans begin and end."""

    def __init__(self, camera: Camera, blur: LightBlur, lighting: Lighting, brightness: float = 1.0) -> None:
        self._camera = camera
        self._blur = blur
        self._lighting = lighting
        self._brightness = brightness
        self._instants = 0
        self._in_line = 0  # how many of the members may be joined to their neighbours
        self._subject: object = None

    def add(self, world: World) -> None:
        """The next instant."""
        rows, members = self._choose_members(world)
        subject = world.mechanism.parts, rows.shape[1], world.view.draw
        if self._instants and (subject != self._subject or not self._blur.spans):
            self._start_sharp()
        if not self._instants:
            self._subject = subject
            self._plan_tips(world, rows.shape[1])
            self._plan_rods(world, rows.shape[1])
        self._place(world, rows, member_shades(world, rows, members))
        self._instants += 1

    def light(self, world: World) -> Light:
        """The world stands at the last instant."""
        theme = theme_of(world.view)
        tones = Tones(*np.array([with_alpha(theme.background), with_alpha(theme.hot)], np.float32))
        if not self._brightness:
            return no_light(member_palette(world), tones)
        if self._instants <= self._blur.spans:
            self._start_sharp()
            self.add(world)
        if self._blur.spans and not world.mechanism.has_bodies:
            self._cut_leaps(world)
        curve = joining.join_tips(self._tips, self._in_line, self._dots.radius, self._camera.unit)
        glow = self._glow(world.view.bloom, curve)
        dots = self._dots._replace(marks=self._tips_and(curve))
        lines, sheets = self._lines_and_sheets()
        return Light(dots, lines, glow, member_palette(world), tones, sheets)

    def _choose_members(self, world: World) -> MemberRows:
        rows, members = present_members(world)
        stride = self._lighting.tip_stride(len(members))
        self._in_line = ceil(members_in_line(world) / stride) if len(members) == world.simulation.count else 0
        return MemberRows(rows[:, ::stride], members[::stride])

    def _cut_leaps(self, world: World) -> None:
        """A dot whose angle has wrapped round was never in between, so it is drawn where it lands."""
        marks = self._dots.marks
        starts, ends = marks[:, X0 : Y0 + 1], marks[:, X1 : Y1 + 1]
        leapt = leaps(world.mechanism, (ends - starts).T, self._camera.scale)
        starts[leapt] = ends[leapt]

    def _tips_and(self, curve: Marks) -> Marks:
        count = len(self._dots.marks)
        if len(curve) > SPARE_DOTS:
            return np.concatenate([self._dots.marks, curve])
        marks = self._room_for_dots[: count + len(curve)]
        marks[count:] = curve
        return marks

    def _lines_and_sheets(self) -> tuple[Lines, Lines]:
        rods, lines = self._rods, self._lines
        in_line = self._in_line
        if self._rod_members is not None:
            in_line = int(self._rod_members.searchsorted(in_line))
        unit = self._camera.unit
        if self._blur.swept:
            parts = len(rods) // (self._blur.spans + 1)
            sheets = joining.sheets_of_rods(rods[: len(rods) - parts], rods[parts:], in_line, unit, True)
            return lines._replace(marks=lines.marks[:0]), lines._replace(marks=sheets)
        if self._blur.spans or not 1 < in_line <= MOST_MEMBERS_AS_SHEETS:
            return lines, NO_SHEETS
        sheets = joining.sheets_of_rods(rods, rods, in_line, unit, False)
        if len(sheets):
            lines = lines._replace(marks=lines.marks.compress(lines.marks[:, AMOUNT] > 0, axis=0))
        return lines, lines._replace(marks=sheets)

    def _start_sharp(self) -> None:
        """An edit has replaced the members while the shutter was open, so there is no motion to follow."""
        self._blur = LightBlur()
        self._instants = 0

    def _place(self, world: World, rows: Array, shades: Shades) -> None:
        common = world.mechanism, world.time, self._camera, self._instants
        if self._rod_members is None:
            add_instant([*self._tip_sets, *self._rod_sets], rows, shades, *common)
        else:
            add_instant(self._tip_sets, rows, shades, *common)
            add_instant(self._rod_sets, rows[:, self._rod_members], shades[self._rod_members], *common)

    def _plan_tips(self, world: World, count: int) -> None:
        tips = [] if world.view.draw == "rods" else tip_points(world.mechanism)
        unit = self._camera.unit
        spans = self._blur.spans
        paths = [(tip, span) for tip in tips for span in range(max(spans, 1))]
        energy = self._brightness * world.view.exposure * TIP_LIGHT * unit**2 / max(count, 90) / max(spans, 1)
        self._room_for_dots = np.zeros((len(paths) * count + SPARE_DOTS, COLUMNS), np.float32)
        self._tips = marks = self._room_for_dots[:-SPARE_DOTS].reshape(len(paths), count, COLUMNS)
        self._tip_sets = [
            MarkSet(each, (tip, tip), (span, min(span + 1, spans)), 0.0, (energy, energy))
            for each, (tip, span) in zip(marks, paths, strict=True)
        ]
        radius = min(max(66 / sqrt(count), 1.2), 7.0) * unit
        self._dots = Dots(marks.reshape(-1, COLUMNS), radius, self._blur.tip_samples)

    def _plan_rods(self, world: World, count: int) -> None:
        """Thinning fades every other rod, and gives its light to the rest."""
        parts = [part for part in world.mechanism.parts if part.start != part.end]
        if world.view.draw == "tips":
            parts = []
        sample = self._lighting.rod_sample(count, len(world.mechanism.parts))
        drawn = sample.members
        faded = sample.faded
        self._rod_members = None if drawn == count else even_sample(count, sample.full)[:: sample.stride]

        spans, _, samples, swept = self._blur
        if swept:
            samples = spans
        delay = 0.0 if swept else spans / samples
        times = [k * spans / samples for k in range(samples + swept)]
        in_all = (
            self._brightness
            * world.view.exposure
            * ROD_LIGHT
            * self._camera.unit
            * min(1, count / 24)
            / samples
        )
        density = in_all / (drawn - faded * (drawn // 2))
        copies = [(part, when) for when in times for part in parts]
        self._rods = marks = np.zeros((len(copies), drawn, COLUMNS), np.float32)
        self._rod_sets = [
            MarkSet(each, (part.start, part.end), (when, when), delay, (density, density * (1 - faded)))
            for each, (part, when) in zip(marks, copies, strict=True)
        ]
        thickness = (1 - faded) * _rod_thickness(drawn) + faded * _rod_thickness(ceil(drawn / 2))
        self._lines = Lines(marks.reshape(-1, COLUMNS), thickness * self._camera.unit)

    def _glow(self, bloom: float, curve: Marks) -> Glow:
        unit = self._camera.unit
        cell = max(2, round(GLOW_CELL * unit))
        dots = self._dots.marks if bloom else self._dots.marks[:0]
        every = max(1, ceil(len(dots) / MOST_GLOW_DOTS))
        marks = np.concatenate([dots[::every], curve[::every] if bloom else dots])
        marks *= np.array([1 / cell] * 4 + [1, bloom * GLOW * every / cell**2], np.float32)
        return Glow(marks, cell, _gaussian(GLOW_DEVIATION * GLOW_CELL * unit / cell))


def _rod_thickness(count: int) -> float:
    """In design units. The rods of a large ensemble are as thin as a line can be drawn."""
    if count < 300:
        return 1.8
    return 1.0 if count < 3000 else 0.0


@lru_cache(maxsize=2)
def _gaussian(deviation: float) -> Floats:
    offsets = np.arange(-round(4 * deviation), round(4 * deviation) + 1)
    weights = np.exp(-0.5 * (offsets / deviation) ** 2)
    return np.array(weights / weights.sum(), np.float32)
