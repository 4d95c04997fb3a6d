"""Cutting steps at switches, so that the stages of each part all see one side of every switch."""

from math import floor, inf
from typing import NamedTuple

from physics.errors import Runaway
from physics.switches import Switch, Switches, rounding, usual_margin
from swinglab_language import tr

MOST_SWITCHES = 500  # in one step


class Span(NamedTuple):
    """Equal steps from the time origin + done * dt. The times of their stages are kept within limits."""

    origin: float
    dt: float
    done: int
    steps: int
    earliest: float = -inf
    latest: float = inf

    @property
    def start(self) -> float:
        return self.origin + self.done * self.dt

    @property
    def end(self) -> float:
        return self.origin + (self.done + self.steps) * self.dt

    def limited(self, t: float) -> float:
        return min(max(t, self.earliest), self.latest)


def smooth_steps(span: Span, switches: Switches) -> int:
    """How many of its first steps are well clear of any switch."""
    clearance = 2 * max(usual_margin(span.start), usual_margin(span.end))
    switch = switches.first(span.start - clearance, span.end + clearance)
    if switch is None:
        return span.steps
    return min(max(floor((switch.t - clearance - span.origin) / span.dt) - span.done, 0), span.steps)


def parts_of(step: Span, switches: Switches) -> list[Span]:
    """One step, cut at each switch within it. A switch at either end only limits the times of its stages."""
    parts = []
    start, end = step.start, step.end
    earliest, latest = -inf, inf
    for switch in _switches_near(step, switches):
        before = switch.t - switch.margin if switch.margin else inf
        if switch.t >= end - rounding(end):
            latest = before
            break
        if switch.t > start + rounding(start):
            parts.append(Span(start, switch.t - start, 0, 1, earliest, before))
            start = switch.t
        earliest = switch.t + switch.margin if switch.margin else -inf
    last = Span(start, end - start, 0, 1) if parts else step
    return [*parts, last._replace(earliest=earliest, latest=latest)]


def _switches_near(step: Span, switches: Switches) -> list[Switch]:
    found: list[Switch] = []
    after = step.start - usual_margin(step.start)
    while switch := switches.first(after, step.end + usual_margin(step.end)):
        found.append(switch)
        after = switch.t + usual_margin(switch.t)
        if len(found) > MOST_SWITCHES:
            raise Runaway(
                tr(
                    "at t = {t:.6g} s a force switches over {most} times in one step of "
                    "{dt:.3g} s: use a shorter step, or switch less often",
                    t=step.start,
                    most=MOST_SWITCHES,
                    dt=step.dt,
                )
            )
    return found
