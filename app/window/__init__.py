"""The window: a loop that turns events into commands, keeps time, and shows frames."""
