"""The rarer functions for Lanes. Each goes to the C library, one lane at a time."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from physics.compiled.kernel import inline
from physics.compiled.lanes import VECTOR, WIDTH, Lanes, lanewise, where_below


def _from_c(name: str, arity: int = 1) -> Any:
    def emit(builder: Any, *values: Any) -> Any:
        shape = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * arity)
        function = cgutils.get_or_insert_function(builder.module, shape, name)
        stored = [cgutils.alloca_once_value(builder, each) for each in (*values, VECTOR(None))]
        with cgutils.for_range(builder, cgutils.intp_t(WIDTH)) as lane:
            *operands, result = (
                builder.gep(builder.bitcast(each, ir.DoubleType().as_pointer()), [lane.index])
                for each in stored
            )
            builder.store(builder.call(function, [builder.load(each) for each in operands]), result)
        return builder.load(stored[-1])

    return lanewise(arity, emit)


tan, asin, acos, atan = map(_from_c, ("tan", "asin", "acos", "atan"))
sinh, cosh, tanh, exp, log = map(_from_c, ("sinh", "cosh", "tanh", "exp", "log"))
atan2, power = _from_c("atan2", 2), _from_c("pow", 2)


@inline
def sign(value: Lanes) -> Lanes:
    return where_below(0.0, value, 1.0, where_below(value, 0.0, -1.0, value))
