"""`swinglab lyapunov`."""

import json
from math import log
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.analysis import Until, read_until, refusals
from app.cli.options import Overrides, SceneArgument, open_scene
from app.cli.progress import progress

if TYPE_CHECKING:
    from physics.chaos.lyapunov import Spectrum


def lyapunov(
    scene: SceneArgument,
    until: Until,
    as_json: Annotated[bool, typer.Option("--json", help="Print the numbers as JSON.")] = False,
    overrides: Overrides = None,
) -> None:
    """Estimate the Lyapunov exponents of a scene's lead.

    They are per second, largest first, each with its standard error. A positive one means chaos.
    The estimates settle slowly: allow some hundreds of swings.

    \b
    Examples:
      swinglab lyapunov classic --until 500
      swinglab lyapunov classic --until 500 --set start.q=[0.1,0.1] --json
    """
    from app.run.build import dynamics_of
    from physics.arrays import ensemble_of
    from physics.chaos.instruments import reachable
    from physics.chaos.lyapunov import follow_spectrum

    end, start = read_until(until), open_scene(scene, overrides)
    with refusals(scene, until=until), progress("Following", end) as reached:
        dynamics, lead = dynamics_of(start), ensemble_of(start.q, start.v)
        for spectrum in follow_spectrum(dynamics, lead, reachable(dynamics, lead, end)):
            reached(spectrum.t[-1])
    if as_json:
        numbers = {"exponents": spectrum.exponents.tolist(), "uncertainty": spectrum.uncertainty.tolist()}
        print(json.dumps({**numbers, "sum": float(spectrum.exponents.sum()), "time": end}))
    else:
        print(_report(spectrum, end))


def _report(spectrum: "Spectrum", end: float) -> str:
    exponents, errors = spectrum.exponents, spectrum.uncertainty
    lines = [f"Lyapunov exponents over {end:g} s, per second"]
    lines += [f"{each:+12.5f} +- {error:.5f}" for each, error in zip(exponents, errors, strict=True)]
    lines.append(f"{exponents.sum():+12.5f} in all")
    if spectrum.chaotic:
        lines.append(f"Over this run a small error doubles every {log(2) / exponents[0]:.3g} s.")
    else:
        lines.append("No exponent is clearly above 0: this run shows no chaos.")
    return "\n".join(lines)
