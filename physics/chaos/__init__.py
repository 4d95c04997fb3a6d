"""Chaos instruments: free functions over any mechanism, which work on copies.

Each long computation is an iterator. It works for a few milliseconds, mostly without the GIL, and yields
its result so far; drop it to stop. `instruments` runs them to the end for the public interface.
"""

from physics.chaos.crossings import watch_blocks

# Beyond the stepper's and the mechanism's own.
KERNELS = (watch_blocks,)
