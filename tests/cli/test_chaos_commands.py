import json
from math import pi
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

import physics
from app.export.figures.map import MapPage
from app.export.maps import tiles, writing
from app.instruments.ranks import quantiles_of
from app.view.maps import flip_colours
from tests.cli.invoke import swinglab

PENDULUM = physics.DoublePendulum()
CLASSIC = [2 * pi / 3] * 2
MAP = "map classic --size 40x24 --until 2"


@pytest.fixture(autouse=True)
def small_tiles(monkeypatch):
    monkeypatch.setattr(tiles, "TILE_SIDE", 16)


def files():
    return sorted(path.name for path in Path().iterdir())


def test_lyapunov_prints_what_the_library_computes():
    found = physics.lyapunov_spectrum(PENDULUM, CLASSIC, until=30)
    printed = json.loads(swinglab("lyapunov classic --until 30 --json").stdout)
    assert printed["exponents"] == found.exponents.tolist()
    assert printed["uncertainty"] == found.uncertainty.tolist()
    text = swinglab("lyapunov classic --until 30").stdout
    assert f"{found.exponents[0]:+.5f}" in text
    assert "doubles" in text and printed["verdict"] == "chaotic"
    assert "too short" in swinglab("lyapunov classic --until 1").stdout
    assert "no chaos" in swinglab("lyapunov classic --until 30 --set start.q=[0.1,0.1]").stdout


def test_poincare_tabulates_each_orbit_exactly():
    assert swinglab("poincare classic --until 20 --orbits 3 -o s.csv").exit_code == 0
    rows = np.genfromtxt("s.csv", delimiter=",", names=True)
    found = physics.poincare_section(PENDULUM, CLASSIC, until=20, orbits=3)
    expected = sorted(map(tuple, np.column_stack([found.orbit, found.t, found.q, found.v]).tolist()))
    assert rows.dtype.names == ("orbit", "t", "q1", "q2", "v1", "v2")
    assert rows.tolist() == expected
    assert set(rows["orbit"]) == {0, 1, 2}


def test_poincare_draws_any_title_as_plain_text_and_warns_of_an_empty_section():
    title = r"--set 'title=$\nosuchcommand{$ 振り子'"
    result = swinglab(f"poincare arm --until 1 --set start.q=[-1.5,0] {title} -o s.png")
    assert result.exit_code == 0
    assert "section is empty" in result.stderr
    assert swinglab(f"poincare classic --until 30 --orbits 4 {title} -o t.png").exit_code == 0
    empty, full = (imread(name)[200:, :, :3] for name in ("s.png", "t.png"))
    assert (np.ptp(full, axis=2) > 0.4).sum() > 100
    assert not (np.ptp(empty, axis=2) > 0.4).any()


def test_a_tiled_map_has_the_librarys_bits():
    assert swinglab(f"{MAP} -o m.npz").exit_code == 0
    assert swinglab(f"{MAP} --colour divergence --q1 -90deg:1 --q2 2:3 -o d.npz").exit_code == 0
    flips = physics.flip_map(PENDULUM, (40, 24), until=2)
    rates = physics.divergence_map(PENDULUM, (40, 24), until=2, q1=(-pi / 2, 1), q2=(2, 3))
    for name, key, found in ("m.npz", "flip_time", flips), ("d.npz", "divergence", rates):
        with np.load(name) as saved:
            assert list(saved) == ["q1", "q2", key]
            assert all(map(np.array_equal, saved.values(), (found.q1, found.q2, found.values)))
    assert flips.q1 == pytest.approx(-pi + (np.arange(40) + 0.5) * 2 * pi / 40)
    assert files() == ["d.npz", "m.npz"]


@pytest.mark.parametrize(
    "options", ["--boundary", "--colour divergence --q1 2:2.00001", "--q1 0:0.1 --q2 0:0.1"]
)
def test_axes_and_a_key_surround_the_very_pixels_of_the_bare_map(options):
    swinglab(f"{MAP} {options} -o bare.png")
    assert swinglab(f"{MAP} {options} --axes -o axes.png").exit_code == 0
    page = MapPage.around((40, 24))
    figure = imread("axes.png")
    assert figure.shape[1::-1] == page.size
    assert np.array_equal(figure[page.top :, page.left :][:24, :40], imread("bare.png"))
    assert figure[page.top :, : page.left].min() < 0.3 < figure[0, 0].min()
    assert "--axes" in swinglab(f"{MAP} --axes -o m.npz").stderr


def test_the_picture_has_q2_upwards_and_the_boundary_where_it_belongs(monkeypatch):
    monkeypatch.setattr(writing, "PIXELS_PER_STRIP", 200)
    swinglab(f"{MAP} -o m.png")
    swinglab(f"{MAP} -o b.png --boundary")
    found = physics.flip_map(PENDULUM, (40, 24), until=2)
    plain, lined = (np.rint(255 * imread(name))[::-1] for name in ("m.png", "b.png"))
    assert np.array_equal(plain, flip_colours(found.values, quantiles_of(found.values)))
    level = np.abs(2 * np.cos(found.q1) + np.cos(found.q2)[:, None] - 1)
    changed = (plain != lined).any(axis=2)
    assert changed.any(axis=1).all()
    assert level[changed].max() < 0.45


def interrupt_after(count, monkeypatch, compute=tiles.compute_tile):
    computed = []

    def counting(job, tile, known):
        if len(computed) == count:
            raise KeyboardInterrupt
        computed.append(tile)
        return compute(job, tile, known)

    monkeypatch.setattr(tiles, "compute_tile", counting)
    return computed


@pytest.mark.parametrize("released_name", [False, True])
def test_an_interrupted_map_harms_no_file_and_resumes_only_the_same_work(released_name, monkeypatch):
    Path("m.npz").write_bytes(b"precious")
    interrupt_after(4, monkeypatch)
    result = swinglab(f"{MAP} -o m.npz --force")
    assert result.exit_code == 130
    assert "carries on" in result.stderr
    assert Path("m.npz").read_bytes() == b"precious"
    (folder,) = Path().glob("m-partial.npz.*.tiles")

    for change in (
        "--set parameters.m2=2",
        "--until 1",
        "--colour divergence",
        "--q1 0:1",
        "--set solver.dt=0.01",
    ):
        computed = interrupt_after(None, monkeypatch)
        assert "another scene" in swinglab(f"{MAP} -o m.npz --force {change}").stderr
        assert len(computed) == 6

    next(folder.iterdir()).write_bytes(b"cut short")
    if released_name:
        folder.rename(folder.name.replace("-partial", ""))
    computed = interrupt_after(None, monkeypatch)
    assert "Resuming" in swinglab(f"{MAP} -o m.npz --force --set title=Renamed").stderr
    assert len(computed) == 3
    with np.load("m.npz") as saved:
        assert np.array_equal(saved["flip_time"], physics.flip_map(PENDULUM, (40, 24), until=2).values)
    assert files() == ["m.npz"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("lyapunov classic --until 0", '--until = "0"'),
        ("lyapunov classic --until 1e7 --set solver.dt=1e-9", '--until = "1e7": takes over'),
        ("poincare classic --until 1 -o s.csv --orbits 0", '--orbits = "0"'),
        ("poincare classic --until 1 -o s.csv --set parameters.b1=0.1", "friction"),
        ("poincare arm --until 1 -o s.csv --set control.torque=[1,0]", "motor"),
        ("lyapunov reach --until 1 --set control.delay=2", "control.delay starts the motors at 2 s"),
        ("poincare reach --until 1 -o s.csv --set control.delay=2", "control.delay"),
        ("map reach --size 4x4 --until 1 -o m.png --set control.delay=2", "control.delay"),
        ("poincare classic --until 1 -o s.pdf", "must end in"),
        (f"{MAP} -o m.png --size 16385x2", '--size = "16385x2"'),
        (f"{MAP} -o m.png --size big", '--size = "big"'),
        (f"{MAP} -o m.png --q1 2:1", '--q1 = "2:1"'),
        (f"{MAP} -o m.png --q2 1", '--q2 = "1"'),
        (f"{MAP} -o m.png --q2 1:1.000000000000001", "float64"),
        (f"{MAP} -o m.png --colour mauve", '--colour = "mauve"'),
        (f"{MAP} -o m.png --colour divergence --boundary", "--boundary"),
        (f"{MAP} -o m.png --scheduler ''", "tcp://HOST:PORT"),
        (f"{MAP} -o m.png --set parameters.g=0", "without gravity"),
        (f"{MAP} -o kept.png", "already exists"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(line, message):
    Path("kept.png").write_bytes(b"precious")
    result = swinglab(line)
    assert result.exit_code == 2
    assert files() == ["kept.png"]
    assert Path("kept.png").read_bytes() == b"precious"
    assert message in result.stderr


def test_edges_that_look_like_degrees_get_a_warning():
    result = swinglab(f"{MAP} -o m.npz --q1 100:130")
    assert result.exit_code == 0
    assert "100deg:130deg" in result.stderr
