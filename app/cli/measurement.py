"""Reading the measurement that a command is given."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from app.cli.status import say, warn
from app.scene.errors import SceneError

if TYPE_CHECKING:
    from app.measurement.loading import LoadedMeasurement
    from app.scene.scene import Scene


def open_measurement(name: str, scene: "Scene") -> "LoadedMeasurement":
    """On the scene's clock. Says how it was read."""
    from app.measurement.alignment import on_scene_clock
    from app.measurement.loading import load_measurement

    loaded = load_measurement(name, scene)
    say(loaded.summary)
    for warning in loaded.warnings:
        warn(warning)
    return replace(loaded, measurement=on_scene_clock(loaded.measurement))


@contextmanager
def measurement_errors(name: str) -> Iterator[None]:
    """Restate the physics' refusals in the command's terms."""
    from physics.errors import InvalidValue, NotApplicable

    try:
        yield
    except NotApplicable as error:
        raise SceneError("", str(error), source=name) from None
    except InvalidValue as error:
        if error.key == "known":
            raise SceneError("data.known", error.reason, error.value) from None
        raise SceneError(error.key, error.reason, source=name) from None
