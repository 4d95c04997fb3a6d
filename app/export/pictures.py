"""Saving pictures, each with the scene that made it."""

import io
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from app.export.alpha import straight_alpha
from app.files import Replaceable, Saved, write_atomically

# (height, width, 4): blue, green, red and alpha. The colours are premultiplied, so they are those over black.
Pixels: TypeAlias = NDArray[np.uint8]


def save_picture(
    pixels: Pixels, path: Path, comment: str, replaceable: Replaceable = (), alpha: bool = False
) -> Saved:
    """A canvas's pixels as a PNG, which takes its name only when it is complete."""
    return write_atomically(path, png_of(pixels, comment, alpha=alpha), replaceable)


def png_of(pixels: Pixels, comment: str, quickly: bool = False, alpha: bool = False) -> bytes:
    from PIL import Image, PngImagePlugin  # not needed for the window to open

    metadata = PngImagePlugin.PngInfo()
    metadata.add_text("Software", "Swinglab")  # not translated
    metadata.add_text("Comment", comment)  # not translated
    height, width = pixels.shape[:2]
    if alpha:
        picture = Image.frombytes("RGBA", (width, height), straight_alpha(pixels).data, "raw", "BGRA")
    else:
        picture = Image.frombytes("RGB", (width, height), pixels.data, "raw", "BGRX")
    content = io.BytesIO()
    picture.save(content, "png", pnginfo=metadata, compress_level=1 if quickly else 6)
    return content.getvalue()
