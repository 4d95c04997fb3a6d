"""Contiguous float32 arrays whose last axis has length 4, indexed as a flat list of such groups."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from physics.compiled.intrinsics import generic_intrinsic

FLOAT4 = ir.VectorType(ir.FloatType(), 4)
INT32 = ir.IntType(32)


@generic_intrinsic
def add_float4(context: Any, target: Any, i: Any, source: Any, j: Any, factor: Any) -> Any:
    """target[i] += factor * source[j], all four numbers in one instruction."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def group(array_type: Any, array: Any, index: Any) -> Any:
            data = context.make_array(array_type)(context, builder, array).data
            return builder.gep(builder.bitcast(data, FLOAT4.as_pointer()), [index])

        total = group(target, values[0], values[1])
        term = group(source, values[2], values[3])
        first = builder.insert_element(FLOAT4(ir.Undefined), values[4], INT32(0))
        factors = builder.shuffle_vector(first, first, ir.VectorType(INT32, 4)(None))
        added = builder.fmul(factors, builder.load(term, align=4))
        builder.store(builder.fadd(builder.load(total, align=4), added), total, align=4)

    return types.void(target, types.intp, source, types.intp, types.float32), emit


@generic_intrinsic
def prefetch_float4(context: Any, array: Any, i: Any) -> Any:
    """Start fetching array[i] into the processor's cache. Any index is safe."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.gep(data, [builder.mul(values[1], values[1].type(4))])
        shape = ir.FunctionType(ir.VoidType(), [address.type, INT32, INT32, INT32])
        fetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(fetch, [address, INT32(1), INT32(3), INT32(1)])  # to write, keep near, data

    return types.void(array, types.intp), emit
