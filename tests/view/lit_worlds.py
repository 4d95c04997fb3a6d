"""The light of double pendulums in chosen poses."""

from types import SimpleNamespace

import numpy as np

from app.scene.storage import load_scene
from app.view.canvas import Canvas
from app.view.light.processor import draw_on_processor
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.stage.exposure import Exposure, LightBlur
from app.view.stage.lighting import Lighting
from physics.arrays import ensemble_of

SHARP = LightBlur()
EVERY_MEMBER = Lighting()


def scattered(count):
    return np.random.default_rng(1).uniform(-np.pi, np.pi, (count, 2))


def fan(count):
    along = np.linspace(0, 1, count)
    return np.column_stack([2 * along - 1, 7 * along])


def light_of(q, size, *settings, blur=SHARP, turn=0.0, lighting=EVERY_MEMBER):
    """While the shutter is open, every angle grows by `turn`."""
    scene = load_scene("classic", settings)
    camera = Camera.framing(scene.mechanism, scene.view, Rect(0, 0, *size))
    exposure = Exposure(camera, blur, lighting)
    for angle in np.linspace(0, turn, blur.spans + 1):
        timeline = SimpleNamespace(ensemble=SimpleNamespace(rows=ensemble_of(q + angle)))
        world = SimpleNamespace(mechanism=scene.mechanism, view=scene.view, time=0.0, timeline=timeline)
        world.simulation = SimpleNamespace(scene=scene, count=len(q))
        exposure.add(world)
    return exposure.light(world), camera


def picture_of(light, size, drawer=draw_on_processor):
    """Blue, green and red, and alpha too if the background is transparent."""
    canvas = Canvas(size)
    drawer(light, canvas.packed_pixels)
    if not light.tones.background[3]:
        return canvas.pixels.astype(float)
    assert (canvas.pixels[..., 3] == 255).all()
    return canvas.pixels[..., :3].astype(float)
