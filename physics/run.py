"""`Run`: what `simulate` returns."""

from dataclasses import InitVar, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics.arrays import Array, ensemble_of, with_variants
from physics.capacity import FLOAT_BYTES, check_fits
from physics.control.reference import Reference
from physics.control.response import StepResponse, step_response
from physics.errors import InvalidValue, warn
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr

ENERGIES = ("kinetic", "potential", "energy", "work", "heat")


@dataclass(frozen=True, repr=False)
class Run:
    """Arrays over (times, ...) for one start, or (times, members, ...) for many. SI units and radians.

    `energy - work + heat` is constant, to within the solver's error.
    """

    t: Array
    q: Array
    v: Array
    kinetic: Array
    potential: Array
    work: Array
    heat: Array
    _mechanism: InitVar[Mechanism | None] = None  # not a field, so that `asdict` gives only arrays

    _torque: InitVar[Array | None] = None
    _reference: InitVar[Reference | None] = None

    def __post_init__(
        self, _mechanism: Mechanism | None, _torque: Array | None, _reference: Reference | None
    ) -> None:
        vars(self).update(_mechanism=_mechanism, _torque=_torque, _reference=_reference)

    @property
    def energy(self) -> Array:
        return self.kinetic + self.potential

    @cached_property
    def points(self) -> Array:
        """x and y of each link's end: shape (times, links, 2), or (times, members, links, 2)."""
        mechanism: Mechanism | None = vars(self)["_mechanism"]
        if mechanism is None:
            raise InvalidValue("points", "...", tr("only a Run that `simulate` made knows its mechanism"))
        ends = [part.end for part in mechanism.parts if mechanism.has_bodies]
        shape = *self.kinetic.shape, len(ends), 2
        self._check_fits("points", 2 * len(ends))
        points = np.empty((len(self.t), self._members, len(ends), 2))
        for k, t in enumerate(self.t.tolist()):
            rows = ensemble_of(self.q[k])
            if mechanism.variation:
                rows = with_variants(rows, np.arange(self._members))
            points[k] = mechanism.points(rows, t)[ends].transpose(2, 0, 1)
        return points.reshape(shape)

    @property
    def torque(self) -> Array:
        """What each joint's motor applies. Under a sampled controller, what it holds from then on."""
        torque: Array | None = vars(self)["_torque"]
        return np.zeros(self.q.shape) if torque is None else torque

    @cached_property
    def reference(self) -> Array | None:
        """What the controller follows, if anything: q, or under impedance the point's x and y."""
        reference: Reference | None = vars(self)["_reference"]
        return None if reference is None else reference.near(self.t, self._followed)

    @property
    def error(self) -> Array | None:
        """The reference less the real value."""
        return None if self.reference is None else self.reference - self._followed

    @property
    def overshoot(self) -> Array | None:
        """How far each variable passes its target, as a share of its step from the first sample."""
        return None if self._response is None else self._response.overshoot

    @property
    def settling_time(self) -> Array | None:
        """The seconds after which each variable stays within 2% of that step. Infinite if it never does."""
        return None if self._response is None else self._response.settling_time

    def table(self) -> dict[str, NDArray[Any]]:
        """Columns by name, with a row for each member at each time, as `pandas.DataFrame` takes them."""
        size = self.q.shape[-1]
        links = self.points.shape[-2]
        control_columns = 0 if vars(self)["_torque"] is None else 3 * size
        self._check_fits("table", 2 + 2 * size + len(ENERGIES) + 2 * links + control_columns)
        columns = {
            "t": np.repeat(self.t, self._members),
            "member": np.tile(np.arange(self._members), len(self.t)),
            **{f"q{k + 1}": self.q[..., k] for k in range(size)},
            **{f"v{k + 1}": self.v[..., k] for k in range(size)},
            **{name: getattr(self, name) for name in ENERGIES},
        }
        for k in range(links):
            columns[f"x{k + 1}"] = self.points[..., k, 0]
            columns[f"y{k + 1}"] = self.points[..., k, 1]
        control = {"tau": vars(self)["_torque"], "ref": self.reference, "err": self.error}
        for stem, given in control.items():
            if given is not None:
                columns |= {f"{stem}{k + 1}": given[..., k] for k in range(given.shape[-1])}
        if variation := vars(self)["_mechanism"].variation:
            for name, values in variation.values(np.arange(self._members)).items():
                columns[f"parameters.{name}"] = np.tile(values, len(self.t))
        return {name: column.flatten() for name, column in columns.items()}

    def __repr__(self) -> str:  # not translated
        members = f"{self._members:,} members at " if self._members > 1 else ""
        times = f"{len(self.t):,} times, from {self.t[0]:g} to" if len(self.t) > 1 else "1 time, at"
        balance = self.energy - self.work + self.heat
        mechanism = vars(self)["_mechanism"]
        points = "points has the links' ends, and " if mechanism and mechanism.has_bodies else ""
        motors = ""
        if vars(self)["_reference"]:
            motors = "  torque, reference, error, overshoot and settling_time describe the control\n"
        elif vars(self)["_torque"] is not None:
            motors = "  torque has the motors' torques\n"
        return (
            f"Run of {members}{times} {self.t[-1]:g} s\n"
            f"  q, v: shape {self.q.shape}\n"
            f"  kinetic, potential, energy, work, heat: shape {self.kinetic.shape}\n"
            f"  energy - work + heat changes by up to {np.ptp(balance, axis=0).max():.2g} J\n"
            f"{motors}  {points}table() has every column"
        )

    @property
    def _followed(self) -> Array:
        return self.points[..., -1, :] if vars(self)["_reference"].of_tip else self.q

    @cached_property
    def _response(self) -> StepResponse | None:
        if self.reference is None or not vars(self)["_reference"].has_arrived(self.t[-1]):
            return None
        response = step_response(self.t, self._followed, self.reference[-1])
        if response.coarse:
            warn(
                tr(
                    "the times lie too far apart to show the overshoot and "
                    "the settling time; give more of them"
                )
            )
        return response

    @property
    def _members(self) -> int:
        return self.kinetic.size // len(self.t)

    def _check_fits(self, key: str, columns: int) -> None:
        rows = self.kinetic.size
        amount = tr("{count:,} rows", count=rows)
        check_fits(FLOAT_BYTES * columns * rows, key, amount, tr("use fewer times or fewer members"))
