"""One made-up swing, and the means to save it as people do."""

import numpy as np

from app.measurement.loading import load_measurement
from app.scene.storage import load_scene
from tests.made_up import swing

SWING = swing(seconds=5, fps=60)
T = SWING.t
Q = SWING.q
TABLE = np.column_stack([T, Q])
DEGREES = np.column_stack([T, np.degrees(Q)])


def text_of(table, top="t,q1,q2", separator=",", decimal=".", form="{:.8f}", end=""):
    def cell(value):
        return "" if np.isnan(value) else form.format(value).replace(".", decimal)

    rows = [separator.join(map(cell, row)) + end for row in table]
    return "\n".join([top, *rows] if top else rows) + "\n"


def read(folder, content, *keys, scene="classic", name="table.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_measurement(path, load_scene(scene, keys))


def assert_is_swing(loaded, q=Q, t=T, within=1e-6):
    np.testing.assert_allclose(loaded.measurement.t, t, atol=1e-5)
    np.testing.assert_allclose(loaded.measurement.q, q, atol=within)


def wrapped(angles, turn=2 * np.pi):
    return (angles + turn / 2) % turn - turn / 2
