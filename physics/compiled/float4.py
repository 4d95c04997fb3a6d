"""Float4: four float32 numbers in one register, as a Numba type. It has +, -, * and /.

Arrays are contiguous float32, and are indexed as a flat list of groups of four.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from physics.compiled.intrinsics import generic_intrinsic, intrinsic

Float4: TypeAlias = Any  # for annotations: Numba infers the real type

VECTOR = ir.VectorType(ir.FloatType(), 4)
INT32 = ir.IntType(32)
FUSED = ("contract",)


class Float4Type(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Float4")


_float4 = Float4Type()
_single = types.float32


@register_model(Float4Type)
class Float4Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


def _overload(function: Callable[..., Any], instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values, flags=FUSED)

    type_callable(function)(lambda context: lambda a, b: _float4 if a == b == _float4 else None)
    lower_builtin(function, Float4Type, Float4Type)(emit)


_overload(operator.add, "fadd")
_overload(operator.sub, "fsub")
_overload(operator.mul, "fmul")
_overload(operator.truediv, "fdiv")


def _shuffled(builder: Any, vector: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(INT32, len(picks))(picks))


def _splat(builder: Any, number: Any) -> Any:
    return _shuffled(builder, builder.insert_element(VECTOR(ir.Undefined), number, INT32(0)), [0] * 4)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Of the group that the first two arguments name: an array and an index."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(builder.bitcast(data, VECTOR.as_pointer()), [values[1]])


def _add_at(builder: Any, address: Any, value: Any) -> None:
    address = builder.bitcast(address, value.type.as_pointer())
    builder.store(builder.fadd(builder.load(address, align=4), value, flags=FUSED), address, align=4)


@intrinsic(_float4(_single))
def splat4(context: Any, builder: Any, number: Any) -> Any:
    """The number four times."""
    return _splat(builder, number)


@intrinsic(_float4(_single))
def count4(context: Any, builder: Any, first: Any) -> Any:
    """The number and the three that follow it at steps of one."""
    firsts = _splat(builder, first)
    return builder.fadd(firsts, VECTOR([0.0, 1.0, 2.0, 3.0]))


@intrinsic(_float4(_float4, types.intp))
def pick4(context: Any, builder: Any, value: Any, index: Any) -> Any:
    """One of its numbers four times."""
    number = builder.extract_element(value, index)
    return _splat(builder, number)


@intrinsic(_single(_float4))
def first4(context: Any, builder: Any, value: Any) -> Any:
    """The first of its numbers."""
    return builder.extract_element(value, INT32(0))


@intrinsic(_float4(_float4, _float4))
def max4(context: Any, builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@intrinsic(_float4(_float4, _float4))
def min4(context: Any, builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@generic_intrinsic
def load4(context: Any, array: Any, i: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _float4(array, types.intp), emit


@generic_intrinsic
def add4(context: Any, array: Any, i: Any, value: Any) -> Any:
    """array[i] += value"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        _add_at(builder, _address(context, builder, signature, values), values[2])

    return types.void(array, types.intp, _float4), emit


@generic_intrinsic
def add_outer4(context: Any, array: Any, i: Any, factors: Any, value: Any) -> Any:
    """array[i + k] += factors[k] * value for k from 0 to 3, in the processor's widest instructions."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        spread = _shuffled(builder, values[2], [k // 4 for k in range(16)])
        repeated = _shuffled(builder, values[3], [k % 4 for k in range(16)])
        product = builder.fmul(spread, repeated, flags=FUSED)
        _add_at(builder, _address(context, builder, signature, values), product)

    return types.void(array, types.intp, _float4, _float4), emit


@generic_intrinsic
def prefetch(context: Any, array: Any, i: Any) -> Any:
    """Start fetching an array's number `i` into the processor's cache. Any index is safe."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.gep(data, [values[1]])
        shape = ir.FunctionType(ir.VoidType(), [address.type, INT32, INT32, INT32])
        fetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(fetch, [address, INT32(0), INT32(3), INT32(1)])  # to read, keep near, data

    return types.void(array, types.intp), emit
