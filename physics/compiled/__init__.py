"""What every Numba kernel stands on: the vector type, lazy cached compilation and the threads."""
