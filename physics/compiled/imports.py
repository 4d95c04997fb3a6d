"""Finding the source files that a file depends on, without running any of them.

A package's `__init__.py` counts only where the package itself is imported, or a name that is not one of its
modules. If every parent counted, then through `physics/__init__.py` each file would depend on all the others.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from numba.core.compiler_lock import global_compiler_lock

PROJECT = Path(__file__).resolve().parents[2]
PACKAGES = ("app", "physics")

# The fields that hold statements. Looking only in these is much quicker than visiting every expression.
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


@cache
def source_of(file: Path) -> bytes:
    """With the same line ends on every platform."""
    return file.read_bytes().replace(b"\r\n", b"\n")


def dependencies(file: Path, project: Path = PROJECT) -> list[Path]:
    """The file, then each file of the project that it imports, directly or not, in a fixed order."""
    files = [file]
    for each in files:
        files += [imported for imported in _imported_files(each, project) if imported not in files]
    return files


@cache
def _imported_files(file: Path, project: Path) -> tuple[Path, ...]:
    try:
        # In Python 3.11, two threads that parse at once can fail. Numba parses while it holds this lock.
        with global_compiler_lock:
            tree = _tree_with_imports(source_of(file))
    except (SyntaxError, ValueError):  # half edited since it was imported
        return ()
    found: list[Path | None] = []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            found += [_file_of(project, alias.name) for alias in node.names if _is_ours(alias.name)]
        elif isinstance(node, ast.ImportFrom) and node.level:
            found += _files_from(node, file.parents[node.level - 1])
        elif isinstance(node, ast.ImportFrom) and _is_ours(node.module or ""):
            found += _files_from(node, project)
    return tuple(dict.fromkeys(each for each in found if each is not None))


def _tree_with_imports(source: bytes) -> ast.AST:
    """Most files import only at the top, and parsing all the rest would slow every launch."""
    end = source.find(b"\n\n", source.rfind(b"import") + 1)
    if end >= 0:
        with suppress(SyntaxError):  # the cut fell within a statement
            return ast.parse(source[:end])
    return ast.parse(source)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    for block in BLOCKS:
        for statement in getattr(node, block, ()):
            yield statement
            yield from _statements(statement)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] in PACKAGES


def _files_from(node: ast.ImportFrom, root: Path) -> Iterator[Path | None]:
    """Each name after `import` is a module of a package, or else comes from the file named after `from`."""
    module = node.module or ""
    folder = root.joinpath(*module.split("."))
    own_file = _file_of(root, module)
    if not folder.is_dir():
        yield own_file
        return
    for alias in node.names:
        if alias.name == "*":  # `__all__` may list any of the modules
            yield from sorted(folder.glob("*.py"))
        else:
            yield _file_of(folder, alias.name) or own_file


def _file_of(root: Path, module: str) -> Path | None:
    path = root.joinpath(*module.split("."))
    for file in (path / "__init__.py", path.with_name(f"{path.name}.py")):
        if file.is_file():
            return file
    return None
