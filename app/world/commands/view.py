"""The commands that move the camera and the pointer."""

from dataclasses import dataclass, replace

from app.world.commands.bounds import within_bounds
from app.world.commands.settings import Set
from app.world.world import Command, World

MIN_ZOOM = 0.05
MAX_ZOOM = 1e9


@dataclass(frozen=True)
class Zoom(Command):
    """Magnify, keeping the point (x, y) where it is on screen."""

    factor: float
    x: float
    y: float

    def apply(self, world: World) -> None:
        view = world.view
        zoom = min(max(view.zoom * self.factor, MIN_ZOOM), MAX_ZOOM)
        centre_x, centre_y = view.centre
        x = self.x + (centre_x - self.x) * view.zoom / zoom
        y = self.y + (centre_y - self.y) * view.zoom / zoom
        world.view = replace(view, zoom=zoom, centre=within_bounds(world, x, y))


@dataclass(frozen=True)
class Pan(Command):
    """Move the camera's centre to here."""

    x: float
    y: float

    def apply(self, world: World) -> None:
        world.view = replace(world.view, centre=within_bounds(world, self.x, self.y))


@dataclass(frozen=True)
class ResetCamera(Command):
    def apply(self, world: World) -> None:
        world.view = replace(world.view, zoom=1.0, centre=(0.0, 0.0))


@dataclass(frozen=True)
class PointAt(Command):
    """Where the pointer is on the stage, for a replay to show. None is elsewhere."""

    at: tuple[float, float] | None

    def apply(self, world: World) -> None:
        world.pointer = None if self.at is None else within_bounds(world, *self.at)


def changes_only_the_view(command: object) -> bool:
    """Other commands are in metres, so the view cannot change what they do."""
    if isinstance(command, Set):
        return command.key.startswith("view.")
    return isinstance(command, Zoom | Pan | ResetCamera | PointAt)
