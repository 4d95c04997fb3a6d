"""The rarer functions for Lanes. Most go to the C library, one lane at a time."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from physics.compiled.intrinsics import Intrinsic
from physics.compiled.kernel import inline
from physics.compiled.lanes import VECTOR, WIDTH, Lanes, lanewise, llvm_function, where_below


def _from_c(name: str, arity: int = 1) -> Intrinsic:
    def emit(builder: Any, *values: Any) -> Any:
        shape = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * arity)
        function = cgutils.get_or_insert_function(builder.module, shape, name)
        stored = [cgutils.alloca_once_value(builder, each) for each in (*values, VECTOR(None))]
        with cgutils.for_range(builder, cgutils.intp_t(WIDTH)) as lane:
            pointers = [builder.bitcast(each, ir.DoubleType().as_pointer()) for each in stored]
            *operands, result = [builder.gep(each, [lane.index]) for each in pointers]
            builder.store(builder.call(function, [builder.load(each) for each in operands]), result)
        return builder.load(stored[-1])

    return lanewise(arity, emit)


tan = _from_c("tan")
asin = _from_c("asin")
acos = _from_c("acos")
atan = _from_c("atan")
atan2 = _from_c("atan2", 2)
sinh = _from_c("sinh")
cosh = _from_c("cosh")
tanh = _from_c("tanh")
exp = _from_c("exp")
log = _from_c("log")
power = _from_c("pow", 2)
floor = lanewise(1, llvm_function("floor"))


@inline
def sign(value: Lanes) -> Lanes:
    return where_below(0.0, value, 1.0, where_below(value, 0.0, -1.0, value))


@inline
def step(value: Lanes) -> Lanes:
    return where_below(value, 0.0, 0.0, where_below(-1.0, value, 1.0, value))  # a NaN stays
