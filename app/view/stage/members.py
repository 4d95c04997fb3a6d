"""How an ensemble's members are shown: a few as solid bodies, or many as light."""

from app.view.palette import Palette, palette_named, shade
from app.view.theme import Colour, theme_of
from app.world.world import World

FEW = 8  # up to this many members are drawn as solid bodies, each with a trail


def drawn_as_light(world: World) -> bool:
    return world.simulation.count > FEW


def member_palette(world: World) -> Palette:
    return palette_named(world.view.palette, theme_of(world.view).ink)


def solid_tints(world: World) -> list[Colour | None]:
    """One for each member that is drawn solid. A lone one has none, and keeps the theme's colours."""
    count = world.simulation.count
    if not 1 < count <= FEW:
        return [None]
    return [shade(member_palette(world), 1 - member / (count - 1)) for member in range(count)]
