"""The command line: one file for each command. Heavy imports go inside each, so that --help is instant."""

import gc
import io
import sys
import warnings

from app.interruptions import handle_interruptions, ignore_interruptions


def main() -> None:
    handle_interruptions()
    gc.set_threshold(50_000)  # otherwise garbage collection takes a tenth of the imports' time
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal keeps its own encoding, which may lack ° or π.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")

    from app.cli.program import program

    # A scene gives its own warning, which knows whether a unit was written.
    warnings.filterwarnings("ignore", r".*numpy\.radians\(", module=r"app\.")  # not translated
    try:
        program(sys.argv[1:], prog_name="swinglab")
    finally:
        ignore_interruptions()
