"""`swinglab map`."""

import re
import shutil
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.analysis import Until, analysis_errors, read_until
from app.cli.options import (
    Force,
    Overrides,
    SceneArgument,
    check_output,
    open_scene,
    read_choice,
    read_size,
    reading_option,
    replaceable_files,
    seconds_after,
    warn_of_radians,
)
from app.cli.progress import progress
from app.cli.status import report_energy, report_saved, say, warn
from app.errors import Failure
from app.files import Saved
from app.interruptions import each_interruptibly, hold_interruptions, interruptibly
from app.scene.errors import SceneError, one_line
from app.scene.limits import SHORTEST_STEP
from swinglab_language import tr

if TYPE_CHECKING:
    from app.export.maps.tiles import Tile, TileStore

WHOLE_TURN = "-pi:pi"
ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\da-fA-F:.]+\]):(?P<port>\d{1,5})", re.ASCII)


def map(  # the command takes the function's name
    scene_name: SceneArgument,
    size: Annotated[str, typer.Option(metavar="WxH", help="Set the size in pixels, up to 16384x16384.")],
    until: Until,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="Write this .png or .npz file.")
    ],
    colour: Annotated[
        str,
        typer.Option(
            "--colour", "--color", metavar="BY", help="Colour the map by flip-time or by divergence."
        ),
    ] = "flip-time",
    q1: Annotated[
        str,
        typer.Option(metavar="FROM:TO", help="Give q1 at the left and right edges, in radians or with deg."),
    ] = WHOLE_TURN,
    q2: Annotated[
        str,
        typer.Option(metavar="FROM:TO", help="Give q2 at the bottom and top edges, in radians or with deg."),
    ] = WHOLE_TURN,
    boundary: Annotated[
        bool,
        typer.Option("--boundary", help="Draw a line around the starts that have too little energy to flip."),
    ] = False,
    axes: Annotated[
        bool,
        typer.Option(
            "--axes",
            help="Add axes, a heading and a colour key to a .png. The map itself keeps its WxH pixels.",
        ),
    ] = False,
    scheduler: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="Compute on the Dask cluster at this address, written as tcp://HOST:PORT."
        ),
    ] = None,
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Map how soon each start flips over the top.

    For each pixel, the mechanism is released from rest at that pixel's q1 and q2. An .npz file holds the
    arrays q1 (W values), q2 (H values), and either flip_time or divergence (H x W values). The flip time is
    inf where there is no flip.

    The map is computed in tiles. If it is interrupted, run the same command again to continue from the tiles
    that are finished.

    \b
    Examples:
      swinglab map classic --size 1024x1024 --until 10 --axes -o flips.png
      swinglab map classic --size 800x800 --until 20 --q1 100deg:130deg --q2 100deg:130deg -o near.npz
      swinglab map arm --size 512x512 --until 5 --colour divergence -o arm.png
    """
    from app.export.maps.tiles import MapJob, TileStore
    from app.export.maps.writing import FORMATS, MapLook, save_map
    from app.instruments.map import QUANTITIES
    from app.run.build import dynamics_of
    from physics.chaos.instruments import LONGEST_SIDE, patch_between
    from physics.chaos.maps import check_map_energy

    end = read_until(until)
    path = check_output(output, FORMATS, force, "-o")
    replaceable = replaceable_files(force, path)
    kind = read_choice(colour, "--colour", QUANTITIES)
    if boundary and kind != "flip-time":
        raise SceneError("--boundary", tr("works only on a flip-time map, not on a map of {kind}", kind=kind))
    if axes and path.suffix.lower() != ".png":
        raise SceneError("--axes", tr("works only for a .png; an .npz already holds its q1 and q2"))
    if scheduler is not None and not _is_address(scheduler):
        raise SceneError("--scheduler", tr("write the address as tcp://HOST:PORT"), scheduler)
    with analysis_errors(scene_name, size=size, until=until, q1=q1, q2=q2):
        sides = read_size(size, "--size", least=(1, 1), most=(LONGEST_SIDE, LONGEST_SIDE))
        if axes:
            _check_room_for_axes(sides, size)
        patch = patch_between(sides, _read_edges(q1, "--q1"), _read_edges(q2, "--q2"))
        scene = open_scene(scene_name, overrides)
        seconds = seconds_after(scene.t, end, "--until", until, SHORTEST_STEP)
        store = TileStore(MapJob.of(scene, kind, patch, seconds), path)
        check_map_energy(
            replace(dynamics_of(scene), report=report_energy), store.job.dt, patch, seconds, scene.t
        )

    for folder in store.other_folders:
        message = tr("{folder} is from another scene or other options; it is left as it is.", folder=folder)
        warn(one_line(message))

    def compute_and_save() -> Saved:
        _compute_missing(store, path, scheduler)
        return save_map(store, path, MapLook(scene, boundary, axes), replaceable)

    hold_interruptions()
    try:
        try:
            saved = compute_and_save()
        except FileNotFoundError:  # the same command, running beside this one, has removed the tiles
            saved = compute_and_save()
    except BaseException as error:
        store.remove_if_empty()
        if store.folder.exists():
            note = tr(
                "The finished tiles are in {folder}; the same command carries on from them.",
                folder=store.folder,
            )
            error.add_note(note)
        raise
    store.remove()
    report_saved([saved])


def _check_room_for_axes(sides: tuple[int, int], size: str) -> None:
    """A picture with axes is held whole, which a bare one never is."""
    from app.export.figures.map import surround_bytes
    from physics.capacity import check_fits

    check_fits(surround_bytes(sides), "--size", size, tr("use fewer pixels, or leave out --axes"))


def _compute_missing(store: "TileStore", path: Path, scheduler: str | None) -> None:
    tiles = store.missing
    width, height = store.job.patch.size
    all_pixels = width * height
    missing_pixels = sum(tile.pixels for tile in tiles)
    if missing_pixels < all_pixels:
        say(tr("Resuming, with {share:.0%} already done.", share=1 - missing_pixels / all_pixels))
    _check_disk_space(path, all_pixels, missing_pixels)
    if not tiles:
        return
    with progress(tr("Mapping"), missing_pixels) as reached:
        if scheduler is None:
            _compute_here(store, tiles, reached)
        else:
            _compute_on_cluster(scheduler, store, tiles, reached)


def _check_disk_space(path: Path, all_pixels: int, missing_pixels: int) -> None:
    bytes_per_pixel = 8 if path.suffix.lower() == ".npz" else 3
    needed = 8 * missing_pixels + bytes_per_pixel * all_pixels
    free = shutil.disk_usage(path.parent).free
    if needed > free:
        message = tr(
            "{path} and its tiles need {needed:,.0f} MB, and the disk has {free:,.0f} MB free",
            path=path,
            needed=needed / 1e6,
            free=free / 1e6,
        )
        raise Failure(message)


def _compute_here(store: "TileStore", tiles: list["Tile"], reached: Callable[[float], None]) -> None:
    from app.export.maps.tiles import compute_tile

    done = 0

    def reached_in_tile(pixels: int) -> None:
        reached(done + pixels)

    for tile in tiles:
        store.put(tile, interruptibly(partial(compute_tile, store.job, tile, reached_in_tile)))
        done += tile.pixels


def _compute_on_cluster(
    address: str, store: "TileStore", tiles: list["Tile"], reached: Callable[[float], None]
) -> None:
    from app.export.maps.cluster import tiles_from_cluster

    done = 0
    with closing(tiles_from_cluster(address, store.job, tiles, say)) as results:
        for tile, values in each_interruptibly(results):
            store.put(tile, values)
            done += tile.pixels
            reached(done)


def _is_address(text: str) -> bool:
    match = ADDRESS.fullmatch(text)
    return match is not None and 0 < int(match["port"]) < 2**16


def _read_edges(text: str, key: str) -> tuple[float, float]:
    from app.scene.readers import bounded
    from app.scene.text.quantities import looks_like_degrees

    edges = text.split(":")
    if len(edges) != 2:
        raise SceneError(key, tr("write two angles with a colon between, as in 90deg:120deg"), text)
    with reading_option(key):
        low, high = (bounded("rad")(edge) for edge in edges)
    if any(looks_like_degrees(edge) for edge in edges):
        warn_of_radians(key, text, low, high)
    return low, high
