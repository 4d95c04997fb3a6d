"""A film's frame: the window's stage and panels, framed for any shape of picture and blurred by motion."""
