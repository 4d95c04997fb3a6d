"""The Swinglab program. It has no public Python interface; that is `physics`."""
