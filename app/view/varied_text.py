"""Words for the values of members that differ in a parameter."""

from typing import NamedTuple

import numpy as np

from app.scene.ensemble import varied_units
from app.scene.scene import Scene
from app.scene.text.writing import short
from app.view.numbers import subscripted

LEAST_DIGITS = 3
MOST_DIGITS = 15


class ValueTexts(NamedTuple):
    name: str
    values: list[str]  # with their unit


def value_texts(scene: Scene, members: list[int]) -> list[ValueTexts]:
    """For each parameter that differs, with enough digits to tell these members apart."""
    variation = scene.mechanism.variation
    if variation is None:
        return []
    units = varied_units(scene.mechanism)
    return [
        ValueTexts(
            subscripted(name), [f"{text} {units[name]}".rstrip() for text in _distinct(values.tolist())]
        )
        for name, values in variation.values(np.array(members)).items()
    ]


def _distinct(values: list[float]) -> list[str]:
    for digits in range(LEAST_DIGITS, MOST_DIGITS + 1):
        texts = [short(value, digits).replace("-", "−") for value in values]
        if len(set(texts)) == len(set(values)):
            break
    return texts
