"""For mypy to read, not to run. It reports an unused `type: ignore`, so each marked line must be an error."""

from typing import assert_type

from physics import Chain, Custom, DoublePendulum, TelescopicArm, TwoLinkArm
from physics.mechanisms.mechanism import Mechanism


def misspelt(mechanism: Mechanism, pendulum: DoublePendulum, arm: TelescopicArm) -> None:
    print(mechanism.gg)  # type: ignore[attr-defined]
    print(pendulum.m3)  # type: ignore[attr-defined]
    print(arm.lg2)  # type: ignore[attr-defined]
    pendulum.m3 = 1  # type: ignore[attr-defined]
    DoublePendulum(m3=1)  # type: ignore[call-arg]
    TwoLinkArm(m3=1)  # type: ignore[call-arg]
    TelescopicArm(lg2=1)  # type: ignore[call-arg]
    pendulum.replace(m3=1)  # type: ignore[call-arg]
    arm.replace(lg2=1)  # type: ignore[call-arg]


def correct(mechanism: Mechanism, custom: Custom, values: dict[str, float]) -> None:
    assert_type(mechanism.g, float)
    assert_type(DoublePendulum(m1=2).replace(lg1=None), DoublePendulum)
    assert_type(TelescopicArm(k=40).replace(travel=1).rest, float)
    # These names are known only at run time.
    assert_type(Chain(m3=2).replace(l3=0.5).m3, float)
    assert_type(custom.replace(stiffness=2).stiffness, float)
    assert_type(DoublePendulum(**values), DoublePendulum)
    assert_type(mechanism.replace(**values), Mechanism)
