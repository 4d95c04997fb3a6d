"""Choosing, for each frame, what draws the light and how many rods it draws."""

from math import inf

from app.view.light.gpu import Gpu
from app.view.stage.lighting import LIVE, MOST_LIVE_STREAKS, Lighting
from app.view.stage.members import drawn_as_light
from app.view.stage.persistence import Persistence
from app.window.clock import FRAME, deadline
from app.window.messages import Messages
from app.window.thinning import Thinning
from app.world.world import World


class LiveLighting:
    """The processor draws until the GPU is open, so no frame waits for that."""

    def __init__(self, gpu: Gpu, messages: Messages) -> None:
        self.gpu = gpu
        self.thinning = Thinning()
        self._plain = LIVE._replace(persistence=Persistence(MOST_LIVE_STREAKS, lambda: deadline(FRAME / 2)))
        gpu.warn = lambda message: messages.announce(message[0].upper() + message[1:])

    def choose(self, world: World) -> Lighting:
        if not drawn_as_light(world):
            return self._plain
        self.gpu.start_opening()
        # A tip costs as much to place as the mechanism has coordinates, and the limit is for two.
        lighting = self._plain._replace(most_tips=LIVE.most_tips / max(1, world.mechanism.size / 2))
        if self.gpu.adapter:
            lighting = lighting._replace(drawer=self.gpu.draw, most_rods=inf)
        self.thinning.offer(lighting.rods_drawn(world) * len(world.mechanism.parts))
        return lighting._replace(halvings=self.thinning.halvings)
