"""The keys that say which mechanism a scene holds: `system`, [parameters] and a system's own tables."""

from app.scene.custom import read_custom, write_custom
from app.scene.errors import SceneError, Warn
from app.scene.joint_limits import warn_of_degrees_in_limits
from app.scene.links import read_chain, write_chain
from app.scene.readers import one_of, quantity
from app.scene.table import Document, Table
from physics.custom.system import Custom
from physics.errors import InvalidValue
from physics.mechanisms.catalogue import CATALOGUE
from physics.mechanisms.chain import Chain
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import alternatives, tr

SYSTEM_KEYS = ("system", "parameters", "links", "custom")
SYSTEMS = (*CATALOGUE, Custom.name)


def read_mechanism(top: Table, warn: Warn) -> Mechanism:
    mechanism = _read_system(top, warn)
    warn_of_degrees_in_limits(mechanism, warn)
    return mechanism


def _read_system(top: Table, warn: Warn) -> Mechanism:
    name = top.read("system", one_of(SYSTEMS), None)
    if name is None:
        choices = alternatives(f'system = "{each}"' for each in SYSTEMS)
        raise SceneError("system", tr("is missing; start the file with {choices}", choices=choices))
    if "custom" in top and name != Custom.name:
        raise SceneError("custom", tr('is for system = "custom", and this is a {name}', name=name))
    if name == Chain.name:
        return read_chain(top.given.get("links"), top.given.get("parameters"))
    if "links" in top:
        raise SceneError(
            "links", tr('are for system = "chain"; {name} has its values under [parameters]', name=name)
        )
    if name == Custom.name:
        return read_custom(top, warn)
    return _read_built_in(CATALOGUE[name], top.given.get("parameters"))


def _read_built_in(kind: type[Mechanism], parameters: object) -> Mechanism:
    units = {each.name: each.unit for each in kind.parameters}
    table = Table("parameters", parameters, units)
    try:
        return kind(**{key: table.read(key, quantity(units[key]), None) for key in table.given})
    except InvalidValue as error:
        given = table.given[error.key] if error.key in table else error.value
        raise SceneError(table.path(error.key), error.reason, given) from None


def write_mechanism(mechanism: Mechanism) -> Document:
    """Only the parameters that were set, so that the others keep following their formulas."""
    if isinstance(mechanism, Custom):
        return {"system": mechanism.name, **write_custom(mechanism)}
    if isinstance(mechanism, Chain):
        return {"system": mechanism.name, **write_chain(mechanism)}
    return {"system": mechanism.name, "parameters": dict(mechanism.given)}
