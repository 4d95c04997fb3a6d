"""Rows of widgets, one under another."""

from collections.abc import Callable, Mapping, Sequence
from math import degrees, pi, radians

from app.view.numbers import short, subscripted
from app.view.rect import Rect
from app.view.theme import BODY, SMALL
from app.view.widgets.button import choices, key_button
from app.view.widgets.field import Field
from app.view.widgets.plot import round_step
from app.view.widgets.slider import Scale, Slider
from app.view.widgets.ui import Ui
from app.world.bindings import Intent
from app.world.commands import Set

ROW, GAP = 22.0, 4.0
LABEL, FIELD, UNIT = 50.0, 66.0, 40.0

ANGLES = Scale(-180, 180, notches=360)


class Form:
    def __init__(self, ui: Ui, rect: Rect) -> None:
        self.ui, self.rect, self.height = ui, rect, 0.0

    def row(self, height: float = ROW) -> Rect:
        self.height += height + GAP
        return Rect(self.rect.x, self.rect.y + self.height - height - GAP, self.rect.width, height)

    def heading(self, text: str) -> None:
        row = self.row(24 if self.height else 16)
        self.ui.canvas.text(text.upper(), row.x, row.bottom - 7, self.ui.theme.muted, SMALL - 1, bold=True)

    def labelled(self, label: str) -> Rect:
        """What is left of a new row."""
        name, rest = self.row().cut_left(LABEL)
        self.ui.canvas.text(label, name.x, name.centre[1], self.ui.theme.text, BODY - 1, fit=LABEL)
        return rest

    def quantity(
        self, key: str, label: str, value: float, unit: str, scale: Scale, tip: str,
        text: str | None = None, following: bool = False, change: Callable[[object], Intent] | None = None,
    ) -> None:  # fmt: skip
        """A slider and a typed field for one key of the scene. An emptied field gives the default."""
        change = change or (lambda given: Set(key, given))
        unit_cell, rest = self.labelled(subscripted(label)).cut_right(UNIT, 4)
        field, track = rest.cut_right(FIELD, 2)
        self.ui.add(Slider(f"{key}:slider", track, value, scale, change, tip=tip))
        shown = short(value) if text is None else text
        self.ui.add(Field(key, field, shown, lambda typed: change(typed.strip() or None), following, tip=tip))
        self.ui.canvas.text(unit, unit_cell.x, unit_cell.centre[1], self.ui.theme.muted, SMALL, fit=UNIT + 8)

    def angle(self, key: str, label: str, value: float, tip: str) -> None:
        """Shown in degrees; typed as in a scene file."""
        _, rest = self.labelled(subscripted(label)).cut_right(UNIT, 4)
        field, track = rest.cut_right(FIELD, 2)
        wrapped = round(degrees(value if abs(value) <= pi else (value + pi) % (2 * pi) - pi), 9)
        self.ui.add(
            Slider(f"{key}:slider", track, wrapped, ANGLES, lambda to: Set(key, radians(to)), tip=tip)
        )
        hint, text = f"{tip}. Type 90deg or pi/2", short(round(degrees(value), 3)) + "°"
        self.ui.add(
            Field(key, field, text, lambda typed: Set(key, typed.strip() or None), angle=True, tip=hint)
        )

    def pose(self, stem: str, values: Sequence[float], adjective: str) -> None:
        """A row for each coordinate, whose keys are the stem and its number."""
        mechanism = self.ui.world.mechanism
        lengths = Scale(-round_step(mechanism.reach), round_step(mechanism.reach), notches=200)
        for k, (each, value) in enumerate(zip(mechanism.coordinates, values, strict=True), start=1):
            if each.is_angle:
                self.angle(f"{stem}{k}", each.name, value, f"{adjective} {each.label}")
            else:
                self.quantity(f"{stem}{k}", each.name, value, each.unit, lengths, f"{adjective} {each.label}")

    def choice(self, key: str, label: str, options: Mapping[str, str], chosen: str, tip: str) -> None:
        row = self.labelled(label) if label else self.row()
        choices(self.ui, key, row, options, chosen.__eq__, lambda option: Set(key, option), tip)

    def keys(self, *buttons: tuple[str, str, bool]) -> None:
        """A button for each key, label and whether it is on."""
        for (key, label, on), cell in zip(buttons, self.row().columns(len(buttons), 4), strict=True):
            key_button(self.ui, cell, key, label, on)
