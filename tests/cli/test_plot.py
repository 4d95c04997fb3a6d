import errno
from pathlib import Path

import pytest
from PIL import Image

from app.export.figures import drawing
from tests.cli.invoke import swinglab

NAMES = {"q1", "q2", "v1", "v2", "tip", "phase", "energy"}


def plot(line):
    return swinglab(f"plot {line}")


def test_it_writes_pictures_fit_for_print():
    result = plot("twins --until 0.5 -o report/figures")
    assert (result.exit_code, result.output) == (0, "")
    assert {each.name for each in Path("report/figures").iterdir()} == {f"{name}.png" for name in NAMES}
    for path in Path("report/figures").iterdir():
        with Image.open(path) as picture:
            assert picture.width >= 1500
            assert round(picture.info["dpi"][0]) == 300


def test_files_are_replaced_only_with_force_and_only_all_together(monkeypatch):
    def full_disk(traces):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("q1.svg").write_text("earlier")
    line = "arm --until 0.1 -o . --format SVG"
    refused = plot(line)
    assert refused.exit_code == 2
    assert "q1.svg" in refused.stderr
    assert "--force" in refused.stderr
    with monkeypatch.context() as patch:
        patch.setattr(drawing, "tip_path", full_disk)
        assert plot(f"{line} --force").exit_code == 1
    assert [each.read_text("utf-8") for each in Path().iterdir()] == ["earlier"]
    assert plot(f"{line} --force").exit_code == 0
    assert "<svg" in Path("q1.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--until 1 -o new --format gif", 2, "png, svg, pdf"),
        ("--until -1 -o new", 2, "--until"),
        ("--until 1e7 -o new --set solver.dt=1e-9", 2, "steps"),
        ("--until 1 -o file", 2, "is a file"),
        ("--until 1 -o file/under", 2, "cannot be made"),
        ("--until 1 -o ''", 2, "folder's name"),
        ("--until 100 -o new/er --set solver.dt=0.5 --set solver.method=euler", 1, "finite"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(options, status, message):
    Path("file").touch()
    result = plot(f"classic {options}")
    assert result.exit_code == status
    assert message in result.stderr
    assert list(Path().iterdir()) == [Path("file")]
