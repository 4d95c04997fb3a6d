"""Rendering a scene or a take as a film, with no display."""
