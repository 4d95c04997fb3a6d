"""The key data.offsets: the errors in the zeros of the angles, which a fit finds and the reader removes."""

from dataclasses import replace
from math import degrees

import numpy as np

from app.measurement.remarks import Remarks
from app.scene.data import DataSettings
from app.scene.errors import SceneError
from app.scene.scene import Scene
from app.scene.text.writing import short
from physics.fitting.measurement import Measurement
from physics.fitting.result import Fit
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr


def less_offsets(measurement: Measurement, scene: Scene, remarks: Remarks) -> Measurement:
    offsets = scene.data.offsets
    if not offsets:
        return measurement
    angles = _angles(scene.mechanism)
    if len(offsets) != len(angles):
        reason = tr("needs one value for each angle, and this mechanism has {count}", count=len(angles))
        raise SceneError("data.offsets", reason, list(offsets))
    q = measurement.q.copy()
    q[:, angles] -= offsets
    amounts = ", ".join(f"{short(degrees(each), 3)}°" for each in offsets)
    remarks.notes.append(tr("The angles are reduced by {amounts}, as data.offsets says.", amounts=amounts))
    return replace(measurement, q=q)


def with_fitted_offsets(data: DataSettings, fit: Fit) -> DataSettings:
    """The fit saw the angles less the earlier offsets, so its own are added to those."""
    if not fit.offsets:
        return data
    totals = np.add(fit.offset[_angles(fit.mechanism)], data.offsets or 0.0)
    return replace(data, offsets=tuple(totals.tolist()))


def _angles(mechanism: Mechanism) -> list[int]:
    return [k for k, each in enumerate(mechanism.coordinates) if each.is_angle]
