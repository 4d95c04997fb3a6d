import signal
import threading
import time

import numpy as np
import pytest

from app.film.writing import save_sequence

PICTURE = np.zeros((2, 2, 4), np.uint8)


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
@pytest.mark.parametrize("presses", [1, 3])
@pytest.mark.parametrize("count", [1, 5])
def test_ctrl_c_waits_for_the_write_under_way(count, presses, tmp_path, monkeypatch):
    def save_slowly(pixels, path, comment, quickly):
        for _ in range(presses):
            time.sleep(0.1)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        time.sleep(0.1)
        path.touch()

    monkeypatch.setattr("app.film.writing.save_picture", save_slowly)
    with pytest.raises(KeyboardInterrupt) as caught:
        save_sequence([PICTURE] * count, tmp_path / "%d.png", "")
    assert list(tmp_path.iterdir()) == [tmp_path / "0.png"]
    assert caught.value.__notes__ == [f"The pictures up to {tmp_path / '0.png'} are complete."]


@pytest.mark.parametrize("count", [1, 100])
def test_a_failed_write_stops_the_drawing(count, tmp_path):
    pictures = iter([PICTURE] * count)
    with pytest.raises(OSError) as caught:
        save_sequence(pictures, tmp_path / "missing" / "%d.png", "")
    assert caught.value.__notes__ == ["Nothing was kept."]
    assert len(list(pictures)) == max(0, count - 2)
