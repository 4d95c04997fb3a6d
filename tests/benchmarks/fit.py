"""`python -m tests.benchmarks.fit FOLDER`: two real pendulums, each fitted from `classic`.

The folder holds these files, which do not come with Swinglab:

encoder.csv   29 s from Kaheman et al., arXiv 2205.06231, dynamicslab/MultiArm-Pendulum (MIT licence): every
              tenth sample, as t, q1, q2 with hanging at 0. The ratios below follow from its builders' values.
camera.csv    The first 4,000 rows of run 0 of IBM's Double Pendulum Chaotic Dataset (CDLA-Sharing-1.0).
              Its ratios below are from an earlier fit by another program, so they are no ground truth.
"""

import json
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

PROGRAM = [sys.executable, "-c", "from app.cli import main; main()"]
NAMES = "B/A", "D/A", "G1/A", "G2/A"


class Rig(NamedTuple):
    file: str
    ratios: tuple[float, ...]
    settings: tuple[str, ...] = ()


RIGS = (
    Rig("encoder.csv", (0.49135, 0.55685, 58.96, 27.90)),
    Rig("camera.csv", (0.1033, 0.0759, 69.0, 6.98), ("data.columns=y0,x0,y1,x1,y2,x2", "data.fps=400")),
)


def timed_fit(data, settings=()):
    """The whole command, with its launch, its reading and its test of prediction."""
    options = [f"--set={each}" for each in settings]
    began = perf_counter()
    done = subprocess.run([*PROGRAM, "fit", "classic", data, "--json", *options], capture_output=True)
    if not done.stdout:
        sys.exit(done.stderr.decode())
    return json.loads(done.stdout), perf_counter() - began


def main(folder):
    timed_fit("made-up-swing")  # compiles whatever is missing
    for rig in RIGS:
        result, seconds = timed_fit(str(Path(folder, rig.file)), rig.settings)
        verdict = "fits" if result["fits"] else "DOES NOT FIT"
        print(f"{rig.file}: {seconds:.1f} s, {verdict}, {result['rms_deg']:.3f} deg RMS")
        for name, reference in zip(NAMES, rig.ratios, strict=True):
            value, error = (result["combinations"][name][key] for key in ("value", "error"))
            print(f"  {name:5}{value:10.5g} +- {error:<8.2g}{value / reference - 1:+.2%} from {reference}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
