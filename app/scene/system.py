"""The keys that say which mechanism a scene holds: `system` and [parameters]."""

from app.scene.errors import SceneError
from app.scene.readers import one_of, quantity
from app.scene.table import Document, Table
from physics.errors import InvalidValue
from physics.mechanisms.catalogue import CATALOGUE
from physics.mechanisms.mechanism import Mechanism

SYSTEM_KEYS = ("system", "parameters")


def read_mechanism(top: Table) -> Mechanism:
    name = top.read("system", one_of(CATALOGUE), None)
    if name is None:
        choices = " or ".join(f'system = "{each}"' for each in CATALOGUE)
        raise SceneError("system", f"is missing; start the file with {choices}")
    kind = CATALOGUE[name]
    units = {each.name: each.unit for each in kind.parameters}
    table = Table("parameters", top.given.get("parameters"), units)
    try:
        return kind(**{key: table.read(key, quantity(units[key]), None) for key in table.given})
    except InvalidValue as error:
        given = table.given[error.key] if error.key in table else error.value
        raise SceneError(table.path(error.key), error.reason, given) from None


def write_mechanism(mechanism: Mechanism) -> Document:
    """Only the parameters that were set, so that the others keep following their formulas."""
    return {"system": mechanism.name, "parameters": dict(mechanism.given)}
