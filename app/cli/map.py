"""`swinglab map`."""

import re
import shutil
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.analysis import Until, read_until, refusals
from app.cli.options import Force, Overrides, SceneArgument, check_output, open_scene, read_size
from app.cli.progress import progress
from app.cli.status import say
from app.errors import Failure
from app.scene.errors import SceneError, one_line

if TYPE_CHECKING:
    from app.export.maps.tiles import Tile, TileStore

WHOLE_TURN = "-pi:pi"
ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\da-fA-F:.]+\]):(\d{1,5})", re.ASCII)


def map(  # the command takes the function's name
    scene: SceneArgument,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels, up to 16384x16384.")],
    until: Until,
    output: Annotated[str, typer.Option("--output", "-o", metavar="FILE", help="A .png or .npz file.")],
    colour: Annotated[
        str, typer.Option("--colour", "--color", metavar="BY", help="flip-time or divergence.")
    ] = "flip-time",
    q1: Annotated[
        str, typer.Option(metavar="FROM:TO", help="Left and right edges, in radians or deg.")
    ] = WHOLE_TURN,
    q2: Annotated[str, typer.Option(metavar="FROM:TO", help="Bottom and top edges, likewise.")] = WHOLE_TURN,
    boundary: Annotated[
        bool, typer.Option("--boundary", help="Outline the starts that lack the energy to flip.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Compute on this Dask cluster: tcp://HOST:PORT.")
    ] = None,
    overrides: Overrides = None,
    force: Force = False,
) -> None:
    """Map how soon each start flips over the top.

    Each pixel is the mechanism released from rest at its own q1 and q2. An .npz holds q1 (W), q2 (H) and
    flip_time (H x W, inf where there is none) or divergence. After an interruption, the same command
    carries on from the tiles that were done.

    \b
    Examples:
      swinglab map classic --size 1024x1024 --until 10 -o flips.png
      swinglab map classic --size 800x800 --until 20 --q1 100deg:130deg --q2 100deg:130deg -o near.npz
      swinglab map arm --size 512x512 --until 5 --colour divergence -o arm.png
    """
    from app.export.maps.tiles import QUANTITIES, MapJob, TileStore
    from app.export.maps.writing import FORMATS, save_map
    from app.scene.readers import one_of
    from physics.chaos.instruments import LONGEST_SIDE, patch_between

    end, path = read_until(until), check_output(output, FORMATS, force, "-o")
    try:
        kind = one_of(QUANTITIES)(colour)
    except SceneError as error:
        raise error.under("--colour") from None
    if boundary and kind != "flip-time":
        raise SceneError("--boundary", f"outlines a flip-time map, not one of {kind}")
    if scheduler is not None and not ((found := ADDRESS.fullmatch(scheduler)) and 0 < int(found[1]) < 2**16):
        raise SceneError("--scheduler", "write the address as tcp://HOST:PORT", scheduler)
    with refusals(scene, size=size, until=until, q1=q1, q2=q2):
        sides = read_size(size, "--size", ((1, 1), (LONGEST_SIDE, LONGEST_SIDE)))
        patch = patch_between(sides, _read_edges(q1, "--q1"), _read_edges(q2, "--q2"))
        start = open_scene(scene, overrides)
        store = TileStore(MapJob.of(start, kind, patch, end), path)

    for other in store.others:
        say(one_line(f"Warning: {other} is from another scene or other options; it is left as it is."))
    try:
        _fill(store, path, scheduler)
        check_output(output, FORMATS, force, "-o")  # again, for hours may have passed
        save_map(store, path, start.view, boundary)
    except BaseException as error:
        if store.folder.exists():
            error.add_note(
                f"The finished tiles are in {store.folder}; the same command carries on from them."
            )
        raise
    store.remove()


def _fill(store: "TileStore", path: Path, scheduler: str | None) -> None:
    missing, (width, height) = store.missing, store.job.patch.size
    left = sum(tile.pixels for tile in missing)
    if left < width * height:
        say(f"Resuming, with {1 - left / (width * height):.0%} already done.")
    needed = 8 * left + width * height * (8 if path.suffix.lower() == ".npz" else 3)
    if needed > (free := shutil.disk_usage(path.parent).free):
        raise Failure(
            f"the map and its tiles need {needed / 1e6:,.0f} MB, and the disk has {free / 1e6:,.0f} MB"
        )
    if missing:
        with progress("Mapping", left) as reached:
            if scheduler is None:
                _fill_here(store, missing, reached)
            else:
                _fill_from(scheduler, store, missing, reached)


def _fill_here(store: "TileStore", tiles: list["Tile"], reached: Callable[[float], None]) -> None:
    from app.export.maps.tiles import compute_tile

    done = 0
    for tile in tiles:
        store.put(tile, compute_tile(store.job, tile, lambda known: reached(done + known)))  # noqa: B023
        done += tile.pixels


def _fill_from(
    address: str, store: "TileStore", tiles: list["Tile"], reached: Callable[[float], None]
) -> None:
    from app.export.maps.cluster import tiles_from_cluster

    done = 0
    with closing(tiles_from_cluster(address, store.job, tiles, say)) as results:
        for tile, values in results:
            store.put(tile, values)
            reached(done := done + tile.pixels)


def _read_edges(text: str, key: str) -> tuple[float, float]:
    from app.scene.readers import bounded
    from app.scene.text.quantities import looks_like_degrees

    if text.count(":") != 1:
        raise SceneError(key, "write two angles with a colon between, as in 90deg:120deg", text)
    try:
        low, high = (bounded("rad")(edge) for edge in text.split(":"))
    except SceneError as error:
        raise error.under(key) from None
    if any(looks_like_degrees(edge) for edge in text.split(":")):
        say(one_line(f"Warning: {key} {text} is read as radians; for degrees write {low:g}deg:{high:g}deg"))
    return low, high
