"""Generalised forces, one file each. They are evaluated at every stage of a step and book their power."""
