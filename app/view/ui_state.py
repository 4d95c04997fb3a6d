"""What the user has done to the interface. It is not part of the world, so it is not replayed."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from app.view.measurement_status import MeasurementStatus
from app.view.stage.lighting import LIVE, Lighting
from physics.arrays import Array

T = TypeVar("T")

# As the focus: whichever widget turns out to be the first.
FIRST = "first"


@dataclass
class Editor:
    """A field being typed in."""

    field: str
    text: str
    cursor: int
    all_selected: bool = True
    composing: str = ""  # typed with an input method, and not yet confirmed
    touched: bool = False
    refusal: str | None = None  # why the text was not taken


@dataclass
class UiState:
    # Widgets, by their ids.
    hover: str | None = None
    focus: str | None = None
    tooltip: str | None = None
    editor: Editor | None = None
    scroll: dict[str, float] = field(default_factory=dict)
    tabs: dict[str, str] = field(default_factory=dict)  # the open tab of each group

    pointer: tuple[float, float] | None = None  # in design units
    lit_part: int | None = None  # the part of the mechanism that is under the pointer
    dialog: Literal["help", "gallery"] | None = None
    panels_hidden: bool = False
    lighting: Lighting = LIVE
    draft_plan: Array | None = None  # the poses of a swing-up that is still being planned
    measurement: MeasurementStatus | None = None  # a film has none
    details: bool = False  # whether the solver's step and error are shown even when all is well
    _own: dict[type, Any] = field(default_factory=dict)

    def own(self, kind: type[T]) -> T:
        """State that one panel keeps for itself, such as a map's zoom. It starts as `kind()`."""
        if kind not in self._own:
            self._own[kind] = kind()
        state: T = self._own[kind]
        return state
