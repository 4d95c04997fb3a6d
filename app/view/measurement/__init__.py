"""The tabs of the measurement's panel, and its plot."""
