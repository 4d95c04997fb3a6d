"""A run as figures: `replay` follows a sample of it, `tracing` keeps plain arrays, `drawing` plots them."""
