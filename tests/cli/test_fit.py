import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import physics
from app.export.figures import drawing
from app.export.figures.fit import FitFigures
from app.measurement import fit_report
from app.measurement.fit_curves import energy_curves
from app.measurement.fitted_scene import fitted_text
from app.measurement.loading import load_measurement
from app.scene.storage import load_scene
from physics.generators import result_of
from swinglab_language.catalogues import languages
from swinglab_language.japanese import has_japanese
from tests.cli.invoke import swinglab
from tests.faults import handling_signals
from tests.made_up import RIG, constants, measured_angles, ratios, swing

SWING = swing(seconds=5)
ZEROS = 0.05, -0.2  # of the encoders
ROWS = np.column_stack([SWING.t, measured_angles(SWING, slips=2) + ZEROS])
KNOWN = "m1", "m2", "l1", "l2", "lg1"
FILES = {"fitted.toml", "overlay.svg", "residuals.svg", "energy.svg", "prediction.svg"}


def saved(path, separator=",", mark=".", encoding="utf-8", title="", headings=("t", "q1", "q2"), rows=ROWS):
    lines = [separator.join(f"{each:.6f}".replace(".", mark) for each in row) for row in rows]
    Path(path).write_text(title + "\n".join([separator.join(headings), *lines]), encoding)
    return path


def no_prediction(fit):
    """It would take two more fits."""
    raise physics.NotApplicable("No prediction was tested.")


def report_of(folder, settings):
    scene = load_scene("classic", settings)
    return result_of(fit_report.reporting(scene, load_measurement(saved(folder / "swing.csv"), scene)))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return report_of(tmp_path_factory.mktemp("fit"), ["data.unit=rad"])


@pytest.fixture
def fit_as(monkeypatch):
    """Runs the command on a fit that is already made."""

    def run(report, options):
        monkeypatch.setattr("app.cli.fit._fitted", lambda *_: report)
        return swinglab(f"fit classic swing.csv {options}")

    return run


@pytest.mark.parametrize(
    "form",
    [
        {"separator": ";", "mark": ",", "encoding": "cp1252", "title": "Pendel für Übung 3\n\n"},
        {"separator": "\t", "encoding": "utf-16", "headings": ("Time (s)", "θ1 (rad)", "θ2 (rad)")},
        {"separator": "  ", "encoding": "utf-8-sig", "title": "# Run 2, 14 March\n"},
    ],
)
def test_a_table_saved_in_another_form_gives_the_fit_the_same_samples(form, report):
    read = load_measurement(saved("other.txt", **form), load_scene("classic")).measurement
    assert np.array_equal(read.t, report.fit.measurement.t)
    assert np.array_equal(read.q, report.fit.measurement.q)


def test_the_json_holds_the_true_ratios_and_is_english_in_any_language(report, monkeypatch):
    monkeypatch.setattr(fit_report, "predicting", no_prediction)
    result = swinglab(f"fit classic --json --lang {max(languages())}", saved("other.txt", ";", ","))
    assert result.exit_code == 0, result.stderr
    found = json.loads(result.stdout, parse_constant=pytest.fail)
    assert found["rms_deg"] == pytest.approx(report.fit.rms_deg, rel=1e-6)
    assert list(found["parameters"]) == ["l1"]  # which follows from g
    for name, truth in ratios().items():
        value, error = report.fit.combinations[name]
        assert found["combinations"][name] == pytest.approx({"value": value, "error": error}, rel=1e-6)
        assert abs(value - truth) < 4 * error
    assert found["read"] in result.stderr
    assert not has_japanese(result.stdout)


def test_the_fitted_scene_follows_the_motion_and_says_what_its_values_are_worth(fit_as, report):
    result = fit_as(report, "-o out --format svg --degrees")
    assert result.exit_code == 0
    assert result.stdout.startswith("The model fits.")
    assert "data.known" in result.stdout
    assert {each.name for each in Path("out").iterdir()} == FILES
    assert "only energy per A" in Path("out/energy.svg").read_text("utf-8")

    scene = load_scene("out/fitted.toml", warn=pytest.fail)
    assert replace(scene.data, offsets=()) == report.data
    run = physics.simulate(scene.mechanism, q=scene.q, v=scene.v, times=SWING.t[:60])
    assert run.q == pytest.approx(SWING.q[:60], abs=0.03)
    lines = Path("out/fitted.toml").read_text("utf-8").splitlines()
    assert "one choice among many" in next(line for line in lines if line.startswith("m1 ="))


def test_the_fitted_scene_corrects_the_zeros_and_a_fit_from_it_keeps_them(report, monkeypatch):
    monkeypatch.setattr(fit_report, "predicting", no_prediction)
    Path("fitted.toml").write_text(fitted_text(report), "utf-8")
    scene = load_scene("fitted.toml")
    loaded = load_measurement(saved("swing.csv"), scene)
    assert "data.offsets" in loaded.summary
    assert np.median(loaded.measurement.q - SWING.q, axis=0) == pytest.approx([0, 0], abs=0.002)

    again = result_of(fit_report.reporting(scene, loaded))
    assert again.fit.offset == pytest.approx([0, 0], abs=0.002)
    assert again.scene.data.offsets == pytest.approx(ZEROS, abs=0.002)


def test_offsets_must_be_as_many_as_the_angles():
    result = swinglab("fit classic --set data.offsets=2deg", saved("swing.csv"))
    assert result.exit_code == 2
    assert "data.offsets" in result.stderr


def test_known_values_give_the_others_and_joules(tmp_path, monkeypatch):
    monkeypatch.setattr(fit_report, "predicting", no_prediction)
    settings = [f"parameters.{name}={RIG[name]}" for name in KNOWN]
    report = report_of(tmp_path, [*settings, f"data.known={','.join(KNOWN)}"])
    for name in ("lg2", "i1", "i2"):
        value, error = report.fit.parameters[name]
        assert abs(value - RIG[name]) < 4 * error
    curves = energy_curves(report.fit)
    assert curves.unit == "J"
    assert curves.measured == pytest.approx(true_energy(curves.t), rel=0.03)


def true_energy(t):
    c = constants(RIG)
    (q1, q2), (v1, v2) = SWING.q.T, SWING.v.T
    kinetic = c["A"] * v1**2 / 2 + c["D"] * v2**2 / 2 + c["B"] * v1 * v2 * np.cos(q1 - q2)
    return np.interp(t, SWING.t, kinetic + c["G1"] * (1 - np.cos(q1)) + c["G2"] * (1 - np.cos(q2)))


def test_the_energy_is_per_a_while_the_masses_are_unknown(report):
    curves = energy_curves(report.fit)
    assert curves.measured == pytest.approx(true_energy(curves.t) / constants(RIG)["A"], rel=0.01)
    v1, v2 = SWING.v[SWING.t < curves.t[-1]].T
    b1, b2 = (report.fit.combinations[name].value for name in ("b1/A", "b2/A"))
    heat = (b1 * v1**2 + b2 * (v2 - v1) ** 2).sum() * SWING.t[1]
    assert curves.expected[0] - curves.expected[-1] == pytest.approx(heat, rel=0.02)


def test_a_model_that_does_not_fit_says_so_everywhere(fit_as, report):
    poor = replace(report, fit=replace(report.fit, warnings=("It misses.",)), prediction="It is too short.")
    assert json.loads(fit_as(poor, "--json").stdout)["fits"] is False
    result = fit_as(poor, "-o out --format svg")
    assert result.exit_code == 1
    assert "Warning: It misses." in result.stderr
    for text in (result.stdout, *(Path("out", name).read_text("utf-8") for name in FILES)):
        assert "Do not trust this fit" in text


def test_an_interrupted_folder_is_never_mixed_with_the_one_that_it_replaces(fit_as, report, monkeypatch):
    Path("fitted.toml").write_text("earlier")
    refused = fit_as(report, "-o .")
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert "--force" in refused.stderr
    with handling_signals() as send:
        monkeypatch.setattr(FitFigures, "overlay", lambda self: send())
        assert fit_as(report, "-o . --force").exit_code == 130
    assert Path("fitted.toml").read_text("utf-8") == "earlier"
    assert load_scene("fitted-partial.toml").mechanism.values == report.fit.mechanism.values


def test_a_pendulum_at_rest_is_refused_and_leaves_no_folder():
    result = swinglab(
        "fit classic --json -o out --set data.unit=rad", saved("rest.csv", rows=ROWS * [1, 0, 0])
    )
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Error: rest.csv" in result.stderr
    assert not Path("out").exists()


def test_plot_starts_at_the_measurement_and_follows_its_clock_and_its_torques(monkeypatch):
    drawn = []
    monkeypatch.setattr(drawing, "write_figures", lambda traces, *_: drawn.append(traces) or [])
    settings = [f"--set=parameters.{name}={value}" for name, value in RIG.items()]
    driven = swing(seconds=0.4, torque=lambda t: (0.5 * t, -0.05))
    rows = np.column_stack([driven.t + 7, driven.q, 0.5 * driven.t, np.full_like(driven.t, -0.05)])
    table = saved("late.csv", headings=("t", "q1", "q2", "tau1", "tau2"), rows=rows)
    result = swinglab("plot classic -o out --data", table, *settings)
    assert result.exit_code == 0, result.stderr
    (traces,) = drawn
    assert traces.time_range == pytest.approx(rows[[0, -1], 0])
    dots, *_ = drawing.against_time(traces, 1).axes[0].lines
    assert dots.get_xydata() == pytest.approx(rows[:, [0, 2]], abs=1e-6)
    (run,) = traces.segments
    assert np.interp(rows[:, 0], run.t, run.values[:, 1, 0]) == pytest.approx(rows[:, 2], abs=0.02)


def test_plot_needs_an_end_without_a_measurement():
    result = swinglab("plot classic -o out")
    assert result.exit_code == 2
    assert "--until" in result.stderr
