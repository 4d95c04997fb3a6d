"""A chain's [[links]]."""

from collections.abc import Mapping
from dataclasses import asdict

from app.scene.errors import SceneError
from app.scene.readers import one_of, quantity
from app.scene.table import Document, Table
from physics.errors import InvalidValue
from physics.mechanisms.chain import JOINTS, LINK_KEYS, MOST_LINKS, Chain, Link
from physics.mechanisms.links import GRAVITY, link_parameters


def read_chain(links: object, parameters: object) -> Chain:
    """Link 2's `m` is also `m2` under [parameters], which wins, so `--set` and sliders can reach it."""
    if not isinstance(links, list) or not all(isinstance(each, Mapping) for each in links) or not links:
        raise SceneError("links", 'a chain needs a [[links]] table for each link, with joint = "revolute"')
    if len(links) > MOST_LINKS:
        raise SceneError("links", f"a chain has at most {MOST_LINKS} links, not {len(links)}")
    joints, units, homes = [], {GRAVITY.name: GRAVITY.unit}, {}
    for k, given in enumerate(links, start=1):
        link = Table(f"link {k}", given, ("joint", *LINK_KEYS))
        joints.append(link.read("joint", one_of(JOINTS), "revolute"))
        for key, each in zip(LINK_KEYS, link_parameters(k, False, joints[-1] == "prismatic"), strict=True):
            units[each.name], homes[each.name] = each.unit, (link, key)
    table = Table("parameters", parameters, units)
    homes |= {name: (table, name) for name in table.given}
    values = {name: home.read(key, quantity(units[name]), None) for name, (home, key) in homes.items()}
    try:
        return Chain([{"joint": joint} for joint in joints], **values)
    except InvalidValue as error:
        home, key = homes[error.key]
        raise SceneError(home.path(key), error.reason, home.given.get(key, error.value)) from None


def write_chain(chain: Chain) -> Document:
    gravity = {name: value for name, value in chain.given.items() if name == GRAVITY.name}
    return {"parameters": gravity, "links": [_given(link) for link in chain.links]}


def _given(link: Link) -> Document:
    return {key: value for key, value in asdict(link).items() if value is not None}
