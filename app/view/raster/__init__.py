"""Numba kernels that put anti-aliased shapes and light into pixels. Pixel (x, y) has its centre at +0.5."""
