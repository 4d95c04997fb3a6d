"""Poles: the eigenvalues of a linear system, per second."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Poles = NDArray[np.complex128]

# As shares of a pole's size. Rounding splits a double pole, as at critical damping, by far more than it
# moves a single one.
LEAST_REAL = 1e-9
LEAST_IMAGINARY = 1e-4


def tidied(eigenvalues: ArrayLike) -> Poles:
    """The least stable first, and with no part that is only rounding."""
    poles = np.array(eigenvalues, complex)
    sizes = np.abs(poles)
    poles.real[np.abs(poles.real) <= LEAST_REAL * sizes] = 0
    poles.imag[np.abs(poles.imag) <= LEAST_IMAGINARY * sizes] = 0
    return poles[np.lexsort([-poles.imag, np.abs(poles.imag), -poles.real])]


def pole_texts(poles: Poles, digits: int = 3) -> list[str]:
    """One for each real pole, and one for each pair."""
    return [pole_text(pole, digits) for pole in poles.tolist() if pole.imag >= 0]


def pole_text(pole: complex, digits: int = 3) -> str:
    """A complex pole stands for its conjugate too."""
    real = f"{pole.real:z.{digits}g}"
    imaginary = f"{abs(pole.imag):.{digits}g}i"
    if not pole.imag:
        return real
    return f"{real} ± {imaginary}" if pole.real else f"±{imaginary}"
