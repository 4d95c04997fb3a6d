"""Lanes: one number for each of WIDTH members, as a Numba type.

Equations are written as if for one member and compile to the processor's widest vector
instructions. Nothing rests on an auto-vectoriser, and there is no scalar remainder loop, so a member
gets the same bits whichever lane, block or thread it lands in. WIDTH depends on the processor, so only
kernels may use it.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable

from physics.compiled.intrinsics import Intrinsic, intrinsic
from physics.compiled.processor import WIDTH as WIDTH

# The members that are stepped together: a multiple of WIDTH, and the same on every processor.
BLOCK = 32

# For annotations: Numba infers the real types.
Lanes: TypeAlias = Any
Rows: TypeAlias = Any  # a pointer to Lanes
Numbers: TypeAlias = Any  # a pointer to float64

VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
BITS = ir.VectorType(ir.IntType(64), WIDTH)


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")  # not translated

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Float | types.Integer) else None


lanes = LanesType()
rows = types.CPointer(lanes)
numbers = types.CPointer(types.float64)


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


def _broadcast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    number = context.cast(builder, value, source, types.float64)
    first = builder.insert_element(VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


lower_cast(types.Integer, LanesType)(_broadcast)
lower_cast(types.Float, LanesType)(_broadcast)


def _overload(function: Callable[..., Any], arity: int, emit: Callable[..., Any]) -> None:
    """Teach Numba `function` for Lanes, or Lanes mixed with plain numbers."""

    def result(*operands: Any) -> Any:
        fits = all(each == lanes or lanes.can_convert_from(None, each) for each in operands)
        return lanes(*[lanes] * arity) if fits and lanes in operands else None

    typer = (lambda a: result(a)) if arity == 1 else (lambda a, b: result(a, b))
    type_callable(function)(lambda context: typer)
    lower_builtin(function, *[LanesType] * arity)(lambda _, builder, __, values: emit(builder, *values))


def _instruction(name: str) -> Callable[..., Any]:
    # "contract" fuses multiply and add; nothing is reordered.
    return lambda builder, *values: getattr(builder, name)(*values, flags=("contract",))


def llvm_function(name: str) -> Callable[..., Any]:
    """An emitter for one of LLVM's functions of vectors, such as `sqrt` or `fabs`."""

    def emit(builder: Any, *values: Any) -> Any:
        shape = ir.FunctionType(VECTOR, [VECTOR] * len(values))
        function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v{WIDTH}f64")
        return builder.call(function, values)

    return emit


for _name, _plain, _in_place in [
    ("fadd", operator.add, operator.iadd),
    ("fsub", operator.sub, operator.isub),
    ("fmul", operator.mul, operator.imul),
    ("fdiv", operator.truediv, operator.itruediv),
]:
    _overload(_plain, 2, _instruction(_name))
    _overload(_in_place, 2, _instruction(_name))
_overload(operator.neg, 1, _instruction("fneg"))
_overload(abs, 1, llvm_function("fabs"))


def lanewise(arity: int, emit: Callable[..., Any], result: Any = lanes) -> Intrinsic:
    """A function for kernels, of `arity` Lanes or numbers, whose instructions `emit` writes."""
    declare = intrinsic(result(*[lanes] * arity))
    return declare(lambda _, builder, *values: emit(builder, *values))


def _where_below(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _all_below(builder: Any, a: Any, b: Any) -> Any:
    mask = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(WIDTH))
    return builder.icmp_signed("==", mask, mask.type(-1))


def _flip_where_odd(builder: Any, value: Any, switch: Any) -> Any:
    sign = builder.shl(builder.bitcast(switch, BITS), BITS([63] * WIDTH))
    return builder.bitcast(builder.xor(builder.bitcast(value, BITS), sign), VECTOR)


def _upper_bound(builder: Any, a: Any, b: Any) -> Any:
    # As integers, which leaves the floating-point units free.
    halves = ir.VectorType(ir.IntType(32), 2 * WIDTH)
    a, b = builder.bitcast(a, halves), builder.bitcast(b, halves)
    return builder.bitcast(builder.select(builder.icmp_unsigned(">", a, b), a, b), VECTOR)


splat = lanewise(1, lambda builder, value: value)
sqrt = lanewise(1, llvm_function("sqrt"))
multiply_add = lanewise(3, llvm_function("fmuladd"))  # where `a * b + c * d` could fuse either product
upper_bound = lanewise(2, _upper_bound)  # of two squares, and below any power of 2 that both are below
where_below = lanewise(4, _where_below)  # (a, b, then, otherwise)
all_below = lanewise(2, _all_below, types.boolean)
flip_where_odd = lanewise(2, _flip_where_odd)  # negates where the last bit of `switch` is set
maximum = lanewise(2, lambda builder, a, b: _where_below(builder, a, b, b, a))  # a NaN in `a` stays
minimum = lanewise(2, lambda builder, a, b: _where_below(builder, b, a, b, a))
