"""What a key or a widget can ask for: a command, or something that the window does and no take holds."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from app.world.world import Command


class Action(Enum):
    """What is asked of the window rather than of the world, and so is not replayed."""

    NEXT_MECHANISM = auto()
    NEXT_SCENE = auto()
    PREVIOUS_SCENE = auto()
    RELOAD = auto()
    GALLERY = auto()
    CHOOSE_FILE = auto()
    SKIP_TO_BURST = auto()
    RECORD = auto()
    SCREENSHOT = auto()
    SAVE = auto()
    EXPORT = auto()
    EXPORT_IN_DEGREES = auto()
    FIT = auto()
    STOP_FIT = auto()
    SAVE_REPORT = auto()
    REMOVE_DATA = auto()
    HELP = auto()
    FOCUS = auto()
    HIDE_PANELS = auto()
    FULL_SCREEN = auto()
    QUIT = auto()


@dataclass(frozen=True)
class Say:
    """A message for the user."""

    text: str


@dataclass(frozen=True)
class ChooseLanguage:
    code: str


@dataclass(frozen=True)
class OpenNamed:
    """A preset, a scene file, a take, a measurement, or a lesson's folder."""

    name: str


@dataclass(frozen=True)
class OpenSlide:
    position: int  # in the lesson, from 0


@dataclass(frozen=True)
class PredictFrom:
    """Start the simulation again from a moment of the measurement."""

    t: float | None  # None is the present


Intent: TypeAlias = Command | Action | Say | ChooseLanguage | OpenNamed | OpenSlide | PredictFrom | None
