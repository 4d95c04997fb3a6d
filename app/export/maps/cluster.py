"""A map's tiles on a Dask cluster. Dask hands the tiles of a lost worker to the others."""

import asyncio
import logging
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import islice
from typing import Any

from app.errors import Failure
from app.export.maps.tiles import MapJob, Tile, compute_tile
from app.scene.errors import one_line
from physics import Runaway
from physics.arrays import Array
from swinglab_language import tr

CONNECT_SECONDS = 3.0

# How many tiles are submitted at a time. Sending no more keeps the cluster's memory bounded too.
TILES_PER_THREAD = 3
LEAST_SUBMITTED = 16


def tiles_from_cluster(
    address: str, job: MapJob, tiles: Sequence[Tile], say: Callable[[str], None]
) -> Generator[tuple[Tile, Array], None, None]:
    """Each tile with its values, in whatever order they finish."""
    client = _connect(address)
    try:
        if not client.nthreads():
            say(tr("Waiting for a worker to join {address}.", address=address))
        yield from _gather(client, job, tiles)
    except Runaway:
        raise
    except CancelledError:
        raise Failure(tr("the connection to the scheduler at {address} was lost", address=address)) from None
    except Exception as error:
        message = tr(
            "the cluster at {address} failed: {error}. "
            "The scheduler and every worker need the same version of Swinglab and of Numba",
            address=address,
            error=error,
        )
        raise Failure(one_line(message)) from None
    finally:
        with suppress(OSError):
            client.close(CONNECT_SECONDS)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        message = tr('--scheduler needs Dask. In the folder of Swinglab, run: pip install -e ".[cluster]"')
        raise Failure(message) from None
    # It logs, with a traceback, each fault that is reported here in a sentence.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        asyncio.run(asyncio.wait_for(_check_answers(address), CONNECT_SECONDS))
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # whatever listens there may answer with anything
        cause = "" if isinstance(error, TimeoutError) else f" ({one_line(str(error))})"
        message = tr(
            "no Dask scheduler answered at {address}{cause}: "
            "check the address, and that `dask scheduler` is running there",
            address=address,
            cause=cause,
        )
        raise Failure(message) from None


async def _check_answers(address: str) -> None:
    """A Client would wait for ever on a port that accepts a connection and then says nothing."""
    from distributed import Security
    from distributed.comm import connect

    security = Security().get_connection_args("client")
    connection = await connect(address, 2 * CONNECT_SECONDS, **security)
    await connection.close()


def _gather(client: Any, job: MapJob, tiles: Sequence[Tile]) -> Generator[tuple[Tile, Array], None, None]:
    from distributed import as_completed

    waiting = iter(tiles)
    finished = as_completed(loop=client.loop)
    submitted: dict[Any, Tile] = {}  # by Dask's future
    for _ in tiles:
        threads = sum(client.nthreads().values())
        room = max(LEAST_SUBMITTED, TILES_PER_THREAD * threads) - len(submitted)
        for tile in islice(waiting, max(0, room)):
            future = client.submit(compute_tile, job, tile, pure=False)
            submitted[future] = tile
            finished.add(future)
        future = next(finished)
        yield submitted.pop(future), future.result()
