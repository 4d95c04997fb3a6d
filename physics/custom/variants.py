"""What is special to a custom system whose members differ in a parameter."""

import numpy as np

from physics.arrays import Array, Indices, PerMember
from physics.errors import InvalidValue
from physics.formulas.switch_search import FormulaSwitches, GuardTable
from physics.mechanisms.description import Values
from physics.mechanisms.mechanism import Mechanism
from physics.switches import JoinedSwitches, Switches
from swinglab_language import tr

# Every member's step is cut at the switches of all, so the cost goes with the square of this.
MOST_SWITCHING = 100


class TooManySwitching(InvalidValue):
    """Fewer members at a time would do."""


def numbers_of(values: Values) -> list[PerMember]:
    """As a Program takes them."""
    return [value if isinstance(value, np.ndarray) else np.float64(value) for value in values.values()]


def switches_of(mechanism: Mechanism, guards: GuardTable) -> Switches:
    """Of all its variants together, so that no path depends on which members are stepped with it."""
    own = FormulaSwitches(guards, np.array(numbers_of(mechanism.values)))
    if mechanism.variation is None or not len(_guard_constants(mechanism, guards, np.arange(1))):
        return own
    count = mechanism.variation.count
    for tried in (min(count, 4 * MOST_SWITCHING), count):  # the first few usually settle it
        _, distinct = np.unique(
            _guard_constants(mechanism, guards, np.arange(tried)), axis=1, return_index=True
        )
        if len(distinct) > MOST_SWITCHING:
            reason = tr(
                "this can change when a formula of t switches, which allows {most} values at most",
                most=MOST_SWITCHING,
            )
            raise TooManySwitching("vary", list(mechanism.variation.values(np.arange(1))), reason)
    columns = np.array(np.broadcast_arrays(*mechanism.values_at(distinct).values())).T
    return JoinedSwitches([FormulaSwitches(guards, values) for values in columns])


def _guard_constants(mechanism: Mechanism, guards: GuardTable, variants: Indices) -> Array:
    """A row for each that differs."""
    constants = guards.constants.results(numbers_of(mechanism.values_at(variants)))
    return np.array([each for each in constants if isinstance(each, np.ndarray)])
