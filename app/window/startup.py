"""From an empty window to a world, with the window alive all the while."""

from collections.abc import Callable
from concurrent.futures import wait
from time import monotonic

import pygame

from app.scene.scene import Scene
from app.view import frame
from app.view.theme import Theme
from app.window.background import in_thread
from app.window.display import Display
from app.window.events import CLOSING
from app.window.keyboard import key_name
from app.window.replay_player import wound
from app.world.bindings import BY_KEY, Action
from app.world.take.replay import Replay
from app.world.take.take import Take
from app.world.world import World
from physics.forces.hand import Hand
from physics.forces.motors import Motors
from physics.integrate.stepper import step_blocks

KEPT = (pygame.KEYDOWN, pygame.KEYUP, pygame.DROPFILE)
FROM_CACHE = 1.0  # seconds; what takes longer is being compiled


def scene_of(source: Scene | Take) -> Scene:
    return source.scene if isinstance(source, Take) else source


def prepare_world(
    display: Display, load: Callable[[], Scene | Take], theme: Theme, paused: bool
) -> World | Replay | None:
    """None if the user quits first. Keys wait their turn; clicks are dropped, as they had no aim."""
    kernels = [step_blocks, Motors.kernel, Hand.kernel, *frame.KERNELS]
    doing = "Compiling the physics for this computer. This happens only once"

    def build() -> World | Replay:
        nonlocal doing
        source = load()
        for kernel in (*scene_of(source).mechanism.kernels, *kernels):
            kernel.prepare()
            if kernel is Hand.kernel:
                doing = doing.replace("physics", "drawing")
        if isinstance(source, Take):
            doing = "Winding on to where the take begins"
            return wound(source)
        doing, world = "Spawning the members", World(source, paused)
        world.catch_up()
        return world

    building, began, waiting = in_thread(build), monotonic(), list[pygame.Event]()
    while not building.done():
        events = pygame.event.get()
        waiting += [event for event in events if event.type in KEPT]
        if any(map(_quits, events)):
            return None
        done = sum(kernel.ready for kernel in kernels) / len(kernels)
        display.show_words(theme, "Swinglab", doing if monotonic() - began > FROM_CACHE else "Starting", done)
        wait([building], timeout=1 / 30)
    for event in waiting:
        pygame.event.post(event)
    return building.result()


def _quits(event: pygame.Event) -> bool:
    binding = BY_KEY.get(key_name(event)) if event.type == pygame.KEYDOWN else None
    return event.type in CLOSING or (binding is not None and binding.does is Action.QUIT)
