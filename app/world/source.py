"""What can be played or rendered: a scene or a take."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from app.scene.scene import Scene
from app.scene.storage import load_scene
from app.world.take.take import Take, is_take, load_take

Source: TypeAlias = Scene | Take


def load_source(name: str, overrides: Sequence[str], warn: Callable[[str], None]) -> Source:
    load = load_take if is_take(name) else load_scene
    return load(name, overrides, warn)


def scene_of(source: Source) -> Scene:
    return source.scene if isinstance(source, Take) else source
