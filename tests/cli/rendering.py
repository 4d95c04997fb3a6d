"""Running `swinglab render`, and reading what it writes."""

from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from app.film.renderer import Renderer
from app.scene.storage import load_scene
from tests.cli.invoke import swinglab


def render(line, status=0):
    """With no workers, since whether they start depends on the computer's speed. tests/film tests them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("app.film.parallel.START_SECONDS", np.inf)
        result = swinglab(f"render {line}")
    assert (result.exit_code, result.stdout) == (status, ""), result.stderr
    return result.stderr


def interrupt_at(last, monkeypatch):
    """As if Ctrl-C were pressed after that many frames."""
    open_shutter = Renderer.open_shutter

    def interrupted(renderer, frame):
        if frame == last:
            raise KeyboardInterrupt
        open_shutter(renderer, frame)

    monkeypatch.setattr(Renderer, "open_shutter", interrupted)


def decoded(path):
    with av.open(str(path)) as film:
        return [frame.to_ndarray(format="rgb24").astype(float) for frame in film.decode(video=0)]


def picture(path):
    return np.array(Image.open(path), float)


def recorded_scene(path):
    if path.endswith(("png", "gif")):
        info = Image.open(path).info
        text = info.get("Comment") or info["comment"].decode()
    else:
        with av.open(path) as film:
            text = {key.lower(): value for key, value in film.metadata.items()}["comment"]
    Path("recorded.toml").write_text(text, "utf-8")
    return load_scene("recorded.toml")
