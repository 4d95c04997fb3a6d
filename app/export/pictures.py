"""Saving pictures, each with the scene that made it."""

import io
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.files import Replaceable, Saved, write_atomically


def save_picture(
    pixels: NDArray[np.uint8], path: Path, comment: str, quickly: bool = False, replaceable: Replaceable = ()
) -> Saved:
    """A canvas's pixels as a PNG, which takes its name only when it is complete."""
    from PIL import Image, PngImagePlugin  # not needed for the window to open

    metadata = PngImagePlugin.PngInfo()
    metadata.add_text("Software", "Swinglab")
    metadata.add_text("Comment", comment)
    height, width = pixels.shape[:2]
    picture = Image.frombytes("RGB", (width, height), pixels.data, "raw", "BGRX")
    content = io.BytesIO()
    picture.save(content, "png", pnginfo=metadata, compress_level=1 if quickly else 6)
    return write_atomically(path, content.getvalue(), replaceable)
