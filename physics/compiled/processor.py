"""How many members one value in a kernel holds on this processor. No result depends on it."""

import numba
from numba.core.codegen import get_host_cpu_features


def width_for(features: str) -> int:
    """Several registers' worth, to hide latency, but few enough that an equation's values stay in registers.

    The registers of AVX-512 hold 256 numbers in all. Those of AVX2 and of NEON hold 64.
    """
    return 32 if "+avx512f" in features.split(",") else 8


# Numba keeps the kernels for each list of features apart in its cache, and so those for each width.
_chosen = numba.config.CPU_FEATURES
WIDTH = width_for(get_host_cpu_features() if _chosen is None else _chosen)
