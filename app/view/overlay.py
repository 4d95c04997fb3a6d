"""What the window shows that is not part of the world, and so is not replayed."""

from dataclasses import dataclass, field
from typing import Any, Literal

import pygame

from app.scene.presets import Label
from app.view.readings import InstrumentSettings, Readings

# As the focus: whichever widget turns out to be the first.
FIRST = "first"


@dataclass
class Editor:
    """A field being typed in."""

    field: str
    text: str
    cursor: int
    all_selected: bool = True
    touched: bool = False
    complaint: str | None = None  # why the text was refused


@dataclass
class GalleryItem:
    """A preset in the gallery. Its picture arrives later."""

    label: Label
    picture: pygame.Surface | None = None


@dataclass
class Overlay:
    # Widgets, by their ids.
    hover: str | None = None
    focus: str | None = None
    tooltip: str | None = None
    editor: Editor | None = None
    scroll: dict[str, float] = field(default_factory=dict)
    tabs: dict[str, str] = field(default_factory=dict)

    drawn: dict[str, Any] = field(default_factory=dict)  # panels' last pictures, by title

    readings: Readings = field(default_factory=Readings)
    aim: InstrumentSettings = field(default_factory=InstrumentSettings)

    pointer: tuple[float, float] | None = None  # in design units
    on_show: frozenset[str] = frozenset()  # the titles of the last frame's panels

    lit_part: int | None = None
    dialog: Literal["help", "gallery"] | None = None
    panels_hidden: bool = False
    exhibits: list[GalleryItem] = field(default_factory=list)

    message: str | None = None
    alarming: bool = False  # whether the message tells of a failure
    waiting_for: str | None = None
    recorded: float | None = None  # seconds
    pace: float = 1.0  # simulated time over what was asked for
