"""A measurement in the window. The slow work is done in the background, and enters the world as commands."""
