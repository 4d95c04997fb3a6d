"""Formulas as data: one checked grammar, and the arithmetic that they stand for. Python evaluates none."""
