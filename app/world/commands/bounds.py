"""How far from the origin a command may point."""

from math import hypot

from app.world.world import World

MAX_DISTANCE = 1000.0  # reaches from the origin, for the camera and the hand


def within_bounds(world: World, x: float, y: float) -> tuple[float, float]:
    excess = max(1.0, hypot(x, y) / (MAX_DISTANCE * world.mechanism.reach))
    return x / excess, y / excess
