"""Drawing: a frame is a function of the world, under an overlay of things that are not replayed."""
