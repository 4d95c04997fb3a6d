import ast
from pathlib import Path

ROOT = Path(__file__).parents[2]


def called_names(path):
    """Of what the file calls, each under the name that it was defined with."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    renamed = {node.asname: node.name for node in nodes if isinstance(node, ast.alias)}
    for node in nodes:
        if isinstance(node, ast.Call):
            name = ast.unparse(node.func).rpartition(".")[2]
            yield renamed.get(name, name)


def test_only_the_builder_constructs_dynamics_or_a_stepper():
    """A second builder could give an instrument other forces than the run's."""
    builders = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "app").rglob("*.py")
        if any(name == "Dynamics" or name.endswith("Stepper") for name in called_names(path))
    }
    assert builders == {"app/run/build.py"}
