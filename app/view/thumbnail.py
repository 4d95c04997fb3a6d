"""A small picture of a scene under way, for the gallery."""

from dataclasses import replace

import pygame

from app.scene.scene import Scene
from app.view.canvas import Canvas
from app.view.stage.angle_map import AngleMap
from app.view.stage.camera import Camera
from app.view.stage.stage import draw_stage
from app.world.world import TICKS_A_SECOND, World
from physics.chaos.dynamics import finished
from physics.chaos.patch import Patch

SIDE = 280
MOMENT = 11.5  # seconds: the classic ensembles have just burst
MOST_MEMBERS = 2000
MAP_SIDE, MAP_MOMENT = 112, 2.5


def thumbnail(scene: Scene) -> pygame.Surface:
    """Uses no font, so it is safe on any thread."""
    if scene.view.draw == "map":
        return _map(scene)
    ensemble = scene.ensemble
    if ensemble.count > MOST_MEMBERS:
        scene = replace(
            scene, ensemble=replace(ensemble, count=MOST_MEMBERS, spread=ensemble.gap * ensemble.count)
        )
    world = World(replace(scene, view=replace(scene.view, arcs=False, arrows=(), ellipse=False)))
    world.run(round(MOMENT * TICKS_A_SECOND))
    world.catch_up()
    canvas = Canvas((SIDE, SIDE))
    camera = Camera.framing(scene.mechanism, scene.view, canvas.rect)
    draw_stage(canvas, replace(camera, size=1.6 * camera.size), world)
    return canvas.surface.copy()


def _map(scene: Scene) -> pygame.Surface:
    field, canvas = AngleMap(scene, Patch((MAP_SIDE, MAP_SIDE))), Canvas((MAP_SIDE, MAP_SIDE))
    finished(field.go(MAP_MOMENT))
    canvas.paste(field.words, canvas.rect)
    return canvas.surface.copy()
