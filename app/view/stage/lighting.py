"""What draws an ensemble's light, and how many of its members are drawn."""

from math import ceil, floor, inf
from typing import NamedTuple

from app.view.light.light import LightDrawer
from app.view.light.processor import draw_on_processor
from app.view.stage.grid import cell_members, in_grid
from app.view.stage.members import drawn_as_light
from app.view.stage.persistence import Persistence
from app.world.world import World

MOST_LIVE_RODS = 2000  # on the processor. Each member has a rod for every part.
MOST_LIVE_STREAKS = 1000
MOST_LIVE_TIPS = 1_500_000  # more would hold up the controls


class RodSample(NamedTuple):
    """The members whose rods are drawn: every `stride`th of an even sample of `full`."""

    full: int
    stride: int
    faded: float  # how far every other one of those has faded, from 0 to 1

    @property
    def members(self) -> int:
        return ceil(self.full / self.stride)


class Lighting(NamedTuple):
    """Past each limit, an even sample of the members is drawn."""

    drawer: LightDrawer = draw_on_processor
    most_tips: float = inf
    most_rods: float = inf
    halvings: float = 0.0  # of the rods. Between whole numbers, every other rod is fading.
    persistence: Persistence | None = None  # keeps the lingering light from one picture for the next

    def tip_stride(self, count: int) -> int:
        return max(1, ceil(count / self.most_tips))

    def rod_sample(self, count: int, parts: int) -> RodSample:
        """Of the `count` members whose tips are drawn."""
        full = int(min(count, self.most_rods / parts))
        faded = 1 - (1 - self.halvings % 1) ** 2  # which looks even, as the tone map takes a square root
        return RodSample(full, 2 ** floor(self.halvings), faded)

    def rods_drawn(self, world: World) -> int:
        """How many members have their rods drawn."""
        if drawn_as_light(world) and world.view.draw == "tips":
            return 0
        if in_grid(world):
            return len(cell_members(world))
        count = world.simulation.count
        return self.rod_sample(ceil(count / self.tip_stride(count)), len(world.mechanism.parts)).members


LIVE = Lighting(most_tips=MOST_LIVE_TIPS, most_rods=MOST_LIVE_RODS)
