import time
from concurrent.futures import Future

import pytest

from app.files import write_atomically
from app.film.writing import save_sequence
from tests.faults import handling_signals

PICTURE = Future()
PICTURE.set_result(b"a picture")


@pytest.mark.parametrize("presses", [1, 3])
def test_ctrl_c_waits_for_the_write_under_way(presses, tmp_path, monkeypatch):
    def save_slowly(*arguments):
        for _ in range(presses):
            send()
            time.sleep(0.02)
        return write_atomically(*arguments)

    def pictures():
        yield PICTURE
        for _ in range(1000):
            time.sleep(0.01)

    monkeypatch.setattr("app.film.writing.write_atomically", save_slowly)
    with handling_signals() as send, pytest.raises(KeyboardInterrupt) as caught:
        save_sequence(pictures(), tmp_path / "%d.png")
    assert list(tmp_path.iterdir()) == [tmp_path / "0.png"]
    assert caught.value.__notes__ == [f"The pictures up to {tmp_path / '0.png'} are complete."]


def test_a_sequence_that_meets_another_moves_aside_for_good(tmp_path):
    (tmp_path / "f1.png").write_text("other")
    (displaced,) = save_sequence([PICTURE] * 3, tmp_path / "f%d.png")
    assert displaced.explanation.endswith(f"from there on are named like {tmp_path / 'f1-2.png'}")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["f0.png", "f1-2.png", "f1.png", "f2-2.png"]
    assert (tmp_path / "f1.png").read_text("utf-8") == "other"


@pytest.mark.parametrize("count", [1, 100])
def test_a_failed_write_stops_the_drawing(count, tmp_path):
    pictures = iter([PICTURE] * count)
    with pytest.raises(OSError) as caught:
        save_sequence(pictures, tmp_path / "missing" / "%d.png")
    assert caught.value.__notes__ == ["Nothing was kept."]
    assert len(list(pictures)) == max(0, count - 2)
