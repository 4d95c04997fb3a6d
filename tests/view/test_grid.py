from itertools import combinations
from math import dist

import numpy as np
import pytest

from app.film.renderer import FilmPlan, Renderer
from app.scene.storage import load_scene
from app.view.canvas import Canvas
from app.view.rect import Rect
from app.view.stage.camera import Camera
from app.view.stage.grid import MOST_CELLS, cell_members, grid_of
from app.view.stage.members import members_text
from app.view.stage.stage import draw_stage
from app.world.take.take import Take
from app.world.world import World

GRID = "view.layout=grid", "view.background=black", "view.bloom=0", "ensemble.spread=6"


def world_of(count, *settings):
    world = World(load_scene("classic", [*GRID, f"ensemble.count={count}", *settings]))
    world.catch_up()
    return world


def camera_of(world, size):
    return Camera.framing(world.mechanism, world.view, Rect(0, 0, *size))


@pytest.mark.parametrize("size", [(1600, 900), (900, 1600), (700, 700), (2000, 200)])
@pytest.mark.parametrize("count", [2, 7, 60, 97])
def test_cells_fill_the_stage_and_never_overlap(size, count):
    world = world_of(count)
    camera = camera_of(world, size)
    grid = grid_of(camera, world)
    pivots = np.column_stack(camera.pixels(*grid.pivots))
    reach = world.mechanism.reach * grid.camera_of(camera).scale
    assert (pivots >= reach).all() and (pivots <= np.subtract(size, reach)).all()
    assert min(dist(*pair) for pair in combinations(pivots, 2)) >= 2 * reach
    assert 2 * reach > 0.6 * min(*size, np.sqrt(np.prod(size) / count))


@pytest.mark.parametrize(("count", "settings"), [(6, []), (40, []), (200, []), (200, ["view.zoom=3"])])
def test_each_tip_is_drawn_by_its_own_pivot(count, settings):
    world = world_of(count, "view.colours=white", "view.centre=[0.3, 0.1]", *settings)
    canvas = Canvas((900, 600))
    camera = camera_of(world, canvas.size)
    draw_stage(canvas, camera, world)
    grid = grid_of(camera, world)
    tips = world.mechanism.points(world.timeline.ensemble.rows)[-1] * grid.shrink
    for offsets, lit in (tips, True), (-0.5 * tips, False):
        x, y = (each.astype(int) for each in camera.pixels(*(grid.pivots + offsets)))
        seen = (x >= 0) & (x < 900) & (y >= 0) & (y < 600)
        assert seen.sum() >= min(count - 2, 15)
        assert ((canvas.pixels[y[seen], x[seen], 1] > 200) == lit).all()


def test_too_many_are_sampled_evenly_and_that_is_said():
    world = world_of(10_000)
    members = cell_members(world)
    assert (len(members), members[0], members[-1]) == (MOST_CELLS, 0, 9999)
    assert set(np.diff(members)) == {2, 3}
    assert members_text(world) == "4,000 of 10,000 pendulums"
    assert members_text(world_of(4000)) == "4,000 pendulums"


@pytest.mark.parametrize("count", [12, 300])
def test_a_blurred_film_fills_its_frame_with_as_much_light_as_a_sharp_one(count):
    def light(shutter):
        bare = "film.caption=off", "film.readout=off", f"film.shutter={shutter}", "view.exposure=0.03"
        scene = load_scene("classic", [*GRID, f"ensemble.count={count}", *bare])
        return Renderer(FilmPlan(Take(scene), 0.6, 1, (480, 240), 20)).picture(0)[..., :3] ** 2.0

    sharp, blurred = light(0), light(1)
    assert not np.array_equal(sharp, blurred)
    assert blurred.mean() == pytest.approx(sharp.mean(), rel=0.15)
    assert all(part.any() for part in np.array_split(blurred, 4, axis=1))
