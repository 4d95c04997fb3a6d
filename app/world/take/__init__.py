"""Takes: a performance logged as its scene, its commands and checkpoints of the lead, and replayed."""
