"""What a newcomer would call the members of an ensemble."""

from physics.custom.system import Custom
from physics.mechanisms.mechanism import Mechanism
from swinglab_language import tr_count


def counted(mechanism: Mechanism, count: int) -> str:
    """As in "1,000 pendulums"."""
    shapes = {part.shape for part in mechanism.parts}
    if isinstance(mechanism, Custom) or ("slider" in shapes and "beam" not in shapes):
        return tr_count("{count:,} system", "{count:,} systems", count)
    if "beam" in shapes:
        return tr_count("{count:,} arm", "{count:,} arms", count)
    return tr_count("{count:,} pendulum", "{count:,} pendulums", count)
