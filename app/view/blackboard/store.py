"""Each scene's Board, and stepping through it."""

from pathlib import Path

from app.scene.scene import Scene
from app.view.blackboard.board import Board, BoardStep
from app.view.typeset_store import TypesetStore
from app.world.commands import Set
from app.world.intents import Intent, Say
from app.world.world import World
from physics.custom.system import Custom
from physics.symbolic.prose import Sentence
from physics.symbolic.simplifications import Simplifications
from swinglab_language import N_, tr

DERIVING_NOTE = Sentence(N_("This takes a few seconds, but only the first time."))
DERIVING = Board((BoardStep(Sentence(N_("Deriving…")), DERIVING_NOTE),))


def _failed(error: str) -> Board:
    heading = Sentence(N_("The equations could not be derived"))
    return Board((BoardStep(heading, Sentence("{error}", error=error)),))


_boards = TypesetStore(Path(__file__).with_name("typeset.py"), DERIVING, _failed)


def board_of(scene: Scene) -> Board:
    return _boards.get(board_key(scene))


def load_board(scene: Scene) -> None:
    _boards.load(board_key(scene), scene.mechanism, _simplifications(scene))


def board_key(scene: Scene) -> object:
    """What the derivation depends on."""
    mechanism = scene.mechanism
    if isinstance(mechanism, Custom):
        return mechanism.definition, _simplifications(scene)
    return mechanism.name, mechanism.coordinates, _simplifications(scene)


def shown_step(world: World) -> int:
    """Counted from 1. A number past the last step shows the last."""
    return min(world.view.blackboard, len(board_of(world.simulation.scene).steps))


def blackboard_step(world: World, direction: int) -> Intent:
    """What shows the next step (1) or the one before (-1). None if the blackboard is off, or has no more."""
    if not world.view.blackboard:
        return None
    board = board_of(world.simulation.scene)
    if board is DERIVING and direction > 0:
        return Say(tr("The equations are still being derived"))
    last = len(board.steps)
    step = min(world.view.blackboard, last) + direction
    return Set("view.blackboard", step) if 1 <= step <= last else None


def _simplifications(scene: Scene) -> Simplifications:
    return Simplifications.of(scene.mechanism, motors=scene.has_motors)
