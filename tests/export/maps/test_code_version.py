import pytest

from app.export.maps import code_version
from app.export.maps.code_version import CodeVersion

HELPERS = "abcde"


@pytest.fixture
def installed(tmp_path_factory, monkeypatch):
    def install(swinglab="1.0.0", numba="0.62.1", line_end="\n", edited=""):
        project = tmp_path_factory.mktemp("project")
        package = project / "physics"
        package.mkdir()
        main = package / "main.py"
        main.write_text(f"from physics import {', '.join(HELPERS)}\n", newline=line_end)
        for name in HELPERS:
            (package / f"{name}.py").write_text(f"edited = {name in edited}\n", newline=line_end)
        monkeypatch.setattr(code_version, "version", {"swinglab": swinglab, "numba": numba}.get)
        return CodeVersion.of(main, project)

    return install


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"line_end": "\r\n"}, ""),
        ({"numba": "0.62.7"}, ""),
        ({"numba": "0.63.1"}, "Numba 0.63 in place of 0.62"),
        ({"swinglab": "1.0.1", "edited": "a"}, "Swinglab 1.0.1 in place of 1.0.0"),
        ({"edited": "b"}, "different code in physics/b.py"),
        ({"edited": HELPERS}, "different code in physics/a.py, physics/b.py, physics/c.py and 2 more"),
    ],
)
def test_only_what_can_change_a_result_is_a_difference(installed, change, difference):
    assert installed(**change).difference_from(installed()) == difference
