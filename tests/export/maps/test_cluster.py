"""A real Dask cluster on loopback: a scheduler in this process, and workers in processes of their own."""

import socket
import subprocess
import sys
from math import pi
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import physics
from app.export.maps import cluster, tiles
from app.scene.storage import load_scene
from tests.cli.invoke import swinglab

distributed = pytest.importorskip("distributed", reason="needs the extra `cluster`")

WORKER = """
import asyncio, sys
from distributed import Worker

async def serve():
    async with Worker(sys.argv[1], nthreads=1, host="127.0.0.1", dashboard=False,
                      dashboard_address="127.0.0.1:0", local_directory=sys.argv[2]) as worker:
        await worker.finished()

asyncio.run(serve())
"""


class RunningCluster(NamedTuple):
    pool: distributed.LocalCluster
    workers: list[subprocess.Popen]


@pytest.fixture(autouse=True)
def small_tiles_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tiles, "TILE_SIDE", 16)


@pytest.fixture(scope="module")
def local():
    """The map computed here, which also leaves the kernels on disk for the workers."""
    return physics.flip_map(physics.DoublePendulum(m2=2), (128, 96), until=8, q1=(1, pi)).values


@pytest.fixture(scope="module")
def running(local, tmp_path_factory):
    options = {"n_workers": 0, "host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0}
    hidden = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options, dashboard_address=None, scheduler_kwargs=hidden) as pool:
        command = [sys.executable, "-c", WORKER, pool.scheduler_address, tmp_path_factory.mktemp("workers")]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with distributed.Client(pool, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=60)
            yield RunningCluster(pool, workers)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def map_on(address):
    line = "map classic --set parameters.m2=2 --size 128x96 --until 8 --q1 1:pi -o m.npz --scheduler"
    return swinglab(line, address)


def saved():
    with np.load("m.npz") as archive:
        return archive["flip_time"]


def test_a_cluster_gives_the_same_bits(running, local):
    assert map_on(running.pool.scheduler_address).exit_code == 0
    assert np.array_equal(saved(), local)


def test_a_custom_system_goes_to_the_cluster_too(running):
    wanted = physics.divergence_map(load_scene("coupled").mechanism, (20, 8), until=0.2).values
    line = "map coupled --size 20x8 --until 0.2 --colour divergence -o m.npz --scheduler"
    assert swinglab(line, running.pool.scheduler_address).exit_code == 0
    with np.load("m.npz") as archive:
        assert np.array_equal(archive["divergence"], wanted)


def test_a_worker_with_other_code_is_refused(running, monkeypatch):
    ours = tiles._code_version()
    edited = ours._replace(digests=ours.digests | {"physics/chaos/flips.py": "edited"})
    monkeypatch.setattr(tiles, "_code_version", lambda: edited)
    result = map_on(running.pool.scheduler_address)
    assert result.exit_code == 1
    assert f"{socket.gethostname()} has different code in physics/chaos/flips.py." in result.stderr
    assert "same version" in result.stderr
    assert not Path("m.npz").exists()


def test_a_worker_killed_midway_changes_no_bit(running, local, monkeypatch):
    pool, workers = running
    put = tiles.TileStore.put
    stored = []

    def put_and_kill(store, tile, values):
        put(store, tile, values)
        stored.append(tile)
        if len(stored) == 5:
            workers[0].kill()

    monkeypatch.setattr(tiles.TileStore, "put", put_and_kill)
    assert map_on(pool.scheduler_address).exit_code == 0
    assert np.array_equal(saved(), local)
    assert len(stored) == 48
    assert len(pool.scheduler.workers) == 1


@pytest.mark.parametrize("listening", [False, True], ids=["closed", "silent"])
def test_an_unreachable_scheduler_fails_clearly(listening, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        address = f"tcp://127.0.0.1:{port.getsockname()[1]}"
        result = map_on(address)
    assert result.exit_code == 1
    assert f"no Dask scheduler answered at {address}" in result.stderr
    assert not list(Path().iterdir())
