"""Reading a measurement's file for the window, on another thread."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.jobs import in_subprocess
from app.measurement.alignment import on_scene_clock, started_at_measurement
from app.measurement.loading import LoadedMeasurement, load_measurement
from app.scene.errors import SceneError
from app.scene.scene import Scene
from app.scene.start import TimedState
from app.view.numbers import fixed
from app.world.measured import MeasuredMotion, kept_samples, kept_torques
from physics.errors import NotApplicable
from swinglab_language import N_, tr

LARGE_FILE = 2_000_000  # bytes. A larger one would hold the interpreter's lock for several frames


class ReadFile(NamedTuple):
    loaded: LoadedMeasurement
    motion: MeasuredMotion
    held_motion: MeasuredMotion  # for a fit that finds each torque to be held until the next
    start: TimedState
    rate: float  # the root mean square of the fastest coordinate's, in radians or reaches a second


def read_file(name: str, scene: Scene) -> ReadFile | str:
    """Or the reason why it cannot be read."""
    if _size(name) > LARGE_FILE:
        found: ReadFile | str = in_subprocess(f"{__name__}:_read", name, scene)
        return found
    return _read(name, scene)


def _size(name: str) -> int:
    try:
        return Path(name).expanduser().stat().st_size
    except (OSError, ValueError, RuntimeError):  # the reader names the cause
        return 0


def _read(name: str, scene: Scene) -> ReadFile | str:
    try:
        loaded = load_measurement(name, scene)
        loaded = replace(loaded, measurement=on_scene_clock(loaded.measurement))
        start = started_at_measurement(scene, loaded.measurement).start
    except SceneError as error:
        error.source = Path(name).name
        return _for_panel(str(error))
    except NotApplicable as error:
        return str(error)
    motion = _motion(loaded)
    rates = np.nan_to_num(motion.at(motion.times)[1])
    rate = (np.sqrt(np.mean(rates**2, axis=1)) / scene.mechanism.scales).max()
    return ReadFile(
        loaded, motion, _motion(loaded, held=True) if motion.torque else motion, start, float(rate)
    )


def _for_panel(advice: str) -> str:
    """It has a field for each key, so nobody needs the command line."""
    return advice.replace("--set ", "")


def _motion(loaded: LoadedMeasurement, held: bool = False) -> MeasuredMotion:
    t, q = loaded.measurement.t, loaded.measurement.q
    torque = loaded.measurement.torque
    if held and torque is not None:  # on average it then acts half a sample later
        torque = (torque + np.vstack([torque[:1], torque[:-1]])) / 2
    kept = kept_samples(t, q.shape[1] * (1 if torque is None else 2))
    torques = () if torque is None else kept_torques(t, torque, kept)
    warnings = list(map(_for_panel, loaded.warnings))
    if t[kept[-1]] < t[-1] - 1:
        text = N_("The window shows the measurement only up to {t} s. A fit is not limited to that.")
        warnings.append(tr(text, t=fixed(t[kept[-1]], 0)))
    return MeasuredMotion.of(loaded.path.name, loaded.summary, warnings, t[kept], q[kept], torques)
