"""`swinglab poincare` for a driven system."""

from collections.abc import Callable
from math import floor
from pathlib import Path
from typing import TYPE_CHECKING

from app.cli.driven import MOST_POINTS, advising_period, follow_and_save, warn_if_out_of_step
from app.files import Replaceable
from swinglab_language import tr

if TYPE_CHECKING:
    from app.scene.scene import Scene
    from physics.chaos.dynamics import Dynamics


def is_stroboscopic(dynamics: "Dynamics") -> bool:
    """Whether a system gets a point each period. Two coordinates whose drive does no work need none."""
    from physics.chaos.drive import has_drive

    keeps_energy = dynamics.mechanism.size == 2 and not (dynamics.driven or dynamics.damped)
    return has_drive(dynamics) and not keeps_energy


def save_stroboscopic(
    scene: "Scene", dynamics: "Dynamics", period: float | None, until: float, orbits: int, skip: int,
    reached: Callable[[float], None], path: Path, replaceable: Replaceable,
) -> None:  # fmt: skip
    import numpy as np

    from physics import InvalidValue
    from physics.arrays import ensemble_of
    from physics.chaos.drive import drive_period
    from physics.chaos.instruments import reachable
    from physics.chaos.stroboscopic import StroboscopicSection, starts_around
    from physics.switches import rounding

    if period:
        warn_if_out_of_step(dynamics, period)
    else:
        with advising_period():
            period = drive_period(dynamics)
    last = floor((until - scene.t + rounding(until)) / period)
    if last <= skip:
        first = scene.t + (skip + 1) * period
        reason = tr("the first point comes at t = {t:.9g} s; use a later time", t=first)
        raise InvalidValue("until", until, reason)
    if (last - skip) * orbits > MOST_POINTS:
        reason = tr("would give over {most:,} points; use a shorter time or fewer orbits", most=MOST_POINTS)
        raise InvalidValue("until", until, reason)
    rows = starts_around(dynamics, ensemble_of(scene.q, scene.v), orbits)
    reachable(dynamics, rows, until, start=scene.t)
    section = StroboscopicSection(
        scene.mechanism, scene.t, np.full(orbits, period), range(skip + 1, last + 1)
    )

    def content() -> bytes:
        if path.suffix.lower() == ".csv":
            from app.export.section_table import stroboscopic_csv

            return stroboscopic_csv(section, scene.mechanism)

        from app.export.figures.driven import stroboscopic_png

        return stroboscopic_png(section, scene)

    follow_and_save(
        section, map(reached, section.follow(dynamics, rows, scene.t)), content, path, replaceable
    )
