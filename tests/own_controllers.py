"""Controller files for the tests."""

import re

from tests.examples import ROOT

EXAMPLE = re.search(r"```py\n(.*?)```", (ROOT / "docs" / "own-controller.md").read_text("utf-8"), re.DOTALL)[
    1
]


def written(path, text=EXAMPLE):
    path.write_text(text, "utf-8")
    return path


def function_in(text=EXAMPLE):
    names = {}
    exec(text, names)
    return names["control"]
