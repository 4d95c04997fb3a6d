"""A scene: everything about how a run starts."""

from dataclasses import dataclass, field, replace

from numpy.typing import ArrayLike

from app.scene.control import Control
from app.scene.edits import edit
from app.scene.ensemble import Ensemble
from app.scene.film import Film
from app.scene.solver import SolverSettings
from app.scene.view import View
from physics.forces.force import Force
from physics.mechanisms.mechanism import Mechanism


@dataclass(frozen=True)
class Scene:
    """What is left empty is filled in from the mechanism: its title, hanging at rest, with no torque."""

    mechanism: Mechanism
    title: str = ""
    description: str = ""
    q: tuple[float, ...] = ()
    v: tuple[float, ...] = ()
    ensemble: Ensemble = field(default_factory=Ensemble)
    solver: SolverSettings = field(default_factory=SolverSettings)
    control: Control = field(default_factory=Control)
    view: View = field(default_factory=View)
    film: Film = field(default_factory=Film)

    def __post_init__(self) -> None:
        zeros = (0.0,) * self.mechanism.size
        object.__setattr__(self, "title", self.title or self.mechanism.title)
        object.__setattr__(self, "q", tuple(map(float, self.q if len(self.q) else self.mechanism.hanging)))
        object.__setattr__(self, "v", tuple(map(float, self.v)) or zeros)
        torque, target = self.control.torque or zeros, self.control.target or self.q
        object.__setattr__(self, "control", replace(self.control, torque=torque, target=target))

    @property
    def forces(self) -> tuple[Force, ...]:
        """What the control law applies, from the start."""
        return self.control.forces(0.0, self.q)

    def edited(self, key: str, value: object) -> "Scene":
        """With one dotted key set as `--set` would, or put back to its default by None."""
        from app.scene.document import from_document, to_document  # which builds Scenes, so imports this

        scene = from_document(edit(to_document(self), key, value))
        # An unchanged mechanism keeps what it has already worked out about itself.
        return replace(scene, mechanism=self.mechanism) if scene.mechanism == self.mechanism else scene

    def starting_at(self, q: ArrayLike, v: ArrayLike) -> "Scene":
        return self.edited("start", {"q": q, "v": v})
