"""Generalised forces, one file each. Each is evaluated at every stage of a step, and records its power."""
