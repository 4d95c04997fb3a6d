import errno
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

from app.files import Draft, is_same_output, name_fault, versions_of, write_atomically


@pytest.fixture(autouse=True, params=["hard links", "no hard links"])
def folder(request, tmp_path, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.chdir(tmp_path)
    if request.param == "no hard links":
        monkeypatch.setattr(Path, "hardlink_to", refuse)


def contents():
    return {each.name: each.read_bytes() for each in Path().iterdir()}


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("force", [False, True])
def test_writers_that_race_for_one_name_each_keep_their_work(force, live):
    writers = 6
    together = Barrier(writers)

    def write(number):
        with Draft(path, replaceable, live) as draft:
            draft.file.write(b"%d" % number)
            together.wait()
            return draft.publish()

    for attempt in range(10):
        path = Path(str(attempt), "a.txt")
        path.parent.mkdir()
        if force:
            path.write_text("earlier")
        replaceable = versions_of(path)
        with ThreadPoolExecutor(writers) as pool:
            saved = list(pool.map(write, range(writers)))
        assert [int(each.path.read_text("utf-8")) for each in saved] == list(range(writers))
        assert [each.path for each in saved if not each.obstacle] == [path]
        assert len(list(path.parent.iterdir())) == writers


def test_a_writer_cannot_come_between_the_check_and_the_replacing(monkeypatch):
    path = Path("a.txt")
    path.write_text("earlier")
    replaceable = versions_of(path)
    monkeypatch.setattr("shutil.copymode", lambda *_: write_atomically(path, b"second", replaceable))
    write_atomically(path, b"first", replaceable)
    assert contents() == {"a.txt": b"first", "a-2.txt": b"second"}


def test_a_file_that_another_program_holds_open_stays_and_so_does_the_new_work(monkeypatch):
    replace = Path.replace

    def as_on_windows(source, target):
        if target == path:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    path = Path("a.csv")
    path.write_text("earlier")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    saved = write_atomically(path, b"new", versions_of(path))
    assert saved.explanation.startswith("a.csv could not be written (Access is denied)")
    assert saved.explanation.endswith(", so this output is in a-2.csv")
    assert contents() == {"a.csv": b"earlier", "a-2.csv": b"new"}


def test_a_draft_is_visible_and_leaves_an_earlier_partial_file_alone():
    Path("a-partial.txt").write_text("earlier")
    with Draft(Path("a.txt")):
        assert contents().keys() == {"a-partial.txt", "a-partial-2.txt"}
    assert contents() == {"a-partial.txt": b"earlier"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's modes and symbolic links")
def test_the_longest_name_is_replaced_through_a_link_and_keeps_its_mode():
    path = Path("é" * 125 + "x.csv")
    path.touch(0o600)
    link = Path("link.csv")
    link.symlink_to(path)
    assert write_atomically(link, b"new", versions_of(link)).path == link
    assert link.is_symlink() and contents() == {path.name: b"new", link.name: b"new"}
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("other", ["x.json", "x-2.mp4", "x-partial.mp4", "x", "y.mp4"])
def test_like_names_are_different_outputs(other):
    assert is_same_output(Path("x.mp4"), Path("x.mp4").absolute())
    assert not is_same_output(Path("x.mp4"), Path(other))
    assert not is_same_output(Path(other), Path("x.mp4"))
    assert not contents()


def test_the_names_that_windows_forbids():
    forbidden = ["con", "Aux.csv", "com1 .tar.gz", "a:b.csv", "a?.png", "a.", "a.csv ", "x" * 256]
    allowed = ["control.csv", "com10.csv", "a.con", "振り子 %04d.png", ""]
    assert [name for name in forbidden + allowed if name_fault(name, "win32")] == forbidden
    assert not any(name_fault(name, "linux") for name in forbidden)
