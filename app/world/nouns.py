"""What a newcomer would call the members of an ensemble."""

from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism


def plural(mechanism: Mechanism) -> str:
    shapes = {part.shape for part in mechanism.parts}
    if isinstance(mechanism, Custom):
        return "systems"
    if "beam" in shapes:
        return "arms"
    return "systems" if "slider" in shapes else "pendulums"


def counted(mechanism: Mechanism, count: int) -> str:
    noun = plural(mechanism)
    return f"{count:,} {noun.removesuffix('s') if count == 1 else noun}"
