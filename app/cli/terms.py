"""`swinglab terms`."""

import json
from typing import Annotated

import typer

from app.cli.options import AsJson, Overrides, SceneArgument, open_scene, reading_option
from app.cli.planning import planned
from app.scene.errors import SceneError
from swinglab_language import tr


def terms(
    scene_name: SceneArgument,
    torque: Annotated[
        str | None,
        typer.Option(
            metavar="LIST",
            help='Find dv/dt for these joint torques (forward dynamics), as in --torque "[0, 1]".',
        ),
    ] = None,
    acceleration: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Find the joint torques that give this dv/dt (inverse dynamics)."),
    ] = None,
    as_json: AsJson = False,
    overrides: Overrides = None,
) -> None:
    """Print M, h, g and the Jacobians at a scene's start.

    They are the terms of M dv/dt + h + g = Q. They are printed as formulas, and as numbers with units.
    The torque comes from the scene's own motors, unless you give --torque or --acceleration.

    \b
    Examples:
      swinglab terms arm --set "start.q=[30deg, 60deg]" --set "start.v=[1, 2]"
      swinglab terms arm --acceleration "[0, 0]"
      swinglab terms telescopic --torque "[5, 0]" --json
    """
    import physics
    from app.cli.terms_text import terms_text
    from app.run.build import SceneDynamics
    from app.scene.control import torque_units
    from physics.dynamics import generalised_force

    if torque is not None and acceleration is not None:
        reason = tr("the acceleration follows from --torque; give only one of the two")
        raise SceneError("--acceleration", reason, acceleration)
    scene = open_scene(scene_name, overrides)
    mechanism = scene.mechanism
    at_start = physics.terms(mechanism, scene.q, scene.v, scene.t)
    if acceleration is not None:
        units = [f"{coordinate.unit}/s²" for coordinate in mechanism.coordinates]
        torques = at_start.inverse(_read_list(acceleration, "--acceleration", units)).tolist()
    elif torque is not None:
        torques = _read_list(torque, "--torque", torque_units(mechanism))
    else:
        motors = SceneDynamics.of(planned(scene)).at_start.forces
        forces = (generalised_force(motor, mechanism, scene.q, scene.v, scene.t) for motor in motors)
        torques = at_start.at_joints(sum(forces, 0 * at_start.h)).tolist()
    results = {"q": list(scene.q), "v": list(scene.v), **at_start.as_dict(), "torque": torques}
    results["friction"] = (at_start.friction_under(torques) + 0.0).tolist()
    results["acceleration"] = (at_start.forward(torques) + 0.0).tolist()  # adding 0 turns -0 into 0
    print(json.dumps(results) if as_json else terms_text(mechanism, results))


def _read_list(text: str, key: str, units: list[str]) -> list[float]:
    from app.scene.readers import bounded, entries

    with reading_option(key):
        return [bounded(unit)(entry) for unit, entry in zip(units, entries(text, len(units)), strict=True)]
