"""Further runs beside the scene's own. They follow it, and nothing in it depends on them."""
