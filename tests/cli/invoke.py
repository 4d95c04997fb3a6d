import shlex

from typer.testing import CliRunner

from app.cli.program import program


def swinglab(line, *arguments):
    """Run a command line in this process. Any further arguments are passed as they are."""
    return CliRunner().invoke(program, [*shlex.split(line), *arguments], catch_exceptions=False)
