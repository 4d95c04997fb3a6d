import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

import physics
from physics.compiled import cache
from physics.compiled.kernel import Callback, Kernel
from physics.custom.generated import GeneratedSource
from physics.mechanisms import chain_equations
from tests.faults import disk_full_after

PROBE = """
from physics.compiled.kernel import kernel
from physics.helper import factor

@kernel("float64(float64)")
def scaled(x):
    return factor() * x
"""
HELPER = """
from physics.compiled.kernel import inline

@inline
def factor():
    return {}
"""


def double(x):
    return 2 * x


def launch(kind):
    """The answer of a kernel built afresh, and whether it came from the disk."""
    compiled = kind(double, "float64(float64)").compiled
    if kind is Callback:
        return compiled.ctypes(4.0), bool(compiled.cache_hits)
    return compiled(4.0), bool(compiled.stats.cache_hits)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize("kind", [Kernel, Callback])
@pytest.mark.parametrize(("pattern", "kept"), [("*.nbi", 0.5), ("*.nbc", 0.5), ("*.nb?", 0)])
def test_a_truncated_file_is_replaced(folder, kind, pattern, kept):
    assert launch(kind) == (8, False)
    for file in folder.rglob(pattern):
        file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    assert launch(kind) == (8, False)
    assert launch(kind) == (8, True)


@pytest.mark.parametrize("kind", [Kernel, Callback])
def test_one_changed_byte_is_never_loaded(folder, kind):
    launch(kind)
    (file,) = folder.rglob("*.nbc")
    content = bytearray(file.read_bytes())
    content[content.index(b"ELF" if b"ELF" in content else b"double") + 200] ^= 1
    file.write_bytes(content)
    assert [launch(kind), launch(kind)] == [(8, False), (8, True)]


@pytest.mark.parametrize("kind", [Kernel, Callback])
def test_kernels_compile_when_the_cache_is_full(kind):
    with disk_full_after(100):
        assert launch(kind) == (8, False)
    assert [launch(kind), launch(kind)] == [(8, False), (8, True)]


def test_of_two_copies_that_start_at_once_only_one_compiles():
    imports = "from tests.physics.compiled.test_cache import *"
    command = [sys.executable, "-c", f"{imports}; print(flush=True); input(); print(*launch(Kernel))"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    copies = [subprocess.Popen(command, cwd=Path(__file__).parents[3], **pipes) for _ in "ab"]
    for each in copies:
        each.stdout.readline()
    for each in copies:
        print(file=each.stdin, flush=True)
    assert sorted(each.communicate()[0] for each in copies) == ["8.0 False\n", "8.0 True\n"]


def test_a_copy_that_never_finishes_compiling_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(cache, "LONGEST_WAIT_SECONDS", 0)
    launch(Kernel)
    with FileLock(cache.folder_for(double) / "compiling.lock"):
        assert launch(Kernel) == (8, False)
    assert launch(Kernel) == (8, True)


@pytest.mark.parametrize("kind", [Kernel, Callback])
def test_kernels_compile_where_the_cache_cannot_be_written(folder, kind):
    folder.write_text("a file in the folder's place stops even the superuser")
    assert launch(kind) == launch(kind) == (8, False)


def test_a_changed_helper_in_another_file_is_compiled_again(tmp_path):
    package = tmp_path / "physics"
    shutil.copytree(Path(physics.__file__).parent / "compiled", package / "compiled")
    (package / "__init__.py").touch()
    (package / "probe.py").write_text(PROBE)
    for factor in (2.0, 3.0):
        (package / "helper.py").write_text(HELPER.format(factor))
        command = [sys.executable, "-B", "-c", "from physics.probe import scaled; print(scaled(1.0))"]
        assert float(subprocess.check_output(command, cwd=tmp_path)) == factor
    assert len(list((tmp_path / "cache").rglob("*.nbc"))) == 2


def test_the_longest_paths_fit_windows_limit_under_a_long_user_name():
    GeneratedSource("def accelerate(p, at, out):\n    pass\n").kernels["accelerate"].prepare()
    Callback(chain_equations.accelerate.function, chain_equations.accelerate.signature).prepare()
    root = rf"C:\Users\{'x' * 64}\AppData\Local\swinglab\Cache\kernels"
    while_written = ".tmp." + 16 * "0"
    files = [each.relative_to(cache.cache_root()) for each in cache.cache_root().rglob("*.nbc")]
    paths = [rf"{root}\{each}{while_written}" for each in files]
    assert len(paths) == 2
    assert max(map(len, paths)) <= 259
