"""Calling compiled code by its address, so that the caller is compiled once for whatever it calls."""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from physics.compiled.intrinsics import Intrinsic, intrinsic
from physics.compiled.kernel import Kernel


def callback_caller(signature: Any) -> Intrinsic:
    """Make `call(address, *arguments)` for a Callback, or any C function, that returns nothing."""

    @intrinsic(types.void(types.intp, *signature.args))
    def call(context: Any, builder: Any, address: Any, *arguments: Any) -> None:
        shape = ir.FunctionType(context.get_value_type(types.void), [each.type for each in arguments])
        builder.call(builder.inttoptr(address, shape.as_pointer()), arguments)

    return call


def kernel_caller(signature: Any, split: int) -> Intrinsic:
    """Make `call(address, first, rest)` for a Kernel: a tuple of `split` arguments, and one of the rest."""
    result = signature.return_type
    tuples = types.Tuple(signature.args[:split]), types.Tuple(signature.args[split:])

    @intrinsic(result(types.intp, *tuples))
    def call(context: Any, builder: Any, address: Any, first: Any, rest: Any) -> Any:
        shape = context.call_conv.get_function_type(result, signature.args)
        arguments = [*cgutils.unpack_tuple(builder, first), *cgutils.unpack_tuple(builder, rest)]
        function = builder.inttoptr(address, shape.as_pointer())
        _, value = context.call_conv.call_function(builder, function, result, signature.args, arguments)
        return value

    return call


@cache
def kernel_address(kernel: Kernel) -> int:
    """The address that `kernel_caller` needs."""
    (compiled,) = kernel.compiled.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))
