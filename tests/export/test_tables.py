import csv
import tracemalloc

import numpy as np
import pytest

from app.export.sampling import SampleTimes
from app.export.tables import LEDGER, MEMBERS_A_BLOCK, save_table
from app.files import fresh_name
from physics import DoublePendulum, Runaway

PENDULUM = DoublePendulum()
FORMATS = pytest.mark.parametrize("suffix", [".csv", ".npz"])


def samples(count, members):
    chance = np.random.default_rng(0)
    for k in range(count):
        yield (
            k / 3,
            PENDULUM,
            chance.normal(size=(6, members)) * 10.0 ** chance.integers(-30, 6, (6, members)),
        )


def read(path):
    """Shape (rows, columns of the CSV), from either format."""
    if path.suffix == ".csv":
        header, *rows = csv.reader(path.read_text().splitlines())
        assert header == ["t", "member", "q1", "q2", "v1", "v2", *LEDGER]
        return np.array([[float(t), int(member), *map(float, rest)] for t, member, *rest in rows])
    with np.load(path) as table:
        t, member = np.meshgrid(table["t"], range(table["q"].shape[1]), indexing="ij")
        return np.dstack([t, member, *(table[name] for name in ("q", "v", *LEDGER))]).reshape(-1, 11)


@FORMATS
def test_every_number_reads_back_exactly(tmp_path, suffix):
    path, members = tmp_path / f"run{suffix}", MEMBERS_A_BLOCK + 3
    save_table(path, samples(2, members))
    for got, (t, _, rows) in zip(read(path).reshape(2, members, 11), samples(2, members), strict=True):
        energies = PENDULUM.energies(rows)
        wanted = np.vstack([[t] * members, range(members), rows[:4], energies, energies.sum(0), rows[4:]])
        assert np.array_equal(got.T, wanted)
    assert list(tmp_path.iterdir()) == [path]


@FORMATS
def test_memory_does_not_grow_with_the_run(tmp_path, suffix):
    save_table(tmp_path / f"warm{suffix}", samples(1, 1))
    tracemalloc.start()
    save_table(tmp_path / f"run{suffix}", samples(150, 1000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / f"run{suffix}").stat().st_size / 3


@FORMATS
def test_a_failure_within_a_sample_keeps_the_whole_ones_beside_the_old_file(tmp_path, suffix):
    path, members = tmp_path / f"run{suffix}", MEMBERS_A_BLOCK + 1
    path.write_text("earlier results")
    given = list(samples(2, members))
    given[1][2][2, -1] = 1e200
    with pytest.raises(Runaway) as caught:
        save_table(path, given)
    assert path.read_text() == "earlier results"
    assert read(tmp_path / f"run-partial{suffix}").shape == (members, 11)
    assert "up to t = 0 s" in caught.value.__notes__[0] and len(list(tmp_path.iterdir())) == 2


def test_samples_fall_on_round_times_and_end_exactly():
    assert list(SampleTimes(0.36, 0.01))[-2:] == [0.35, 0.36]
    assert list(SampleTimes(1, 0.4)) == [0, 0.4, 0.8, 1]
    assert (list(SampleTimes(0, 1)), list(SampleTimes(1e-20, 1))) == ([0], [0, 1e-20])
    for until in np.random.default_rng(0).uniform(0, 100, 50).tolist():
        assert all(SampleTimes(until, until / parts).count == parts + 1 for parts in range(1, 100))


def test_fresh_names_never_collide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(3):
        fresh_name(".png").touch(exist_ok=False)
    assert len(list(tmp_path.glob("swinglab-????????-??????*.png"))) == 3
