"""Instruments that follow the run's own course: its trust horizon, divergence, exponent and crossings."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from app.instruments.scheduler import RESTING, Work
from app.run.playhead import Position
from app.run.segment import Segment
from app.run.simulation import Simulation
from app.scene.ensemble import Ensemble
from app.view.readings import Horizon, Parting
from app.view.stage.members import FEW
from physics.chaos.divergence import SAMPLES_PER_TIME_SCALE, separations
from physics.chaos.dynamics import WORK_PER_YIELD, NotApplicable
from physics.chaos.lyapunov import follow_spectrum
from physics.chaos.poincare import follow_section
from physics.chaos.trust import follow_trust

UNSEEN_TWIN = Ensemble(offsets=(1e-9,))
LOOKAHEAD = 0.5  # simulated seconds, so that a curve never trails the run
EVEN_SAMPLES = 4000  # after this many they thin out, so that no run is too long to hold

# Statistics need less of a step than a picture does, so they take that of an ensemble this large.
LOOSE_COUNT = 20_000
LYAPUNOV_SECONDS, SECTION_SECONDS = 2000.0, 1500.0

Clock = Callable[[], float]


def trust(segment: Segment, metres: float, needed: Clock) -> Work:
    dynamics, sample, until = segment.at_start()
    for found in follow_trust(dynamics, sample, metres, until, segment.start):
        yield Horizon(segment.start, found)
        while found.horizon >= needed() and not found.limit:
            yield RESTING


def divergence(segment: Segment, alone: bool, now: Clock) -> Work:
    """The scouts again from their birth, through every edit since."""
    playhead = segment.birth()
    born = t = playhead.position.t
    if alone:
        playhead.simulation.edit(t, Simulation.spawn, UNSEEN_TWIN)
    beat = playhead.simulation.dynamics.time_scale(playhead.simulation.rows_at(t), t)
    table, count = np.empty((EVEN_SAMPLES, 1 + FEW)), 0
    while True:
        while not playhead.step_towards(segment.script, Position.at(segment.script, t), WORK_PER_YIELD):
            yield None
        apart = separations(playhead.simulation.scene.mechanism, playhead.simulation.rows_at(t))
        if count or apart.any():
            if count == len(table):  # into a new array, since earlier results still look at the old one
                table = np.resize(table, (2 * count, 1 + FEW))
            table[count] = t, apart.max(), *apart[1:FEW], *[np.nan] * (FEW - len(apart))
            count += 1
        elif t > segment.start:
            raise NotApplicable("every copy is the lead, to the last bit: give them a wider spread")
        found = Parting(table[:count, 0], table[:count, 1], table[:count, 2:], alone)
        yield found if count and t >= now() else None
        while count and t >= now() + LOOKAHEAD:
            yield RESTING
        t += max(min(beat / SAMPLES_PER_TIME_SCALE, LOOKAHEAD), (t - born) / EVEN_SAMPLES)


def lyapunov(segment: Segment) -> Work:
    dynamics, sample, _ = segment.at_start()
    loose = replace(dynamics, count=LOOSE_COUNT)
    yield from follow_spectrum(loose, sample, segment.start + LYAPUNOV_SECONDS, segment.start)


def own_orbit(segment: Segment) -> Work:
    """At the run's very step, so that its crossings are those that the stage will show."""
    dynamics, sample, _ = segment.at_start()
    for section in follow_section(dynamics, sample, SECTION_SECONDS):
        own = section.orbit == 0
        columns = {name: getattr(section, name)[own] for name in ("orbit", "q", "v", "p2")}
        yield replace(section, t=section.t[own] + segment.start, **columns)
