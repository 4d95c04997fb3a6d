"""A scene whose motors are driven by a user's controller file."""

from dataclasses import replace
from typing import NamedTuple, Self

from app.scene.scene import Scene
from app.scene.torque_record import TorqueRecord

USUAL_RATE = 100.0  # samples a second


def controlled(scene: Scene, name: str | None) -> Scene:
    """With the file of that name, if any, in place of its law, and no torques yet.

    Compared runs keep the law.
    """
    if name is None:
        return scene
    law = scene.control.law
    compare = scene.compare
    if law != "none":
        compare = tuple(replace(each, settings={"control.law": law} | each.settings) for each in compare)
    return replace(
        scene,
        control=replace(scene.control, law="none"),
        compare=compare,
        controller=TorqueRecord(name, scene.mechanism.size),
    )


def afresh(scene: Scene) -> Scene:
    """Without the torques that any file has given so far."""
    return controlled(scene, scene.controller.name) if scene.controller else scene


class SampleTiming(NamedTuple):
    """When the file is asked, and when its answers act."""

    rate: float
    latency: float
    delay: float

    @classmethod
    def of(cls, scene: Scene) -> Self:
        control = scene.control
        return cls(control.rate or USUAL_RATE, control.latency, control.delay)
