"""How a figure names and scales a coordinate or its rate."""

from math import pi

from app.export.figures.traces import Traces
from app.scene.text.quantities import rate_of
from app.view.numbers import subscripted
from app.view.symbols import rate_symbol


def axis_label(traces: Traces, row: int) -> str:
    """For a row of q, then v."""
    is_rate, j = divmod(row, len(traces.coordinates))
    coordinate = traces.coordinates[j]
    unit = display_unit(traces, j)
    if is_rate:
        return f"{rate_symbol(coordinate, j)} ({rate_of(unit)})"
    return f"{subscripted(coordinate.name)} ({unit})"


def display_unit(traces: Traces, j: int) -> str:
    coordinate = traces.coordinates[j]
    return "°" if traces.degrees and coordinate.is_angle else coordinate.unit


def display_scale(traces: Traces, j: int) -> float:
    """From a coordinate or its rate to what is shown."""
    return 180 / pi if traces.degrees and traces.coordinates[j].is_angle else 1.0
