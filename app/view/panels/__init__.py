"""Panels, one file each, listed in app/scene/panels.py. A panel never changes the world."""
