from contextlib import contextmanager

import pytest


@contextmanager
def disk_full_after(size):
    """No file of this process can grow past this many bytes, even for the superuser."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
