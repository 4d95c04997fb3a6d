"""The built-in mechanisms, by the name that scene files use."""

from physics.mechanisms.chain import Chain
from physics.mechanisms.double_pendulum import DoublePendulum
from physics.mechanisms.mechanism import Mechanism
from physics.mechanisms.telescopic_arm import TelescopicArm
from physics.mechanisms.two_link_arm import TwoLinkArm

CATALOGUE: dict[str, type[Mechanism]] = {
    each.name: each for each in (DoublePendulum, TwoLinkArm, TelescopicArm, Chain)
}
