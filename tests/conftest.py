import os
import signal

import pytest

from swinglab_language.catalogues import ENGLISH, choose_language

MOST_WORKERS = 8  # each holds its own Numba, SymPy and Matplotlib

# Started in a shell's background, the tests would inherit an ignored Ctrl-C, and pass that on to the program.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Pictures must not depend on the machine. The tests of the GPU ask for it.
os.environ["SWINGLAB_GPU"] = "false"

# Nor must words.
os.environ["SWINGLAB_LANG"] = ENGLISH


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_cmdline_main(config):
    """Run the whole suite on every core. `-n` in `addopts` would be an error without pytest-xdist."""
    options = config.option
    is_whole_suite = not options.file_or_dir
    is_worker = hasattr(config, "workerinput")
    if config.pluginmanager.hasplugin("xdist") and not is_worker:
        if is_whole_suite and options.numprocesses is None:
            options.numprocesses = "logical"
            options.maxprocesses = MOST_WORKERS
        if options.numprocesses and options.dist == "no":
            options.dist = "worksteal"  # keeps neighbouring tests together, with what they have derived
    return (yield)


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    choose_language(ENGLISH)
