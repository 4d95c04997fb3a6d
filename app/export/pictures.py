"""Saving pictures, each with the scene that made it."""

import io
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from app.files import Replaceable, Saved, write_atomically

Pixels: TypeAlias = NDArray[np.uint8]  # (height, width, 4): blue, green, red, unused


def save_picture(pixels: Pixels, path: Path, comment: str, replaceable: Replaceable = ()) -> Saved:
    """A canvas's pixels as a PNG, which takes its name only when it is complete."""
    return write_atomically(path, png_of(pixels, comment), replaceable)


def png_of(pixels: Pixels, comment: str, quickly: bool = False) -> bytes:
    from PIL import Image, PngImagePlugin  # not needed for the window to open

    metadata = PngImagePlugin.PngInfo()
    metadata.add_text("Software", "Swinglab")
    metadata.add_text("Comment", comment)
    height, width = pixels.shape[:2]
    picture = Image.frombytes("RGB", (width, height), pixels.data, "raw", "BGRX")
    content = io.BytesIO()
    picture.save(content, "png", pnginfo=metadata, compress_level=1 if quickly else 6)
    return content.getvalue()
