"""The window's parts, driven by made-up events, a frame at a time."""

import time

import pygame

from app.scene.controller_file import controlled
from app.scene.storage import load_scene
from app.window.clock import Clock
from app.window.display import Display
from app.window.keyboard import NAMED
from app.window.loop import Loop
from app.window.session import Session
from app.world.world import World

KEYS = {name: key for key, name in NAMED.items()}
MODIFIERS = {"Ctrl": pygame.KMOD_LCTRL, "Shift": pygame.KMOD_LSHIFT}


class ManualClock(Clock):
    """Each frame runs the ticks that the test asks for."""

    def __init__(self, session):
        super().__init__()
        self.ticks = 0
        self._session = session

    @property
    def frame_time(self):
        return self._session.world.tick / 240

    def ticks_to_run(self, held_up):
        return 0 if self._session.queue.stepping else self.ticks

    def note_stopped(self, ticks):
        pass


def no_limit():
    return lambda: False


class Desk:
    def __init__(
        self,
        scene="classic",
        *overrides,
        paused=False,
        size=(1280, 720),
        work_limit=no_limit,
        controller=None,
    ):
        world = World(controlled(load_scene(scene, overrides), controller and controller.name), paused)
        self.echoed = []
        self.session = Session(world, Display(size), self.echoed.append, controller=controller)
        self.state = self.session.ui_state
        self.loop = Loop(self.session, work_limit)
        self.loop.clock = ManualClock(self.session)
        self.run(0)

    @property
    def world(self):
        return self.session.world

    @property
    def frame(self):
        return self.loop.frame

    @property
    def message(self):
        return self.session.messages.current.text

    @property
    def alarmed(self):
        message = self.session.messages.current
        return message is not None and message.alarming

    def run(self, ticks=4):
        self.loop.handle([])
        self.loop.clock.ticks = ticks
        self.loop.advance()
        self.session.catch_up(60)
        self.loop.draw()
        self.loop.scheduler.give_time(0.02)

    def run_until(self, done):
        deadline = time.monotonic() + 120
        while not done():
            assert time.monotonic() < deadline
            time.sleep(0.02)
            self.run(0)

    def settle(self):
        """Until the instruments have nothing left to do, and the frame shows what they found."""
        for _ in range(2):  # a waiting one may not yet have seen the present
            self.run(0)
            time.sleep(0.01)
            self.run_until(lambda: self.loop.scheduler.idle)
        self.run(0)
        self.run(0)
        return self.frame.ui.readings

    def send(self, kind, **fields):
        self.loop.handle([pygame.Event(kind, fields)])
        self.run(0)

    def key(self, *chords):
        for chord in chords:
            *held, name = chord.split("+")
            key = KEYS.get(name) or ord(name.lower())
            scancode = pygame.KSCAN_1 + "1234567890".index(name) if name.isdigit() else 0
            self.send(pygame.KEYDOWN, key=key, scancode=scancode, mod=sum(MODIFIERS[each] for each in held))
            self.loop.handle([pygame.Event(pygame.KEYUP, key=key)])

    def type(self, text):
        self.send(pygame.TEXTINPUT, text=text)

    def drag(self, *path, button=1, ticks=0):
        self.send(pygame.MOUSEBUTTONDOWN, pos=path[0], button=button)
        for position in path[1:]:
            self.send(pygame.MOUSEMOTION, pos=position)
            self.run(ticks)
        self.send(pygame.MOUSEBUTTONUP, pos=path[-1], button=button)

    def where(self, widget, across=0.5):
        rect = self.frame.ui.find(widget).rect.scaled(self.frame.ui.canvas.unit)
        return rect.x + across * rect.width, rect.centre[1]

    def click(self, widget, across=0.5):
        self.drag(self.where(widget, across))

    def fill(self, widget, text):
        self.click(widget)
        self.type(text)
        self.key("Enter")

    @property
    def tip(self):
        x, y = self.world.mechanism.points(self.world.lead, self.world.time)[-1, :, 0]
        return tuple(map(float, self.frame.camera.pixels(x, y)))

    def close(self):
        if self.session.controller:
            self.session.controller.stop()
        self.session.planner.stop()
        self.session.stop_measuring()
        self.session.outputs.stop_video()
        self.session.jobs.finish()
        self.session.display.close()
