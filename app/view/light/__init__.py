"""Drawing light, on the processor or on a GPU. It knows dots and lines, and nothing of mechanisms."""
