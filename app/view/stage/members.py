"""How an ensemble's members are shown: a few as solid bodies, or many as light."""

from app.view.palette import Palette, palette_named, shade
from app.view.theme import Colour, theme_named
from app.world.world import World

FEW = 8  # up to this many members are drawn as solid bodies, each with a trail
MOST_WINDOW_RODS = 2000  # each member has a rod for every part
MOST_WINDOW_TIPS = 1_500_000  # more would hold up the controls, so an even sample is drawn


def drawn_as_light(world: World) -> bool:
    return world.simulation.count > FEW


def rods_drawn(world: World) -> int:
    """How many members have their rods drawn in the window."""
    if drawn_as_light(world) and world.view.draw == "tips":
        return 0
    return min(world.simulation.count, MOST_WINDOW_RODS // len(world.mechanism.parts))


def member_palette(world: World) -> Palette:
    return palette_named(world.view.palette, theme_named(world.view.theme).ink)


def solid_tints(world: World) -> list[Colour | None]:
    """One for each member that is drawn solid. A lone one has none, and keeps the theme's colours."""
    count = world.simulation.count
    if not 1 < count <= FEW:
        return [None]
    return [shade(member_palette(world), 1 - member / (count - 1)) for member in range(count)]
