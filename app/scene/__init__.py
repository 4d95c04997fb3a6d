"""Scenes: how a run starts, and reading that from files, options and typed fields."""
