"""Lagrange's equations worked through with SymPy, from where the bodies are."""
