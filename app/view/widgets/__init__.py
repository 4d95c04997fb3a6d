"""Widgets are made afresh each frame. They return intents and may change the UiState, but never the world."""
