"""The preset scenes."""
