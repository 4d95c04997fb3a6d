"""Saving pictures, each with the scene that made it."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.files import Draft


def save_picture(pixels: NDArray[np.uint8], path: Path, comment: str, quickly: bool = False) -> None:
    """A canvas's pixels as a PNG, which takes its name only when it is complete."""
    from PIL import Image, PngImagePlugin  # not needed for the window to open

    metadata = PngImagePlugin.PngInfo()
    metadata.add_text("Software", "Swinglab")
    metadata.add_text("Comment", comment)
    height, width = pixels.shape[:2]
    picture = Image.frombytes("RGB", (width, height), pixels.data, "raw", "BGRX")
    with Draft(path) as draft:
        picture.save(draft.file, "png", pnginfo=metadata, compress_level=1 if quickly else 6)
        draft.publish()
