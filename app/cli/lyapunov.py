"""`swinglab lyapunov`."""

import json
from collections.abc import Iterator
from dataclasses import replace
from math import log
from typing import TYPE_CHECKING

from app.cli.analysis import Until, analysis_errors, read_until
from app.cli.options import AsJson, Overrides, SceneArgument, open_scene, seconds_after
from app.cli.progress import progress
from app.cli.status import report_energy
from app.scene.limits import SHORTEST_STEP
from swinglab_language import tr

if TYPE_CHECKING:
    from physics.chaos.lyapunov import Spectrum


def lyapunov(
    scene_name: SceneArgument,
    until: Until,
    as_json: AsJson = False,
    overrides: Overrides = None,
) -> None:
    """Estimate the Lyapunov exponents of a scene.

    In an ensemble, only the lead is used, which is the first member. The exponents are per second, and the
    largest comes first. Each has its standard error. An exponent that stays positive suggests chaos.
    The estimates settle slowly, so let the run last for several hundred swings.

    \b
    Examples:
      swinglab lyapunov classic --until 500
      swinglab lyapunov classic --until 500 --set "start.q=[0.1, 0.1]" --json
    """
    from app.run.build import dynamics_of
    from physics.arrays import ensemble_of
    from physics.chaos.instruments import reachable
    from physics.chaos.lyapunov import follow_spectrum

    end = read_until(until)
    scene = open_scene(scene_name, overrides)
    seconds = seconds_after(scene.t, end, "--until", until, SHORTEST_STEP)
    with analysis_errors(scene_name, until=until), progress(tr("Simulating"), seconds) as reached:
        dynamics = replace(dynamics_of(scene), report=report_energy)
        lead = ensemble_of(scene.q, scene.v)
        end = reachable(dynamics, lead, end, start=scene.t)
        for spectrum in follow_spectrum(dynamics, lead, end, scene.t):
            reached(spectrum.t[-1])
    print(_as_json(spectrum, seconds) if as_json else _as_text(spectrum, seconds))


def _as_json(spectrum: "Spectrum", seconds: float) -> str:
    numbers = {
        "exponents": spectrum.exponents.tolist(),
        "uncertainty": spectrum.uncertainty.tolist(),
        "sum": float(spectrum.exponents.sum()),
        "time": seconds,
        "verdict": spectrum.verdict,
    }
    return json.dumps(numbers)


def _as_text(spectrum: "Spectrum", seconds: float) -> str:
    exponents = spectrum.exponents
    lines = [tr("Lyapunov exponents over {seconds:g} s, per second", seconds=seconds)]
    for exponent, error in zip(exponents, spectrum.uncertainty, strict=True):
        lines.append(f"{exponent:+12.5f} +- {error:.5f}")
    lines.append(tr("{total:+12.5f} in all", total=exponents.sum()))
    return "\n".join([*lines, *_conclusion(spectrum)])


def _conclusion(spectrum: "Spectrum") -> Iterator[str]:
    largest = spectrum.exponents[0]
    if spectrum.chaotic:
        yield tr("Over this run a small error doubles every {time:.3g} s.", time=log(2) / largest)
    elif spectrum.verdict == "unstable":
        yield tr("The motion is unstable: a small error doubles every {time:.3g} s.", time=log(2) / largest)
        yield tr(
            "That is not chaos, because the system is at rest, its motion keeps growing, "
            "or it has one coordinate and no drive."
        )
    elif spectrum.verdict == "regular":
        yield tr("A small error grows no faster than a power of t: this run shows no chaos so far.")
        yield tr("Weak chaos can take longer to show. To look for it, try a longer --until.")
    else:
        yield tr("This run is too short to tell whether the motion is chaotic. Try a longer --until.")
