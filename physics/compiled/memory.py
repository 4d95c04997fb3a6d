"""Moving Lanes between arrays and a kernel's stack."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from physics.compiled.intrinsics import generic_intrinsic, intrinsic
from physics.compiled.kernel import inline
from physics.compiled.lanes import WIDTH, Numbers, Rows, lanes, numbers, rows


@intrinsic(rows(types.intp))
def scratch(context: Any, builder: Any, count: Any) -> Any:
    """`count` rows on the stack. They last until the kernel returns, so never ask inside a loop."""
    return builder.alloca(context.get_value_type(lanes), size=count)


@generic_intrinsic
def skip(context: Any, pointer: Any, count: Any) -> Any:
    """The pointer `count` items on."""
    return pointer(pointer, types.intp), lambda _, builder, __, values: builder.gep(values[0], [values[1]])


@generic_intrinsic
def address_of(context: Any, array: Any) -> Any:
    """A pointer to an array's first number."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return numbers(array), emit


@intrinsic(numbers(types.intp))
def numbers_at(context: Any, builder: Any, address: Any) -> Any:
    """A pointer to the numbers at an address."""
    return builder.inttoptr(address, ir.DoubleType().as_pointer())


@intrinsic(numbers(rows))
def as_numbers(context: Any, builder: Any, pointer: Any) -> Any:
    """Rows seen as plain numbers: lane k of row r is item r * WIDTH + k."""
    return builder.bitcast(pointer, ir.DoubleType().as_pointer())


@intrinsic(types.void(numbers, numbers))
def _copy_lanes(context: Any, builder: Any, target: Any, source: Any) -> None:
    cgutils.raw_memcpy(builder, target, source, cgutils.intp_t(WIDTH), 8, align=8)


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
