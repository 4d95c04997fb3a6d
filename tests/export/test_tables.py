import csv
import shutil
import tracemalloc

import numpy as np
import pytest

from app.export.tables import ENERGY_COLUMNS, MEMBERS_PER_BLOCK, TableSample, save_table
from app.interruptions import interruption_count
from physics import DoublePendulum, Runaway
from tests.faults import disk_full_after, handling_signals

PENDULUM = DoublePendulum()
FORMATS = pytest.mark.parametrize("suffix", [".csv", ".npz"])


def samples(count, members):
    random = np.random.default_rng(0)
    for k in range(count):
        rows = random.normal(size=(6, members)) * 10.0 ** random.integers(-30, 6, (6, members))
        yield TableSample(k / 3, PENDULUM, rows)


def read(path):
    """Shape (rows, columns of the CSV), from either format."""
    if path.suffix == ".csv":
        header, *rows = csv.reader(path.read_text("utf-8").splitlines())
        assert header == ["t", "member", "q1", "q2", "v1", "v2", *ENERGY_COLUMNS]
        return np.array([[float(t), int(member), *map(float, rest)] for t, member, *rest in rows])
    with np.load(path) as table:
        t, member = np.meshgrid(table["t"], range(table["q"].shape[1]), indexing="ij")
        return np.dstack([t, member, *(table[name] for name in ("q", "v", *ENERGY_COLUMNS))]).reshape(-1, 11)


@FORMATS
def test_every_number_reads_back_exactly(tmp_path, suffix):
    path = tmp_path / f"run{suffix}"
    members = MEMBERS_PER_BLOCK + 3
    save_table(path, samples(2, members))
    for got, (t, _, rows, *_) in zip(read(path).reshape(2, members, 11), samples(2, members), strict=True):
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
def test_a_failure_within_a_sample_keeps_the_complete_ones_beside_the_old_file(tmp_path, suffix):
    path = tmp_path / f"run{suffix}"
    members = MEMBERS_PER_BLOCK + 1
    path.write_text("earlier results")
    given = list(samples(2, members))
    given[1].rows[2, -1] = 1e200
    with pytest.raises(Runaway) as caught:
        save_table(path, given)
    assert path.read_text("utf-8") == "earlier results"
    assert read(tmp_path / f"run-partial{suffix}").shape == (members, 11)
    assert "up to t = 0 s" in caught.value.__notes__[0]
    assert len(list(tmp_path.iterdir())) == 2


@FORMATS
def test_a_full_disk_keeps_every_whole_sample(tmp_path, suffix):
    save_table(tmp_path / f"whole{suffix}", samples(300, 3))
    whole = read(tmp_path / f"whole{suffix}")
    with disk_full_after(10_000), pytest.raises(OSError) as caught:
        save_table(tmp_path / f"run{suffix}", samples(300, 3))
    assert caught.value.filename == str(tmp_path / f"run{suffix}")
    (kept,) = tmp_path.glob("run*")
    assert f"are in {kept};" in caught.value.__notes__[0]
    if suffix == ".csv":
        assert kept.stat().st_size > 9000
        assert np.array_equal(read(kept), whole[: len(read(kept)) // 3 * 3])
    else:
        count = (10_000 - 128) // 48  # q fills first: a header, then 48 bytes a sample
        assert np.array_equal(np.load(kept / "v.npy").reshape(-1, 2), whole[: 3 * count, 4:6])


def test_the_arrays_of_an_npz_can_be_read_as_a_kill_would_leave_them(tmp_path, monkeypatch):
    def watched():
        yield from samples(3, 2)
        (folder,) = tmp_path.iterdir()
        assert folder.name == "run-partial"
        assert np.load(folder / "t.npy").tolist() == [0, 1 / 3, 2 / 3]
        assert np.load(folder / "q.npy").shape == (3, 2, 2)

    monkeypatch.setattr("app.export.tables.CHECKPOINT_SECONDS", -1)
    save_table(tmp_path / "run.npz", watched())


def test_interruptions_during_the_packing_wait_for_it(tmp_path, monkeypatch):
    copy = shutil.copyfileobj
    with handling_signals() as send:
        monkeypatch.setattr(shutil, "copyfileobj", lambda *files: (send(), copy(*files)))
        save_table(tmp_path / "run.npz", samples(5, 2))
        assert interruption_count() == 8
    assert read(tmp_path / "run.npz").shape == (10, 11)
