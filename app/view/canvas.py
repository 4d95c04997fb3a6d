"""The canvas: draws in design units at any pixel size."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import lru_cache
from typing import Literal, Self

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

from app.view import fonts
from app.view.raster import shapes
from app.view.rect import Rect
from app.view.theme import BLACK, BODY, WHITE, Colour, Theme, Transparent, mix
from physics.arrays import Array

KERNELS = (shapes.capsule, shapes.box, shapes.polyline, shapes.hairline, shapes.polygon)

HAIRLINE = 1.1  # pixels: a line up to this width is drawn by a faster kernel
CHECK = 16  # design units
TEXT_SHARES = (1.0, 0.92, 0.84)  # of its size, at which a text tries to fit

Point = Sequence[float] | Array
Align = Literal["left", "centre", "right"]

SHARE_LEFT_OF_ANCHOR = {"left": 0, "centre": 0.5, "right": 1}


class Canvas:
    """`unit` is the pixels per design unit.

    `pixels` is the picture as rows of blue, green, red and alpha, premultiplied. `packed_pixels` is the same
    memory, with one integer for each pixel.
    """

    def __init__(self, size: tuple[int, int], unit: float = 1.0) -> None:
        self.size = size
        self.unit = unit
        self._opacity = 1.0
        width, height = size
        self.pixels = np.zeros((height, width, 4), np.uint8)
        self.packed_pixels = self.pixels.view(np.uint32).reshape(height, width)
        self.surface = pygame.image.frombuffer(self.pixels.data, size, "BGRA")
        self.surface.set_alpha(None)  # so that it is copied to the screen, not blended
        # Blitting onto a surface like that would leave the source's own alpha in the pixels.
        self._target = pygame.image.frombuffer(self.pixels.data, size, "BGRA")
        self._mask = np.zeros((height, width), np.uint8)
        self._clip: shapes.Bounds = (0, 0, width, height)

    def in_units_of(self, unit: float) -> Self:
        """The same picture, measured differently."""
        other = copy(self)
        other.unit = unit
        return other

    def faded(self, opacity: float) -> Self:
        """The same picture, on which shapes are drawn more faintly."""
        other = copy(self)
        other._opacity = self._opacity * opacity
        return other

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, *self.size).scaled(1 / self.unit)

    @property
    def visible(self) -> Rect:
        left, top, right, bottom = self._clip
        return Rect(left, top, right - left, bottom - top).scaled(1 / self.unit)

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        before = self._clip
        inner = rect.intersection(self.visible).scaled(self.unit)
        width, height = self.size
        left, right = min(round(inner.x), width), min(round(inner.right), width)
        top, bottom = min(round(inner.y), height), min(round(inner.bottom), height)
        self._clip = left, top, right, bottom
        try:
            yield
        finally:
            self._clip = before

    def pixels_in(self, rect: Rect) -> NDArray[np.uint32]:
        """The visible pixels of a rectangle, to read or to write."""
        inner = rect.intersection(self.visible).scaled(self.unit)
        return self.packed_pixels[round(inner.y) : round(inner.bottom), round(inner.x) : round(inner.right)]

    def clear(self, colour: Colour) -> None:
        self.packed_pixels.fill(packed_colour(colour))

    def lay_over_checks(self, theme: Theme) -> None:
        """Make the picture opaque, with the pattern that stands for transparency behind it."""
        colours = WHITE if theme.ink else BLACK, mix(theme.background, theme.card, 0.6)
        checks = _checks(self.size, round(CHECK * self.unit), *colours).copy()
        checks.blit(self._target, special_flags=pygame.BLEND_PREMULTIPLIED)
        self.packed_pixels[:] = pygame.surfarray.pixels2d(checks).T

    def capsule(
        self, a: Point, b: Point, radii: tuple[float, float], colour: Colour,
        opacity: float = 1.0, stroke: float = 0.0, soft: float = 0.0,
    ) -> None:  # fmt: skip
        """Filled, or outlined with a `stroke`, or fading out across `soft` units about its edge."""
        unit = self.unit
        start = a[0] * unit, a[1] * unit, radii[0] * unit
        end = b[0] * unit, b[1] * unit, radii[1] * unit
        paint = self._paint(colour, opacity)
        fade = max(1.0, soft * unit)
        shapes.capsule(self.packed_pixels, self._clip, start, end, paint, stroke * unit, fade)

    def line(self, a: Point, b: Point, width: float, colour: Colour, opacity: float = 1.0) -> None:
        thin = min(1.0, width * self.unit)  # under a pixel, a line fades instead of narrowing
        radius = width / thin / 2
        self.capsule(a, b, (radius, radius), colour, opacity * thin)

    def disc(
        self,
        at: Point,
        radius: float,
        colour: Colour,
        opacity: float = 1.0,
        stroke: float = 0.0,
        soft: float = 0.0,
    ) -> None:
        self.capsule(at, at, (radius, radius), colour, opacity, stroke, soft)

    def box(
        self, rect: Rect, colour: Colour, radius: float = 0, opacity: float = 1.0, stroke: float = 0
    ) -> None:
        """Snapped to whole pixels, so that its edges are crisp."""
        unit = self.unit
        x, y = round(rect.x * unit), round(rect.y * unit)
        width = max(1, round(rect.right * unit) - x)
        height = max(1, round(rect.bottom * unit) - y)
        corner = min(radius * unit, width / 2, height / 2)
        edge = max(1, round(stroke * unit)) if stroke else 0
        area = float(x), float(y), float(width), float(height)
        shapes.box(
            self.packed_pixels, self._clip, area, float(corner), self._paint(colour, opacity), float(edge)
        )

    def polyline(
        self, x: ArrayLike, y: ArrayLike, width: ArrayLike, colour: ArrayLike, opacity: ArrayLike = 1.0
    ) -> None:
        """NaN leaves a gap. Width, colour and opacity may be given for each point."""
        knots = np.empty((np.size(x), 3))
        knots[:, 0] = x
        knots[:, 1] = y
        knots[:, 2] = np.multiply(width, 0.5)
        knots *= self.unit
        paint_varies = np.ndim(colour) > 1 or np.ndim(opacity) > 0
        paints = np.empty((len(knots) if paint_varies else 1, 5))
        paints[:, :3] = colour
        paints[:, 3] = 255
        if isinstance(colour, Transparent):
            paints[:, :4] = 0
        paints[:, 4] = np.multiply(opacity, self._opacity)
        if len(paints) == 1 and np.ndim(width) == 0 and np.multiply(width, self.unit) <= HAIRLINE:
            shapes.hairline(self.packed_pixels, self._clip, knots, tuple(paints[0].tolist()))
        else:
            shapes.polyline(self.packed_pixels, self._mask, self._clip, knots, paints)

    def polygon(self, corners: ArrayLike, colour: Colour, opacity: float = 1.0) -> None:
        """Convex, with its corners clockwise."""
        in_pixels = np.array(corners, float) * self.unit
        shapes.polygon(self.packed_pixels, self._clip, in_pixels, self._paint(colour, opacity))

    def arrow(self, tail: Point, head: Point, width: float, colour: Colour) -> None:
        along = np.subtract(head, tail)
        length = float(np.hypot(*along))
        if length > width:
            base_to_head = along / length * min(4.5 * width, length)
            base = head - base_to_head
            across = 0.42 * np.array([-base_to_head[1], base_to_head[0]])
            self.line(tail, base.tolist(), width, colour)
            self.polygon(np.array([head, base + across, base - across]), colour)

    def picture(self, surface: pygame.Surface, x: float, y: float) -> None:
        """A picture that never changes, and is already at the canvas's resolution, by its top left corner."""
        left, top, right, bottom = self._clip
        self._target.set_clip((left, top, right - left, bottom - top))
        corner = round(x * self.unit), round(y * self.unit)
        self._target.blit(_premultiplied(surface), corner, special_flags=pygame.BLEND_PREMULTIPLIED)

    def paste(self, packed_pixels: NDArray[np.uint32], rect: Rect) -> None:
        """Pixels as `packed_pixels` holds them, by the rectangle's top left corner."""
        left, top, right, bottom = self._clip
        x, y = round(rect.x * self.unit), round(rect.y * self.unit)
        visible = packed_pixels[max(0, top - y) : max(0, bottom - y), max(0, left - x) : max(0, right - x)]
        height, width = visible.shape
        self.packed_pixels[max(y, top) :, max(x, left) :][:height, :width] = visible

    def text(
        self, text: str, x: float, y: float, colour: Colour, size: float = BODY,
        align: Align = "left", bold: bool = False, fit: float | None = None,
    ) -> float:  # fmt: skip
        """One line, centred on y, which is made to `fit` a width. Returns its width."""
        if fit is not None:
            text, size = self._fitted(text, size, bold, fit)
        if not text:
            return 0.0
        surface, middle = fonts.rendered(text, round(size * self.unit), colour, bold)
        width = surface.get_width() / self.unit
        self.picture(surface, x - width * SHARE_LEFT_OF_ANCHOR[align], y - middle / self.unit)
        return width

    def text_width(self, text: str, size: float = BODY, bold: bool = False) -> float:
        return fonts.measured(text, round(size * self.unit), bold) / self.unit

    def wrap(
        self, text: str, width: float, size: float = BODY, bold: bool = False, by_words: bool = True
    ) -> tuple[str, ...]:
        return fonts.wrapped(text, int(width * self.unit), round(size * self.unit), bold, by_words)

    def _fitted(self, text: str, size: float, bold: bool, width: float) -> tuple[str, float]:
        """A little smaller if that is enough, and otherwise cut with an ellipsis."""
        for share in TEXT_SHARES:
            if self.text_width(text, share * size, bold) <= width:
                return text, share * size
        return self.wrap(text, width - size, size, bold, by_words=False)[0] + "…", size

    def _paint(self, colour: Colour, opacity: float) -> shapes.Paint:
        red, green, blue, alpha = with_alpha(colour)
        return float(red), float(green), float(blue), float(alpha), float(opacity) * self._opacity


@lru_cache(maxsize=512)
def _premultiplied(surface: pygame.Surface) -> pygame.Surface:
    return surface.premul_alpha()


@lru_cache(maxsize=1)
def _checks(size: tuple[int, int], side: int, even: Colour, odd: Colour) -> pygame.Surface:
    width, height = size
    is_odd = (np.arange(height)[:, None] // side + np.arange(width) // side) % 2
    pixels = np.where(is_odd, packed_colour(odd), packed_colour(even)).astype(np.uint32)
    return pygame.image.frombytes(pixels.tobytes(), size, "BGRA")


def with_alpha(colour: Colour) -> tuple[int, int, int, int]:
    """Premultiplied."""
    return (0, 0, 0, 0) if isinstance(colour, Transparent) else (*colour, 255)


def packed_colour(colour: Colour) -> int:
    red, green, blue, alpha = with_alpha(colour)
    return alpha << 24 | red << 16 | green << 8 | blue
