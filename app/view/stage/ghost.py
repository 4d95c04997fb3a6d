"""A swing-up's plan as a ghost: the path that the tip has yet to take, and some poses along it."""

from math import ceil

import numpy as np

from app.view.canvas import Canvas
from app.view.stage.camera import Camera
from app.view.stage.solids import bodies_of, draw_outline
from app.view.theme import theme_of
from app.world.world import World
from physics.arrays import Array, ensemble_of, even_sample

PATH_POINTS = 400
POSES = 12  # evenly spaced in time, so they crowd where the motion is slow
FAINTEST = 0.1
STRONGEST = 0.34
FADE_SHARE = 0.04  # of the plan: a pose fades out as the mechanism reaches it


def draw_ghost(canvas: Canvas, camera: Camera, world: World, draft: Array | None) -> None:
    """`draft` is a row of coordinates for each instant of a motion that is still being improved."""
    plan = world.simulation.motor_state.plan_state.plan
    if plan and world.time < plan.end:
        poses = plan.spline.at(np.linspace(plan.begin, plan.end, PATH_POINTS))[0]
        _draw_motion(canvas, camera, world, poses, done=(world.time - plan.begin) / plan.duration)
    elif draft is not None and np.isfinite(draft).all():
        _draw_motion(canvas, camera, world, draft, done=0.0)


def _draw_motion(canvas: Canvas, camera: Camera, world: World, poses: Array, done: float) -> None:
    theme = theme_of(world.view)
    mechanism = world.mechanism
    points = mechanism.points(ensemble_of(poses), world.time)
    last = len(poses) - 1
    for k in even_sample(len(poses), POSES).tolist():
        share = k / last
        if share > done:
            opacity = (FAINTEST + share * (STRONGEST - FAINTEST)) * min(1.0, (share - done) / FADE_SHARE)
            draw_outline(canvas.faded(opacity), theme, bodies_of(mechanism, points[..., k], camera), None)
    tip = camera.units(*points[mechanism.parts[-1].end, :, max(0, ceil(done * last)) :])
    canvas.polyline(tip[:, 0], tip[:, 1], 1.8, theme.nth(3), 0.7)
