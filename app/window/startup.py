"""From an empty window to a world, with the window alive all the while."""

from collections.abc import Callable
from concurrent.futures import wait
from time import monotonic

import pygame

from app.export import yuv
from app.jobs import in_thread
from app.scene.scene import Scene
from app.view import frame
from app.view.theme import Theme
from app.window.display import Display
from app.window.events import CLOSING
from app.window.keyboard import key_name
from app.window.replay_player import replay_from_start
from app.world.bindings import BY_KEY, Action
from app.world.take.replay import Replay
from app.world.take.take import Take
from app.world.world import World
from physics.forces.hand import Hand
from physics.forces.motors import Motors
from physics.integrate.blocks import step_blocks

KEPT_EVENTS = (pygame.KEYDOWN, pygame.KEYUP, pygame.DROPFILE)
CACHE_LOAD_SECONDS = 1.0  # seconds; what takes longer is being compiled
PHYSICS_KERNELS = (step_blocks, Motors.kernel, Hand.kernel)
DRAWING_KERNELS = (*frame.KERNELS, yuv.convert)  # compiling at the start of a recording would drop frames


def scene_of(source: Scene | Take) -> Scene:
    return source.scene if isinstance(source, Take) else source


class Preparation:
    """It runs on another thread, and `activity` says what it is doing."""

    def __init__(self) -> None:
        self.activity = "Compiling the physics for this computer. This happens only once"

    @property
    def progress(self) -> float:
        kernels = (*PHYSICS_KERNELS, *DRAWING_KERNELS)
        return sum(kernel.ready for kernel in kernels) / len(kernels)

    def run(self, load: Callable[[], Scene | Take], paused: bool) -> World | Replay:
        source = load()
        for kernel in (*scene_of(source).mechanism.kernels, *PHYSICS_KERNELS):
            kernel.prepare()
        self.activity = "Compiling the drawing for this computer. This happens only once"
        for kernel in DRAWING_KERNELS:
            kernel.prepare()
        if isinstance(source, Take):
            self.activity = "Winding on to where the take begins"
            return replay_from_start(source)
        self.activity = "Making the copies"
        world = World(source, paused)
        world.catch_up()
        return world


def prepare_world(
    display: Display, load: Callable[[], Scene | Take], theme: Theme, paused: bool
) -> World | Replay | None:
    """None if the user quits first. Keys wait their turn; clicks are dropped, as they had no aim."""
    preparation = Preparation()
    prepared = in_thread(lambda: preparation.run(load, paused))
    began = monotonic()
    kept: list[pygame.Event] = []
    while not prepared.done():
        events = pygame.event.get()
        if any(map(quits, events)):
            return None
        kept += [event for event in events if event.type in KEPT_EVENTS]
        detail = preparation.activity if monotonic() - began > CACHE_LOAD_SECONDS else "Starting"
        display.show_progress(theme, "Swinglab", detail, preparation.progress)
        wait([prepared], timeout=1 / 30)
    for event in kept:
        pygame.event.post(event)
    return prepared.result()


def quits(event: pygame.Event) -> bool:
    binding = BY_KEY.get(key_name(event)) if event.type == pygame.KEYDOWN else None
    return event.type in CLOSING or (binding is not None and binding.does is Action.QUIT)
