"""A real Dask cluster on loopback: a scheduler in this process, and workers in processes of their own."""

import socket
import subprocess
import sys
from math import pi
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster
from typer.testing import CliRunner

import physics
from app.cli.program import program
from app.export.maps import cluster, tiles
from app.scene.storage import load_scene

WORKER = """
import asyncio, sys
from distributed import Worker

async def serve():
    async with Worker(sys.argv[1], nthreads=1, host="127.0.0.1", dashboard=False,
                      dashboard_address="127.0.0.1:0", local_directory=sys.argv[2]) as worker:
        await worker.finished()

asyncio.run(serve())
"""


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
    with LocalCluster(**options, dashboard_address=None, scheduler_kwargs=hidden) as pool:
        command = [sys.executable, "-c", WORKER, pool.scheduler_address, tmp_path_factory.mktemp("workers")]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with Client(pool, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=60)
            yield pool, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def mapped(address):
    words = "map classic --set parameters.m2=2 --size 128x96 --until 8 --q1 1:pi -o m.npz --scheduler"
    return CliRunner().invoke(program, [*words.split(), address], catch_exceptions=False)


def saved():
    with np.load("m.npz") as archive:
        return archive["flip_time"]


def test_a_cluster_gives_the_same_bits(running, local):
    assert mapped(running[0].scheduler_address).exit_code == 0
    assert np.array_equal(saved(), local)


def test_a_custom_system_goes_to_the_cluster_too(running):
    wanted = physics.divergence_map(load_scene("coupled").mechanism, (20, 8), until=0.2).values
    words = "map coupled --size 20x8 --until 0.2 --colour divergence -o m.npz --scheduler"
    assert CliRunner().invoke(program, [*words.split(), running[0].scheduler_address]).exit_code == 0
    with np.load("m.npz") as archive:
        assert np.array_equal(archive["divergence"], wanted)


def test_a_worker_with_other_code_is_refused(running, monkeypatch):
    monkeypatch.setattr(tiles, "_code", lambda survey: "0.0.1")
    result = mapped(running[0].scheduler_address)
    assert result.exit_code == 1 and "same version" in result.stderr and not Path("m.npz").exists()


def test_a_worker_killed_midway_changes_no_bit(running, local, monkeypatch):
    (pool, workers), put, stored = running, tiles.TileStore.put, []

    def put_and_kill(store, tile, values):
        put(store, tile, values)
        stored.append(tile)
        if len(stored) == 5:
            workers[0].kill()

    monkeypatch.setattr(tiles.TileStore, "put", put_and_kill)
    assert mapped(pool.scheduler_address).exit_code == 0
    assert np.array_equal(saved(), local) and len(stored) == 48 and len(pool.scheduler.workers) == 1


@pytest.mark.parametrize("listening", [False, True], ids=["closed", "silent"])
def test_an_unreachable_scheduler_fails_clearly(listening, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        address = f"tcp://127.0.0.1:{port.getsockname()[1]}"
        result = mapped(address)
    assert result.exit_code == 1 and f"no Dask scheduler answered at {address}" in result.stderr
    assert not list(Path().iterdir())
