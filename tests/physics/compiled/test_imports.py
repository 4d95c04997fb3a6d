import ast
from concurrent.futures import ThreadPoolExecutor
from time import sleep

import pytest

from physics.compiled.cache import source_digest
from physics.compiled.imports import PROJECT, dependencies

FILES = {
    "physics/__init__.py": "from physics.unrelated import everything",
    "physics/unrelated.py": "",
    "physics/helper.py": "",
    "physics/other.py": "",
    "physics/outer.py": "import physics.helper",
    "physics/circular.py": "from physics.inner import probe",
    "physics/inner/__init__.py": "from .tools import tool",
    "physics/inner/tools.py": "",
    "app/colours.py": "",
    "numpy/__init__.py": "",
}
PROBE = "physics/inner/probe.py"
HELPER = {"physics/helper.py"}
TOOLS = {"physics/inner/tools.py"}
INNER = {"physics/inner/__init__.py", *TOOLS}


def write_project(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("import physics.helper", HELPER),
        ("import physics.helper as h", HELPER),
        ("x = 1\n\ntry:\n    import physics.helper\n\nfinally:\n    pass", HELPER),
        ("from physics import (\n\n    helper,\n)\n\nx = 1", HELPER),
        ("import os, physics.helper, app.colours", {*HELPER, "app/colours.py"}),
        ("from physics.helper import factor", HELPER),
        ("from physics.helper import factor as f", HELPER),
        ("from physics.helper import *", HELPER),
        ("from physics import helper", HELPER),
        ("from physics import helper as h", HELPER),
        ("from physics import (\n    helper,  # why\n    other,\n)", {*HELPER, "physics/other.py"}),
        ("x = 1; from physics \\\n    import helper", HELPER),
        ("from . import tools", TOOLS),
        ("from .tools import tool", TOOLS),
        ("from .. import helper", HELPER),
        ("from ..helper import factor", HELPER),
        ("def f():\n    from physics.helper import factor", HELPER),
        ("class A:\n    def f(self):\n        import physics.helper", HELPER),
        ("if x:\n    pass\nelse:\n    import physics.helper", HELPER),
        ("try:\n    pass\nexcept OSError:\n    import physics.helper", HELPER),
        ("try:\n    pass\nfinally:\n    import physics.helper", HELPER),
        ("match x:\n    case 1:\n        import physics.helper", HELPER),
        ("from physics.inner import tool", INNER),
        ("from . import tool", INNER),
        ("from . import *", INNER),
        ("from physics import inner", INNER),
        ("import physics.inner", INNER),
        ("from physics import everything", {"physics/__init__.py", "physics/unrelated.py"}),
        ("import physics.outer", {"physics/outer.py", *HELPER}),
        ("import physics.circular", {"physics/circular.py"}),
        ("import numpy\nfrom numpy import sin", set()),
        ('"""\nfrom physics.helper import factor\n"""', set()),
        ("import physics.missing", set()),
        ("def half_written(", set()),
    ],
)
def test_each_form_of_import_is_followed(tmp_path, source, wanted):
    write_project(tmp_path, FILES | {PROBE: source})
    found = [each.relative_to(tmp_path).as_posix() for each in dependencies(tmp_path / PROBE, tmp_path)]
    assert sorted(found) == sorted({PROBE, *wanted})


def test_the_digest_follows_what_is_imported_and_nothing_else(tmp_path):
    def digest(folder, changes):
        write_project(tmp_path / folder, FILES | {PROBE: "from .. import outer"} | changes)
        return source_digest(tmp_path / folder / PROBE, tmp_path / folder)

    original = digest("original", {})
    assert digest("unrelated", {"physics/unrelated.py": "x = 1"}) == original
    assert digest("imported", {"physics/helper.py": "x = 1"}) != original


def test_a_force_depends_on_no_mechanism():
    files = dependencies(PROJECT / "physics/forces/hand.py")
    assert PROJECT / "physics/compiled/lanes.py" in files
    assert PROJECT / "physics/__init__.py" not in files
    assert not any(each.parent.name == "mechanisms" for each in files)


def test_two_threads_never_parse_at_once(tmp_path, monkeypatch):
    """Python 3.11 counts the depth of all threads' trees in one place, and raises SystemError."""
    parsing = []
    company = []

    def slow_parse(source, parse=ast.parse):
        parsing.append(source)
        sleep(0.02)
        company.append(len(parsing))
        parsing.pop()
        return parse(source)

    files = [tmp_path / f"{name}.py" for name in "abc"]
    for file in files:
        file.touch()
    with monkeypatch.context() as patch, ThreadPoolExecutor(3) as threads:
        patch.setattr(ast, "parse", slow_parse)
        list(threads.map(dependencies, files))
    assert company == [1, 1, 1]
