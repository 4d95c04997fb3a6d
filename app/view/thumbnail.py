"""A small picture of a scene under way, for the gallery."""

from dataclasses import replace

import pygame

from app.scene.scene import Scene
from app.scene.solver import SolverSettings
from app.view.canvas import Canvas
from app.view.stage.angle_map import AngleMap
from app.view.stage.camera import Camera
from app.view.stage.stage import draw_stage
from app.world.world import World
from physics.chaos.dynamics import finished
from physics.chaos.patch import Patch

SIDE = 280
MOMENT = 11.5  # seconds: the classic ensembles have just burst
MOST_MEMBERS = 500
MAP_SIDE, MAP_MOMENT = 112, 2.5


def thumbnail(scene: Scene) -> pygame.Surface:
    """Uses no font, so it is safe on any thread."""
    if scene.view.draw == "map":
        return _map(scene)
    ensemble = scene.ensemble
    if ensemble.count > MOST_MEMBERS:
        sample = replace(ensemble, count=MOST_MEMBERS, spread=ensemble.gap * (ensemble.count - 1))
        scene = replace(scene, ensemble=sample, solver=SolverSettings("rk8"))
    world = World(replace(scene, view=replace(scene.view, arcs=False, arrows=(), ellipse=False)))
    world.timeline.advance(MOMENT, every=6)
    world.catch_up()
    canvas = Canvas((SIDE, SIDE))
    camera = Camera.framing(scene.mechanism, scene.view, canvas.rect)
    draw_stage(canvas, replace(camera, size=1.6 * camera.size), world)
    return canvas.surface.copy()


def _map(scene: Scene) -> pygame.Surface:
    field, canvas = AngleMap(scene, Patch((MAP_SIDE, MAP_SIDE))), Canvas((MAP_SIDE, MAP_SIDE))
    finished(field.go(MAP_MOMENT))
    canvas.paste(field.packed_pixels, canvas.rect)
    return canvas.surface.copy()
