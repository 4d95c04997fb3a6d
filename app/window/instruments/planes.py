"""Instruments that fill a plane with starts of their own: the section, the maps and the animated map."""

from collections.abc import Generator
from dataclasses import replace
from functools import lru_cache
from math import inf, sqrt
from time import perf_counter

import numpy as np
import pygame

from app.export.maps.tiles import QUANTITIES
from app.instruments.scheduler import RESTING, Work
from app.run.build import dynamics_of
from app.scene.scene import Scene
from app.view.maps import colour_scale, divergence_colours, flip_colours, packed, with_boundary
from app.view.readings import AnglePicture, MapPicture, Orbits
from app.view.stage.angle_map import AngleMap
from app.window.instruments.course import LOOSE_COUNT, SECTION_SECONDS, Clock
from physics.chaos.dynamics import Dynamics
from physics.chaos.flips import FlipTimes
from physics.chaos.instruments import checked_quantity
from physics.chaos.maps import Map, MapQuantity, refine
from physics.chaos.patch import Patch
from physics.chaos.poincare import Shell, follow_section

ORBITS = 96

BAND_PIXELS = 40_000  # coloured in one burst
SCALE_SIDE = 128  # of the sample that the colours are ranked by
REPAINT = 0.3  # seconds

LIVE_PIXELS = 40_000  # of a moving map; a paused one has every pixel
LONGEST_LEAP = 0.25  # simulated seconds between the pictures of a map that is catching up


def section(scene: Scene, energy: float) -> Work:
    dynamics = replace(dynamics_of(scene), count=LOOSE_COUNT)
    least = Shell(dynamics, inf).least_energy
    if energy <= least:
        yield Orbits(least)  # which the slider needs, to find a way out of the refusal that follows
    shell = Shell(dynamics, energy)
    yield Orbits(least, shell)
    for found in follow_section(dynamics, shell.spread(ORBITS), SECTION_SECONDS):
        yield Orbits(least, shell, found)


def survey_map(scene: Scene, patch: Patch) -> Work:
    view, painted, shown = scene.view, -inf, 0
    survey = _survey(view.map_colour, dynamics_of(scene), view.map_seconds)
    for found in refine(survey, patch.q1, patch.q2):
        if found.known > shown and (found.done or perf_counter() > painted + REPAINT):
            yield (yield from _painted(scene, survey, patch, found))
            painted, shown = perf_counter(), found.known
        yield None


def moving_map(scene: Scene, patch: Patch, now: Clock) -> Work:
    shrink = min(1.0, sqrt(LIVE_PIXELS / (patch.size[0] * patch.size[1])))
    coarse = replace(
        patch, size=(max(1, round(shrink * patch.size[0])), max(1, round(shrink * patch.size[1])))
    )
    field, shown = AngleMap(scene, coarse), -inf
    while True:
        while (t := now()) == shown:
            yield RESTING
        shown = min(t, LONGEST_LEAP + (field.t if t >= field.t else 0.0))
        yield from field.go(shown)
        small = pygame.image.frombuffer(field.packed_pixels.data, coarse.size, "BGRA")
        words = pygame.surfarray.array2d(pygame.transform.smoothscale(small, patch.size)).T
        yield AnglePicture(patch, words.astype(np.uint32, order="C"), shown)


def still_map(scene: Scene, patch: Patch, t: float) -> Work:
    field = AngleMap(scene, patch)
    yield from field.go(t)
    yield AnglePicture(patch, field.packed_pixels, t)


@lru_cache(maxsize=2)  # so that a zoom does not wait for it again
def _survey(colour: str, dynamics: Dynamics, until: float) -> MapQuantity:
    return checked_quantity(QUANTITIES[colour], dynamics, until)


def _painted(
    scene: Scene, survey: MapQuantity, patch: Patch, found: Map
) -> Generator[None, None, MapPicture]:
    view, (width, height), values = scene.view, patch.size, found.values
    every, rows = 1 + width // SCALE_SIDE, max(1, BAND_PIXELS // width)
    scale, words = colour_scale(values[::every, ::every]), np.empty((height, width), np.uint32)
    # The boundary needs one more start on every side.
    q1, q2 = (np.pad(axis, 1, "reflect", reflect_type="odd") for axis in (found.q1, found.q2))
    for low in range(0, height, rows):
        band = values[low : low + rows]
        if isinstance(survey, FlipTimes):
            surplus = survey.surplus(q1, q2[low : low + rows + 2])
            pixels = with_boundary(flip_colours(band, scale, view.palette), surplus)
        else:
            pixels = divergence_colours(band, scale, view.palette)
        words[::-1][low : low + rows] = packed(pixels)
        yield
    blank = not np.isfinite(values[::every, ::every]).any()
    return MapPicture(patch, view.map_colour, words, values, scale, blank, found.known / values.size)
