"""The command line: one file a command. Heavy imports go inside each, so that --help is instant."""

import signal
import sys

from app.cli.status import INTERRUPTED


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it cleans up as Ctrl-C does
    try:
        from app.cli.program import program

        program(sys.argv[1:] or ["play", "classic"], prog_name="swinglab")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
