"""A mechanism's equations, typeset once and then drawn at any size."""
