"""A scene: everything about how a run starts."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from numpy.typing import ArrayLike

from app.scene.compare import Comparison, read_compare, write_compare
from app.scene.control import Control
from app.scene.control_table import read_control, write_control
from app.scene.data import DataSettings, read_data
from app.scene.edits import edit
from app.scene.ensemble import Ensemble, read_ensemble
from app.scene.errors import SceneError, Warn, ignore
from app.scene.film import Film, write_film
from app.scene.joint_limits import warn_of_target
from app.scene.keys import FORMAT, KEYS, TEXT_KEYS, reading
from app.scene.mode_start import ModeStart
from app.scene.playback import Playback, read_playback
from app.scene.readers import line_of_text
from app.scene.solver import SolverSettings
from app.scene.start import TimedState, read_start, write_start
from app.scene.system import SYSTEM_KEYS, read_mechanism, write_mechanism
from app.scene.table import Document, Table, changed_settings, read_settings
from app.scene.text.names import folded, matching
from app.scene.torque_record import TorqueRecord
from app.scene.view import View
from physics.control.plan import Plan
from physics.custom.system import Custom
from physics.forces.recorded import TorqueTable
from physics.mechanisms.mechanism import Mechanism

SettingValues = dict[str, object]  # by dotted key

# What is read again, in this order, after an edit under these keys. Any other key affects only itself.
# A start may be singular under a new parameter, and a path may be out of reach. A target that was not given
# follows the start. Another system has another title, and other coordinates to vary. A member's value follows
# the lead's, and may not be allowed. A path may not suit members that differ.
AFFECTED = {
    "start": ("start", "control"),
    "parameters": ("start", "ensemble", "control"),
    "ensemble": ("ensemble", "control"),
    **dict.fromkeys(("system", "links", "custom"), ("start", "title", "ensemble", "control", "data")),
}


@dataclass(frozen=True)
class Scene:
    """What is left empty is filled in from the mechanism: its title, hanging at rest, with no torque.

    `title` and `description` stay as they were written, and edits can make them false. Show `caption_of`.
    The `mechanism` is given the variation of the `ensemble`, so it suits the rows of any member.
    """

    mechanism: Mechanism
    title: str = ""
    description: str = ""
    q: tuple[float, ...] = ()
    v: tuple[float, ...] = ()
    t: float = 0.0
    ensemble: Ensemble = field(default_factory=Ensemble)
    solver: SolverSettings = field(default_factory=SolverSettings)
    control: Control = field(default_factory=Control)
    view: View = field(default_factory=View)
    film: Film = field(default_factory=Film)
    playback: Playback = field(default_factory=Playback)
    compare: tuple[Comparison, ...] = ()
    mode: ModeStart | None = None  # which gave q and v, and gives them again when a parameter changes
    # The settings that each text was written for. With none, it holds whatever they are.
    title_basis: SettingValues = field(default_factory=dict, compare=False, repr=False)
    description_basis: SettingValues = field(default_factory=dict, compare=False, repr=False)
    # Of the user's file, while that takes the place of a law. No scene file holds it.
    controller: TorqueRecord | None = None
    # Of swing-ups: the own run's, then each compared run's. A command adds them last. No file holds them.
    plans: tuple[Plan | None, ...] = ()
    # Of a measurement. They act while no law or controller file does. No scene file holds them.
    recorded: TorqueTable | None = None
    data: DataSettings = field(default_factory=DataSettings)

    def __post_init__(self) -> None:
        object.__setattr__(self, "mechanism", self.ensemble.applied_to(self.mechanism))
        zeros = (0.0,) * self.mechanism.size
        object.__setattr__(self, "title", self.title or self.mechanism.title)
        q = self.q if len(self.q) else self.mechanism.hanging
        object.__setattr__(self, "q", tuple(map(float, q)))
        object.__setattr__(self, "v", tuple(map(float, self.v)) or zeros)
        torque = self.control.torque or zeros
        target = self.control.target or self.q
        object.__setattr__(self, "control", replace(self.control, torque=torque, target=target))
        if self.control.law != "none":
            object.__setattr__(self, "controller", None)

    @property
    def start(self) -> TimedState:
        return TimedState(self.t, self.q, self.v)

    @property
    def has_motors(self) -> bool:
        return self.control.law != "none" or self.controller is not None

    @property
    def varied_parameters(self) -> list[str]:
        """Those in which its members differ."""
        return self.ensemble.parameters(self.mechanism) if self.mechanism.variation else []

    @cached_property
    def setting_values(self) -> SettingValues:
        """The settings that decide the motion. Those of motors that are off, or of no copies, do not."""
        mechanism = self.mechanism
        varied = {name: (mechanism.values[name], "varied") for name in self.varied_parameters}
        tables = {
            "parameters": {**mechanism.values, **varied},
            "start": {"t": self.t, **self.mode.written} if self.mode else self.start._asdict(),
            "control": vars(self.control) if self.control.law != "none" else {"law": "none"},
            "solver": vars(self.solver),
            "ensemble": vars(self.ensemble) if self.ensemble.count > 1 else {"count": 1},
        }
        system = (
            mechanism.definition if isinstance(mechanism, Custom) else (mechanism.name, mechanism.coordinates)
        )
        values = {f"{name}.{key}": value for name, table in tables.items() for key, value in table.items()}
        return {"system": system, "compare": self.compare, **values}

    def written_for(self, basis: SettingValues, texts: Collection[str] = TEXT_KEYS) -> Self:
        """With its title, its description or both taken to have been written for those settings."""
        return replace(
            self,
            title_basis=basis if "title" in texts else self.title_basis,
            description_basis=basis if "description" in texts else self.description_basis,
        )

    def edited(self, key: str, value: object, warn: Warn = ignore) -> Self:
        """With one dotted key set as `--set` would, or put back to its default by None.

        `warn` is told only of what the edit has caused.
        """
        name = matching(key.partition(".")[0].strip(), KEYS) or ""
        if self.mode and name in SYSTEM_KEYS:
            # An edit may leave no such mode, as a drive does. Then the start stays where it is.
            with suppress(SceneError):
                return self._edited(name, key, value, warn)
            return replace(self, mode=None)._edited(name, key, value, warn)
        return self._edited(name, key, value, warn)

    def _edited(self, name: str, key: str, value: object, warn: Warn) -> Self:
        affected = AFFECTED.get(name, (name,))
        # The start's keys include a custom system's own names, so its edit needs the system too.
        needed = ("system", *affected) if name in AFFECTED else affected
        if folded(key) == "view.layout":  # compared runs keep the camera
            needed = (*needed, "compare")
        document = self.write(needed)
        warnings: list[SceneError] = []
        scene = self._read_again(
            edit(document, key, value), name, ignore if warn is ignore else warnings.append
        )
        if warnings:
            earlier: list[SceneError] = []
            self._read_again(document, name, earlier.append)
            known = {each.args for each in earlier}
            for warning in warnings:
                if warning.args not in known:
                    warn(warning)
        if folded(key) == "control.law":
            scene = replace(scene, controller=None)
        return scene.written_for(scene.setting_values, [name]) if name in TEXT_KEYS else scene

    def starting_at(self, q: ArrayLike, v: ArrayLike) -> Self:
        return self.edited("start", write_start(self.start, self.mechanism) | {"q": q, "v": v})

    def starting_in(self, mode: ModeStart) -> Self:
        return self.edited("start", write_start(self.start, self.mechanism, mode))

    def check_ensemble(self, ensemble: Ensemble) -> None:
        """Raises SceneError if it does not suit this scene, having been set for other parameters."""
        if ensemble.vary:
            scene = replace(self, ensemble=ensemble)
            scene._read_again(scene.write(AFFECTED["ensemble"]), "ensemble", ignore)

    def write(self, names: Iterable[str]) -> Document:
        """A document with these top-level keys, unless they are empty. `system` brings its own tables."""
        document: Document = {}
        for name in names:
            document |= write_mechanism(self.mechanism) if name == "system" else {name: self._written(name)}
        return {name: given for name, given in document.items() if given}

    def write_motion(self) -> Document:
        """The tables that decide how the lead moves."""
        return self.write(("system", "start", "solver", "control"))

    def read(self, top: Table, names: Iterable[str], warn: Warn = ignore) -> Self:
        """With these top-level keys read from a document in turn, for this scene's mechanism."""
        scene = self
        for name in names:
            scene = scene._with_read(top, name, warn)
        return scene

    def _read_again(self, document: Document, name: str, warn: Warn) -> Self:
        """With what an edit under this top-level key affects."""
        with reading(document) as top:
            scene = self._with_mechanism(read_mechanism(top, warn)) if name in SYSTEM_KEYS else self
            return scene.read(top, AFFECTED.get(name, (name,)), warn)

    def _with_mechanism(self, mechanism: Mechanism) -> Self:
        """An unchanged mechanism keeps what it has already worked out about itself."""
        return (
            self
            if self.ensemble.applied_to(mechanism) == self.mechanism
            else replace(self, mechanism=mechanism)
        )

    def _written(self, name: str) -> object:
        match name:
            case "format":
                return FORMAT
            case "title" if self.title != self.mechanism.title:
                return self.title
            case "description":
                return self.description
            case "start":
                return write_start(self.start, self.mechanism, self.mode)
            case "ensemble":
                return changed_settings(self.ensemble.as_saved)
            case "solver" | "view" | "playback" | "data":
                return changed_settings(getattr(self, name))
            case "control":
                return write_control(self.control, self.q)
            case "film":
                return write_film(self.film)
            case "compare" if self.compare:
                return write_compare(self.compare, self.write_motion())
        return None

    def _with_read(self, top: Table, name: str, warn: Warn) -> Self:
        given = top.given.get(name)
        match name:
            case "title":
                return replace(self, title=top.read(name, line_of_text, ""))
            case "description":
                return replace(self, description=top.read(name, line_of_text, ""))
            case "start":
                (t, q, v), mode = read_start(given, self.mechanism, warn)
                return replace(self, t=t, q=q, v=v, mode=mode)
            case "ensemble":
                return replace(self, ensemble=read_ensemble(given, self.mechanism, warn))
            case "solver":
                return replace(self, solver=read_settings(SolverSettings, name, given))
            case "control":
                control = read_control(given, self.mechanism, self.q, warn)
                warn_of_target(self.mechanism, control, warn)
                return replace(self, control=control)
            case "view":
                return replace(self, view=read_settings(View, name, given))
            case "film":
                return replace(self, film=read_settings(Film, name, given))
            case "playback":
                return replace(self, playback=read_playback(given, self.t, warn))
            case "data":
                return replace(self, data=read_data(given, self.mechanism))
            case "compare":
                return replace(self, compare=read_compare(given))
        return self
