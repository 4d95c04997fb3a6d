"""Figures. `tracing` samples a run into the plain arrays of `traces`, and `drawing` plots them."""
