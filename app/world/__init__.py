"""Everything that replays: a performance is a scene plus commands, and the world is what they produce."""
