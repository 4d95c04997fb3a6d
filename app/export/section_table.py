"""A Poincare section as a table."""

import io

import numpy as np

from physics.chaos.poincare import Section

ROWS_PER_BLOCK = 65536


def section_csv(section: Section) -> bytes:
    """Orbit by orbit, with floats that read back exactly."""
    order = np.argsort(section.orbit, kind="stable")
    file = io.BytesIO()
    file.write(b"orbit,t,q1,q2,v1,v2\n")
    for first in range(0, len(order), ROWS_PER_BLOCK):
        block = order[first : first + ROWS_PER_BLOCK]
        table = np.column_stack([section.orbit[block], section.t[block], section.q[block], section.v[block]])
        file.writelines(b"%d,%r,%r,%r,%r,%r\n" % tuple(row) for row in table.tolist())
    return file.getvalue()
