"""Moving Lanes between the ensemble's arrays and a kernel's stack."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from physics.compiled.kernel import inline
from physics.compiled.lanes import WIDTH, Numbers, Rows, lanes, numbers, rows


@intrinsic
def scratch(context: Any, count: Any) -> Any:
    """`count` rows on the stack. They last until the kernel returns, so never ask inside a loop."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.alloca(context.get_value_type(lanes), size=values[0])

    return rows(types.intp), emit


@intrinsic
def skip(context: Any, pointer: Any, count: Any) -> Any:
    """The pointer `count` items on."""
    return pointer(pointer, types.intp), lambda _, builder, __, values: builder.gep(values[0], [values[1]])


@intrinsic
def address_of(context: Any, array: Any) -> Any:
    """A pointer to an array's first number."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return numbers(array), emit


@intrinsic
def as_numbers(context: Any, pointer: Any) -> Any:
    """Rows seen as plain numbers: lane k of row r is item r * WIDTH + k."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], ir.DoubleType().as_pointer())

    return numbers(rows), emit


@intrinsic
def _copy_lanes(context: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cgutils.raw_memcpy(builder, values[0], values[1], cgutils.intp_t(WIDTH), 8, align=8)

    return types.void(numbers, numbers), emit


@inline
def load_block(block: Rows, table: Any, count: int, first: int) -> None:
    """Fill `count` rows from the table's columns at `first`. Past its end, the last column repeats."""
    width = table.shape[1]
    for row in range(count):
        source: Numbers = skip(address_of(table), row * width + first)
        target: Numbers = as_numbers(skip(block, row))
        if first + WIDTH <= width:
            _copy_lanes(target, source)
        else:
            for lane in range(WIDTH):
                target[lane] = source[min(lane, width - first - 1)]


@inline
def store_block(table: Any, block: Rows, first: int) -> None:
    """Write every row of the table, at the columns from `first`."""
    width = table.shape[1]
    for row in range(table.shape[0]):
        source: Numbers = as_numbers(skip(block, row))
        target: Numbers = skip(address_of(table), row * width + first)
        if first + WIDTH <= width:
            _copy_lanes(target, source)
        else:
            for lane in range(width - first):
                target[lane] = source[lane]
