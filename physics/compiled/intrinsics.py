"""Declaring functions for kernels whose LLVM instructions are written by hand."""

from collections.abc import Callable
from typing import Any, TypeAlias, cast

from numba import extending

# Only kernels can call one, and Numba checks its arguments.
Intrinsic: TypeAlias = Callable[..., Any]

# From Numba's context, an instruction builder and the arguments' values to the result's value.
Emitter: TypeAlias = Callable[..., Any]


def generic_intrinsic(typer: Callable[..., Any]) -> Intrinsic:
    """Numba's `intrinsic`: `typer` takes the arguments' types, and returns a signature and its code."""
    return cast(Intrinsic, extending.intrinsic(typer))


def intrinsic(signature: Any) -> Callable[[Emitter], Intrinsic]:
    """Declare `emit(context, builder, *values)` as a function of one signature, with up to five arguments."""

    def declare(emit: Emitter) -> Intrinsic:
        typed = signature, lambda context, builder, _, values: emit(context, builder, *values)
        # Numba counts the arguments of the function that it is given.
        typers: dict[int, Callable[..., Any]] = {
            1: lambda context, a: typed,
            2: lambda context, a, b: typed,
            3: lambda context, a, b, c: typed,
            4: lambda context, a, b, c, d: typed,
            5: lambda context, a, b, c, d, e: typed,
        }
        return generic_intrinsic(typers[len(signature.args)])

    return declare
