"""`python -m tests.benchmarks.launch`: from launch to motion under Xvfb, the first time and later."""

import tempfile

from tests.benchmarks.window import play
from tests.window.real_window import environment_for, virtual_screen

SCENES = "classic", "thousand"  # only the second needs the light's kernels for its first frame


def launch_seconds(scene, display):
    """The first launch, and the best of the later ones."""
    with tempfile.TemporaryDirectory() as cache:
        environment = environment_for(display) | {"NUMBA_CACHE_DIR": cache}
        first = play(f"{scene} --quit-after 0", environment).launch_seconds
        play("thousand --quit-after 0", environment)  # compiles whatever was left for later
        return first, min(play(f"{scene} --quit-after 0", environment).launch_seconds for _ in range(3))


def main():
    with virtual_screen() as display:
        for scene in SCENES:
            first, later = launch_seconds(scene, display)
            print(f"{scene}, launch to motion: {first:.1f} s with an empty cache, then {later:.2f} s")


if __name__ == "__main__":
    main()
