"""Widgets are made afresh each frame from the world. They change nothing in it; they return intents."""
