"""The Swinglab program. It has no public Python interface; that is `physics`."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
