"""A chain's [[links]]."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import NamedTuple

from app.scene.errors import SceneError
from app.scene.readers import one_of, quantity
from app.scene.table import Document, Table
from physics.errors import InvalidValue
from physics.mechanisms.chain import JOINTS, LINK_KEYS, MOST_LINKS, OWN_PARAMETERS, Chain, Link
from physics.mechanisms.links import joint_parameters, link_parameters
from swinglab_language import tr


class Source(NamedTuple):
    """Where a parameter's value is written."""

    table: Table
    key: str


def read_chain(links: object, parameters: object) -> Chain:
    """Link 2's `m` is also `m2` under [parameters], which wins, so `--set` and sliders can reach it."""
    if not isinstance(links, list) or not all(isinstance(each, Mapping) for each in links) or not links:
        raise SceneError(
            "links", tr('a chain needs a [[links]] table for each link, with joint = "revolute"')
        )
    if len(links) > MOST_LINKS:
        raise SceneError(
            "links", tr("a chain has at most {most} links, not {count}", most=MOST_LINKS, count=len(links))
        )
    joints = []
    units = {each.name: each.unit for each in OWN_PARAMETERS}
    sources: dict[str, Source] = {}
    for k, given in enumerate(links, start=1):
        link = Table(tr("link {k}", k=k), given, ("joint", *LINK_KEYS))
        joint = link.read("joint", one_of(JOINTS), "revolute")
        joints.append({"joint": joint})
        slides = joint == "prismatic"
        own = *link_parameters(k, False, slides), *joint_parameters(k, slides)
        for key, parameter in zip(LINK_KEYS, own, strict=True):
            units[parameter.name] = parameter.unit
            sources[parameter.name] = Source(link, key)
    overrides = Table("parameters", parameters, units)
    sources |= {name: Source(overrides, name) for name in overrides.given}
    values = {name: table.read(key, quantity(units[name]), None) for name, (table, key) in sources.items()}
    try:
        return Chain(joints, **values)
    except InvalidValue as error:
        table, key = sources[error.key]
        raise SceneError(table.path(key), error.reason, table.given.get(key, error.value)) from None


def write_chain(chain: Chain) -> Document:
    return {"parameters": chain.own_given, "links": [_given(link) for link in chain.links]}


def _given(link: Link) -> Document:
    return {key: value for key, value in asdict(link).items() if value is not None}
