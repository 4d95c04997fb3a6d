"""`poincare` and `bifurcation` on Taylor's pendulum, against SciPy."""

from math import pi
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread
from numpy.testing import assert_allclose

from physics.chaos import bifurcation
from physics.chaos.stroboscopic import StroboscopicSection
from tests.cli.invoke import swinglab
from tests.physics.chaos.taylor import NATURAL, THRESHOLDS, period_of, strobed

SECTION = "poincare period-doubling --until 3 -o out.csv"
DIAGRAM = "bifurcation period-doubling --vary gamma --range 1:1.1 --count 3 --skip 1 --keep 2 -o out.csv"
TWO_DRIVES = "--set 'custom.potential=φ*(cos(t) + cos(sqrt(2)*t))'"


def table(line, header):
    result = swinglab(f"{line} -o out.csv --force")
    assert (result.exit_code, result.stderr) == (0, "")
    assert Path("out.csv").read_text("utf-8").startswith(header + "\n")
    return np.loadtxt("out.csv", delimiter=",", skiprows=1, ndmin=2)


def diagram(options):
    return table(f"bifurcation period-doubling {options}", "value,q1,v1")


def test_the_period_doubles_at_taylors_thresholds():
    rows = diagram("--vary gamma --range 1.06:1.083 --count 116 --skip 250 --keep 32").reshape(116, 32, 3)
    gammas = rows[:, 0, 0]
    assert_allclose(gammas, np.linspace(1.06, 1.083, 116))
    # Close to a threshold the motion takes longer to settle.
    margins = 1.2e-3, 3e-4, 1.5e-4, 1e-4
    lows = [1.06, *np.add(THRESHOLDS, margins)]
    for period, low, high in zip((1, 2, 4, 8), lows, np.subtract(THRESHOLDS, margins), strict=False):
        between = rows[(low <= gammas) & (gammas <= high)]
        assert {period_of(each[:, 1:], 1e-3) for each in between} == {period}
        middle = between[len(between) // 2]
        assert_allclose(middle[:, 1:], strobed(middle[0, 0], range(251, 283)), atol=1e-6)


def test_each_value_of_the_frequency_is_seen_once_in_its_own_period(monkeypatch):
    monkeypatch.setattr(bifurcation, "BATCH", 3)
    settings = "--set parameters.gamma=0.9 --set solver.method=rk4 --set solver.dt=auto"
    rows = diagram(f"--vary omega --range 4:9 --count 5 --skip 2 --keep 3 {settings}")
    wanted = [strobed(0.9, range(3, 6), omega) for omega in np.linspace(4, 9, 5)]
    assert rows[:, 0].tolist() == np.linspace(4, 9, 5).repeat(3).tolist()
    assert_allclose(rows[:, 1:], np.vstack(wanted), atol=1e-6)


def test_a_square_waves_period_may_have_more_values_than_can_be_stepped_together():
    Path("square.toml").write_text(
        """system = "custom"
        parameters.T = 1
        [custom]
        coordinates = ["x"]
        lagrangian = "x'^2/2"
        forces.x = "2*step(T/2 - mod(t, T)) - 1"
        """,
        "utf-8",
    )
    rows = table(
        "bifurcation square.toml --vary T --range 0.1:0.2 --count 130 --skip 1 --keep 1", "value,q1,v1"
    )
    periods = np.linspace(0.1, 0.2, 130)
    assert_allclose(rows, np.c_[periods, periods**2 / 2, 0 * periods], atol=1e-10)


def test_a_diagram_counts_its_periods_from_the_scenes_start():
    rows = diagram("--vary beta --range 2:3 --count 2 --skip 0 --keep 2 --set start.t=0.3 --set start.v1=1")
    wanted = [strobed(1.078, [1, 2], beta=beta, start=(-pi / 2, 1), t0=0.3) for beta in (2, 3)]
    assert_allclose(rows[:, 1:], np.vstack(wanted), atol=1e-6)


@pytest.mark.parametrize(
    ("scene", "ends"),
    [("bifurcation", [1.06, 1.087]), ("bifurcation --vary beta", [0.5, 4]), ("strange-attractor", [1, 2])],
)
def test_a_diagram_is_by_default_that_of_the_window(scene, ends):
    assert table(f"bifurcation {scene} --count 2 --skip 0 --keep 1", "value,q1,v1")[:, 0].tolist() == ends


def test_the_section_has_a_point_at_the_end_of_each_period():
    rows = table("poincare strange-attractor --until 6 --orbits 2", "orbit,t,q1,v1")
    assert rows[:, :2].tolist() == [[orbit, t] for orbit in (0, 1) for t in range(1, 7)]
    assert_allclose(rows[:6, 2:], strobed(1.5, range(1, 7), beta=NATURAL / 8), atol=1e-6)
    every_other = table("poincare strange-attractor --until 6.5 --period 2s --skip 1", "orbit,t,q1,v1")
    assert_allclose(every_other, rows[[3, 5]], atol=1e-6)


def test_a_period_can_be_given_for_any_mechanism_and_one_out_of_step_gets_a_warning():
    assert len(table("poincare classic --until 0.3 --period 0.1", "orbit,t,q1,q2,v1,v2")) == 3
    assert "drift through its cycle" in swinglab(f"{SECTION} --force --period 0.99").stderr


def test_the_pictures_show_the_points():
    assert swinglab("poincare period-doubling --until 40 --skip 30 -o s.png").exit_code == 0
    assert swinglab(f'{DIAGRAM} --show "φ\'" -o d.png').exit_code == 0
    for name, columns in ("s.png", 2), ("d.png", 3):
        coloured = (np.ptp(imread(name)[..., :3], axis=2) > 0.4).any(axis=0)
        assert np.diff(coloured).sum() == 2 * columns


@pytest.mark.parametrize("line", [SECTION, DIAGRAM])
def test_an_interruption_keeps_the_points_so_far(line, monkeypatch):
    follow = StroboscopicSection.follow

    def interrupted(section, *arguments):
        for t in follow(section, *arguments):
            if section.counts.any():
                raise KeyboardInterrupt
            yield t

    swinglab(line)
    whole = Path("out.csv").read_text("utf-8")
    monkeypatch.setattr(StroboscopicSection, "follow", interrupted)
    result = swinglab(f"{line} --force")
    kept = Path("out-partial.csv").read_text("utf-8").splitlines()
    assert result.exit_code == 130 and "out-partial.csv" in result.stderr
    assert Path("out.csv").read_text("utf-8") == whole
    assert len(kept) > 1 and set(kept) < set(whole.splitlines())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{SECTION} --until 0.5", "the first point comes at t = 1 s"),
        (f"{SECTION} --period 1e-8", "over 10,000,000 points"),
        (f"{SECTION} --period 0", '--period = "0"'),
        (f"{SECTION} {TWO_DRIVES}", "do not repeat together; --period"),
        ("poincare triple --until 1 -o out.csv", "with no periodic drive"),
        ("poincare classic --until 1 --skip 1 -o out.csv", "--skip"),
        ("bifurcation classic --vary m2 --range 1:2 -o out.csv", "needs a periodic drive"),
        ("bifurcation classic --vary m2 --range -1:2 --period 1 -o out.csv", '--vary = "m2"'),
        (f"{DIAGRAM} {TWO_DRIVES}", "do not repeat together"),
        (f"{DIAGRAM} --vary gama", "did you mean gamma"),
        (f"{DIAGRAM} --vary omega --range 0:1", "at omega = 0"),
        (f"{DIAGRAM} --vary omega --range 1e-9:1", "takes over 1e+07 s"),
        (f"{DIAGRAM} --vary omega --period 1", "omega changes the period"),
        (f"{DIAGRAM} --vary l --range 1kg:2kg", "measures a mass"),
        (f"{DIAGRAM} --range 2:1", "lower value first"),
        (f"{DIAGRAM} --range 1", "a colon"),
        (f"{DIAGRAM} --count 1", "both ends"),
        (f"{DIAGRAM} --count 10001", '--count = "10001"'),
        (f"{DIAGRAM} --keep 0", '--keep = "0"'),
        (f"{DIAGRAM} --count 10000 --keep 1001", "over 10,000,000 points"),
        (f"{DIAGRAM} --show q2", '--show = "q2"'),
        (f"{DIAGRAM} -o out.npz", "must end in"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(line, message):
    result = swinglab(line)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not any(Path().iterdir())
