"""What a bifurcation diagram varies and shows, from the names that a scene or a command gives."""

from collections import Counter

from app.scene.errors import SceneError
from app.scene.readers import one_of
from app.scene.start import start_keys, variables
from physics.custom.system import Custom
from physics.mechanisms.description import Parameter
from physics.mechanisms.mechanism import Mechanism


def varied_parameter(mechanism: Mechanism, name: str, key: str = "view.bifurcation_vary") -> Parameter:
    """With no name, the one that seems to be the strength of the drive."""
    by_name = {each.name: each for each in mechanism.parameters}
    try:
        return by_name[one_of(by_name)(name)] if name else mechanism.parameters[_drive_strength(mechanism)]
    except SceneError as error:
        raise error.under(key) from None


def shown_variable(mechanism: Mechanism, name: str, key: str = "view.bifurcation_show") -> int:
    """Its place among q1 .. qn, v1 .. vn. A custom system's x and x' also go by those names."""
    listed = list(variables(mechanism))
    own_names = mechanism.definition.coordinates if isinstance(mechanism, Custom) else ()
    meanings = {
        alias: each for alias, each in start_keys(mechanism.size, own_names).items() if each in listed
    }
    try:
        return listed.index(meanings[one_of(meanings)(name)])
    except SceneError as error:
        raise error.under(key) from None


def _drive_strength(mechanism: Mechanism) -> int:
    """Of the parameters that multiply a function of the time, the one that is used least. Else the first."""
    if not isinstance(mechanism, Custom):
        return 0
    nodes = [node for each in mechanism.parsed.written for node in each.tree.walk()]
    uses = Counter(node.value for node in nodes if node.kind == "p")
    drives = [
        node
        for node in nodes
        if node.kind == "product" and node.uses("t") and all(each.kind != "t" for each in node.operands)
    ]
    factors = [each.value for node in drives for each in node.operands if each.kind == "p"]
    return int(min(factors, key=lambda index: uses[index], default=0))
