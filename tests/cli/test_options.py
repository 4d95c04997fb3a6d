import pytest

from app.cli.options import read_seconds, read_size
from app.scene.errors import SceneError


def test_sizes():
    for text in ("1280x720", "1280 × 720", "１２８０X720 px", "720p"):
        assert read_size(text, "--size") == (1280, 720)
    assert read_size("4K", "--size") == (3840, 2160)
    assert read_size("4320x7680", "--size") == (4320, 7680)
    for text in ("1280", "0x0", "7681x100", "5000x5000", "-1x720", "12.5x720"):
        with pytest.raises(SceneError, match="--size"):
            read_size(text, "--size")


def test_a_time_may_be_written_as_on_a_clock():
    assert [read_seconds(text, "") for text in ("0:30", "90:01.5", "1:02:03")] == [30, 5401.5, 3723]
