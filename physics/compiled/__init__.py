"""What every Numba kernel stands on: the vector type, lazy cached compilation and the threads.

Only this package uses llvmlite and Numba's internals, so a new Numba can break nothing elsewhere.
"""
