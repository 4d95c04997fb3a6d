"""The command line: one file a command. Heavy imports go inside each, so that --help is instant."""

import gc
import io
import sys

from app.cli.status import INTERRUPTED, heed_interruptions


def main() -> None:
    gc.set_threshold(50_000)  # or collecting takes a tenth of the time that the imports do
    try:
        heed_interruptions()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack ° or π

        from app.cli.program import program

        program(sys.argv[1:] or ["play", "classic"], prog_name="swinglab")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
