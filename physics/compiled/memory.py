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


@generic_intrinsic
def as_numbers(context: Any, pointer: Any) -> Any:
    """Rows seen as plain numbers: lane k of row r is item r * WIDTH + k. Numbers stay as they are."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], ir.DoubleType().as_pointer())

    return numbers(pointer), emit


@generic_intrinsic
def shared(context: Any, value: Any) -> Any:
    """A number that is the same for every member, as a plain one even if it came as Lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_element(values[0], ir.IntType(32)(0)) if value == lanes else values[0]

    return types.float64(value), emit


@intrinsic(types.void(numbers, numbers))
def _copy_lanes(context: Any, builder: Any, target: Any, source: Any) -> None:
    cgutils.raw_memcpy(builder, target, source, cgutils.intp_t(WIDTH), 8, align=8)


@inline
def load_row(target: Rows, table: Any, row: int, first: int) -> None:
    """From the table's columns at `first`. Past its end, the last column repeats."""
    left = table.shape[1] - first
    source: Numbers = skip(address_of(table), row * table.shape[1] + first)
    if left >= WIDTH:
        _copy_lanes(as_numbers(target), source)
    else:
        for lane in range(WIDTH):
            as_numbers(target)[lane] = source[min(lane, left - 1)]


@inline
def store_row(table: Any, row: int, first: int, source: Rows) -> None:
    left = table.shape[1] - first
    target: Numbers = skip(address_of(table), row * table.shape[1] + first)
    if left >= WIDTH:
        _copy_lanes(target, as_numbers(source))
    else:
        for lane in range(left):
            target[lane] = as_numbers(source)[lane]


@inline
def load_rows(target: Rows, table: Any, count: int, first: int) -> None:
    for row in range(count):
        load_row(skip(target, row), table, row, first)


@inline
def store_rows(table: Any, source: Rows, first: int) -> None:
    for row in range(table.shape[0]):
        store_row(table, row, first, skip(source, row))
