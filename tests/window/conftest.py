import pytest

from tests.window.desk import Desk
from tests.window.real_window import RealWindow, virtual_screen


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """Opens a scene in a window with no screen and no clock."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.chdir(tmp_path)
    opened = []
    yield lambda *arguments, **options: opened.append(Desk(*arguments, **options)) or opened[-1]
    for each in opened:
        each.close()


@pytest.fixture(scope="session")
def screen():
    with virtual_screen() as display:
        if display is None:
            pytest.skip("needs Xvfb and xdotool")
        yield display


@pytest.fixture
def window(screen, tmp_path):
    """Launches `swinglab play` on a real X server."""
    opened = []
    yield lambda *arguments: opened.append(RealWindow(screen, tmp_path, *arguments)) or opened[-1]
    for each in opened:
        each.process.kill()
        each.process.wait()
