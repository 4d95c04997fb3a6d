"""From an empty window to a world, with the window alive all the while."""

from collections.abc import Callable
from concurrent.futures import wait
from time import monotonic

import pygame

from app.jobs import in_thread
from app.view.stage.members import FEW
from app.view.theme import Theme
from app.window.compiling import is_compiled, prepare_soonest, share_compiled
from app.window.display import TITLE, Display
from app.window.events import CLOSING
from app.window.kernels import COMPILING, FIRST_KERNELS, LATER_KERNELS
from app.window.keyboard import key_name
from app.window.replay_player import replay_from_start
from app.world.bindings import BY_KEY
from app.world.intents import Action
from app.world.source import Source, scene_of
from app.world.take.replay import Replay
from app.world.take.take import Take
from app.world.world import World
from physics.compiled.kernel import Kernel
from physics.custom.generated import is_cached
from physics.integrate.blocks import step_blocks
from swinglab_language import tr

KEPT_EVENTS = (pygame.KEYDOWN, pygame.KEYUP, pygame.DROPFILE)
CACHE_LOAD_SECONDS = 1.0  # seconds; what takes longer is being compiled
POLL_SECONDS = 1 / 15


class Preparation:
    """It runs on another thread, and `activity` says what it is doing."""

    def __init__(self) -> None:
        self.activity = tr(COMPILING)
        self._kernels: tuple[Kernel, ...] = ()

    @property
    def progress(self) -> float:
        return share_compiled(self._kernels)

    def run(self, load: Callable[[], Source], paused: bool, recording: bool) -> World | Replay:
        source = load()
        scene = scene_of(source)
        needs_all = (
            recording or isinstance(source, Take) or scene.ensemble.count > FEW or scene.view.persistence
        )
        self._kernels = (*scene.mechanism.kernels, *FIRST_KERNELS, *(LATER_KERNELS if needs_all else ()))
        prepare_soonest(self._kernels)
        # Loading is quick. And with no cache to write in, no other process can compile them later.
        if all(map(is_compiled, LATER_KERNELS)) or not is_cached(step_blocks):
            for kernel in LATER_KERNELS:
                kernel.prepare()
        if isinstance(source, Take):
            self.activity = tr("Computing the run up to where the take begins")
            return replay_from_start(source)
        self.activity = tr("Making the copies")
        world = World(source, paused)
        world.catch_up()
        return world


def prepare_world(
    display: Display, load: Callable[[], Source], theme: Theme, paused: bool, recording: bool = False
) -> World | Replay | None:
    """None if the user quits first. Keys wait their turn; clicks are dropped, as they had no aim."""
    preparation = Preparation()
    prepared = in_thread(lambda: preparation.run(load, paused, recording))
    began = monotonic()
    kept: list[pygame.Event] = []
    shown = None
    while not prepared.done():
        events = pygame.event.get()
        if any(map(quits, events)):
            return None
        kept += [event for event in events if event.type in KEPT_EVENTS]
        detail = preparation.activity if monotonic() - began > CACHE_LOAD_SECONDS else tr("Starting")
        status = detail, preparation.progress
        if events or status != shown:  # drawing takes time from the compiler
            display.show_progress(theme, TITLE, *status)
            shown = status
        wait([prepared], timeout=POLL_SECONDS)
    for event in kept:
        pygame.event.post(event)
    return prepared.result()


def quits(event: pygame.Event) -> bool:
    binding = BY_KEY.get(key_name(event)) if event.type == pygame.KEYDOWN else None
    return event.type in CLOSING or (binding is not None and binding.does is Action.QUIT)
