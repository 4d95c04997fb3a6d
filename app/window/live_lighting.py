"""Choosing, for each frame, what draws the light and how many rods it draws."""

from math import inf

from app.view.light.gpu import Gpu
from app.view.stage.lighting import LIVE, Lighting
from app.view.stage.members import drawn_as_light
from app.window.messages import Messages
from app.window.thinning import Thinning
from app.world.world import World


class LiveLighting:
    """The processor draws until the GPU is open, so no frame waits for that."""

    def __init__(self, gpu: Gpu, messages: Messages) -> None:
        self.gpu = gpu
        self.thinning = Thinning()
        gpu.warn = lambda message: messages.announce(message[0].upper() + message[1:])

    def choose(self, world: World) -> Lighting:
        if not drawn_as_light(world):
            return LIVE
        self.gpu.start_opening()
        lighting = LIVE._replace(drawer=self.gpu.draw, most_rods=inf) if self.gpu.adapter else LIVE
        self.thinning.offer(lighting.rods_drawn(world) * len(world.mechanism.parts))
        return lighting._replace(halvings=self.thinning.halvings)
