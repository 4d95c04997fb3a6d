"""Lagrange's equations worked through with SymPy, from where the bodies are. Only this package imports it."""
