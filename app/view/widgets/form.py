"""Rows of widgets, one under another."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import degrees, inf, pi, radians
from typing import NamedTuple

from app.scene.text.quantities import in_degrees_if_bare
from app.scene.text.writing import short
from app.view.numbers import round_step, subscripted
from app.view.rect import Rect
from app.view.theme import BODY, SMALL, Colour
from app.view.widgets.button import choices, key_button
from app.view.widgets.field import Field
from app.view.widgets.label import draw_label_in
from app.view.widgets.slider import Scale, Slider, steady_scale
from app.view.widgets.ui import Ui
from app.world.commands import Set
from app.world.intents import Intent
from physics.mechanisms.description import Coordinate
from swinglab_language import sentences, tr

ROW_HEIGHT = 22.0
GAP = 4.0
LINE_SPACING = 1.35
LABEL_WIDTH = 94.0
FIELD_WIDTH = 68.0
UNIT_WIDTH = 34.0
ANGLES = Scale(-180, 180, notches=360)


class KeyLabel(NamedTuple):
    key: str
    label: str
    on: bool = False


class Named(NamedTuple):
    """The label of a quantity that has a symbol."""

    words: str
    symbol: str


class QuantityRow(NamedTuple):
    slider: Rect
    field: Rect
    unit: Rect


def coordinate_label(coordinate: Coordinate, k: int) -> str | Named:
    """One that the user has named keeps just that name."""
    if coordinate.label == coordinate.name:
        return coordinate.name
    words = tr("Angle {k}", k=k) if coordinate.is_angle else tr("Position {k}", k=k)
    return Named(words, coordinate.name)


class Form:
    def __init__(self, ui: Ui, rect: Rect, room: float = inf) -> None:
        self.ui = ui
        self.rect = rect
        self.room = room  # the height that shows without scrolling
        self.height = 0.0

    def row(self, height: float = ROW_HEIGHT) -> Rect:
        top = self.rect.y + self.height
        self.height += height + GAP
        return Rect(self.rect.x, top, self.rect.width, height)

    def heading(self, text: str) -> None:
        row = self.row(24 if self.height else 16)
        self.ui.canvas.text(text.upper(), row.x, row.bottom - 7, self.ui.theme.muted, SMALL - 1, bold=True)

    def paragraph(self, text: str, colour: Colour, size: float = BODY - 1, bold: bool = False) -> None:
        canvas = self.ui.canvas
        lines = canvas.wrap(text, self.rect.width, size, bold)
        line_height = LINE_SPACING * size
        row = self.row(line_height * len(lines))
        for k, line in enumerate(lines):
            canvas.text(line, row.x, row.y + line_height * (k + 0.5), colour, size, bold=bold)

    def labelled(self, label: str | Named) -> Rect:
        """What is left of a new row."""
        canvas = self.ui.canvas
        cell, rest = self.row().cut_left(LABEL_WIDTH)
        y = cell.centre[1]
        words, symbol = label if isinstance(label, Named) else (subscripted(label), "")
        symbol_width = canvas.text(subscripted(symbol), cell.right, y, self.ui.theme.muted, BODY - 1, "right")
        draw_label_in(self.ui, cell._replace(width=LABEL_WIDTH - symbol_width - 2), words)
        return rest

    def quantity(
        self,
        key: str,
        label: str | Named,
        value: float,
        unit: str,
        scale: Scale,
        tip: str,
        text: str | None = None,
        is_default: bool = False,
        change: Callable[[object], Intent] | None = None,
    ) -> None:
        """A slider and a typed field for one key of the scene. An emptied field gives the default."""
        ui = self.ui
        row = self._quantity_row(label)
        change = change or partial(Set, key)
        shown = short(value) if text is None else text
        slider = f"{key}:slider"
        ui.add(
            Slider(slider, row.slider, value, steady_scale(ui, slider, scale.suiting(value)), change, tip=tip)
        )
        is_long = ";" in shown and not unit  # a list takes the room of a unit too
        field = row.field._replace(width=row.unit.right - row.field.x) if is_long else row.field
        ui.add(Field(key, field, shown, lambda typed: change(typed.strip() or None), is_default, tip=tip))
        ui.canvas.text(unit, row.unit.x, row.unit.centre[1], ui.theme.muted, SMALL, fit=UNIT_WIDTH + 10)

    def angle(self, key: str, label: str | Named, value: float, tip: str) -> None:
        """Shown in degrees, so a bare number is typed in degrees too. The command spells out its unit."""
        ui = self.ui
        row = self._quantity_row(label)
        wrapped = value if abs(value) <= pi else (value + pi) % (2 * pi) - pi
        position = round(degrees(wrapped), 9)
        ui.add(
            Slider(f"{key}:slider", row.slider, position, ANGLES, lambda to: Set(key, radians(to)), tip=tip)
        )
        text = short(round(degrees(value), 3)) + "°"
        tip = sentences(tip, tr("Type 90 for degrees, or pi/2 or 1.5rad"))
        ui.add(
            Field(
                key,
                row.field,
                text,
                lambda typed: Set(key, in_degrees_if_bare(typed.strip()) or None),
                tip=tip,
            )
        )

    def pose(self, stem: str, values: Sequence[float], tip_for: Callable[[str], str]) -> None:
        """A row for each coordinate, whose keys are the stem and its number. `tip_for` gets its label."""
        mechanism = self.ui.world.mechanism
        longest = round_step(mechanism.reach)
        lengths = Scale(-longest, longest, notches=200)
        for k, (coordinate, value) in enumerate(zip(mechanism.coordinates, values, strict=True), start=1):
            tip = tip_for(tr(coordinate.label))
            label = coordinate_label(coordinate, k)
            if coordinate.is_angle:
                self.angle(f"{stem}{k}", label, value, tip)
            else:
                self.quantity(f"{stem}{k}", label, value, coordinate.unit, lengths, tip)

    def choice(self, key: str, label: str, options: Mapping[str, str], chosen: str, tip: str) -> None:
        row = self.labelled(label) if label else self.row()
        choices(self.ui, key, row, options, [chosen], partial(Set, key), tip)

    def keys(self, *buttons: KeyLabel) -> None:
        for button, cell in zip(buttons, self.row().columns(len(buttons), 4), strict=True):
            key_button(self.ui, cell, button.key, button.label, button.on)

    def _quantity_row(self, label: str | Named) -> QuantityRow:
        unit, rest = self.labelled(label).cut_right(UNIT_WIDTH, 4)
        field, slider = rest.cut_right(FIELD_WIDTH, 2)
        return QuantityRow(slider, field, unit)
