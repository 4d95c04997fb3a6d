"""From an empty window to a world, with the window alive all the while."""

from concurrent.futures import wait
from time import monotonic

import pygame

from app.scene.scene import Scene
from app.view import frame
from app.view.theme import theme_named
from app.window.background import in_thread
from app.window.display import Display
from app.window.events import CLOSING
from app.window.keyboard import key_name
from app.window.screening import wound
from app.world.bindings import BY_KEY, Action
from app.world.take.replay import Replay
from app.world.take.take import Take
from app.world.world import World
from physics.forces.hand import Hand
from physics.integrate.stepper import step_blocks

KEPT = (pygame.KEYDOWN, pygame.KEYUP, pygame.DROPFILE)
FROM_CACHE = 1.0  # seconds; what takes longer is being compiled


def prepare_world(display: Display, source: Scene | Take, paused: bool) -> World | Replay | None:
    """None if the user quits first. Keys wait their turn; clicks are dropped, as they had no aim."""
    scene = source.scene if isinstance(source, Take) else source
    kernels = [*scene.mechanism.kernels, step_blocks, Hand.kernel, *frame.KERNELS]

    def build() -> World | Replay:
        for kernel in kernels:
            kernel.prepare()
        if isinstance(source, Take):
            return wound(source)
        world = World(scene, paused)
        world.catch_up()
        return world

    building, began, waiting = in_thread(build), monotonic(), list[pygame.Event]()
    while not building.done():
        events = pygame.event.get()
        waiting += [event for event in events if event.type in KEPT]
        if any(map(_quits, events)):
            return None
        done, compiling = sum(kernel.ready for kernel in kernels), monotonic() - began > FROM_CACHE
        part = "physics" if not Hand.kernel.ready else "drawing"
        detail = (
            f"Compiling the {part} for this computer. This happens only once" if compiling else "Starting"
        )
        if done == len(kernels) and isinstance(source, Take):
            detail = "Winding on to where the take begins"
        display.show_words(theme_named(scene.view.theme), "Swinglab", detail, done / len(kernels))
        wait([building], timeout=1 / 30)
    for event in waiting:
        pygame.event.post(event)
    return building.result()


def _quits(event: pygame.Event) -> bool:
    binding = BY_KEY.get(key_name(event)) if event.type == pygame.KEYDOWN else None
    return event.type in CLOSING or (binding is not None and binding.does is Action.QUIT)
