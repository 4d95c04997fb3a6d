"""Keeping the user's file open. It is read again for each new scene, and for new [data] keys."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from app.scene.data import DataSettings
from app.scene.table import changed_settings
from app.view.layout import PanelOrder
from app.view.measurement_status import TAB_GROUP
from app.view.ui_state import UiState
from app.window.measuring.open_measurement import OpenMeasurement
from app.window.measuring.report_folder import save_report
from app.window.measuring.suited_view import PANEL, SuitedView
from app.window.outputs import Outputs
from app.world.commands import RemoveMeasurement, Set
from app.world.intents import Action, Intent, PredictFrom
from app.world.measured import legible
from app.world.world import World
from swinglab_language import tr


class Measuring:
    """It lasts from when a file is opened until that is removed. Another file may take its place."""

    def __init__(
        self, world: World, name: str, keeps_start: bool,
        state: UiState, outputs: Outputs, perform: Callable[[Intent], None],
    ) -> None:  # fmt: skip
        self._world = world
        self._name = name
        self._state = state
        self._outputs = outputs
        self._perform = perform
        self._open: OpenMeasurement | None = None
        self._read_keys = self._keys  # that the file was last read with
        self._enter_scene()
        self._keeps_start = keeps_start

    @property
    def idle(self) -> bool:
        return self._open is not None and self._open.idle

    def open_other(self, name: str) -> None:
        """The keys that were set for one file could make another misread, so they are put back."""
        if name != self._name:
            self._set_keys(self._scene_keys)
        self.stop()
        self._name = name
        self._keeps_start = False
        self._view.show_panels()

    def act(self, intent: Action | PredictFrom) -> None:
        if not self._open:
            return
        match intent:
            case PredictFrom(t):
                self._open.start_from(self._world.time if t is None else t)
            case Action.FIT:
                self._open.fit(self._world.scene)
            case Action.STOP_FIT:
                self._open.stop_fit()
            case Action.SAVE_REPORT if report := self._open.report:
                self._outputs.save_folder(tr("Saving the report"), partial(save_report, report))

    def update(self) -> None:
        """Once a frame, while no command is waiting."""
        world = self._world
        if world.scenes_opened != self._scene_number:
            self._enter_scene()
        elif not self._open or self._read_keys != self._keys:
            self._read()
        else:
            self._open.update(world)
        if self._open:
            self._state.measurement = self._open.status(
                legible(Path(self._name).name), world.simulation.scene
            )

    def stop(self) -> None:
        if self._open:
            self._open.close()
        self._open = None

    def remove(self) -> None:
        """Take it out of the world, with the settings that were made for it."""
        self._perform(RemoveMeasurement())
        self._set_keys(self._scene_keys)
        self._view.restore()

    @property
    def _keys(self) -> DataSettings:
        """Those that say how to read."""
        return replace(self._world.simulation.scene.data, known=())

    def _enter_scene(self) -> None:
        """The file's keys go with it, unless the scene has its own. Offsets suit only one mechanism."""
        self.stop()
        self._scene_number = self._world.scenes_opened
        self._scene_keys = self._keys
        self._keeps_start = False
        if self._scene_keys == DataSettings():
            self._set_keys(replace(self._read_keys, offsets=()))
        self._view = SuitedView(self._world, self._perform)
        self._view.show_panels()

    def _read(self) -> None:
        self.stop()
        if self._world.measured:
            self._perform(RemoveMeasurement())
        self._read_keys = self._keys
        self._open = OpenMeasurement(
            self._name, self._world.scene, self._keeps_start, self._perform, self._show_tab, self._view
        )

    def _set_keys(self, keys: DataSettings) -> None:
        if keys != self._keys:
            self._perform(Set("data", changed_settings(replace(keys, known=self._world.scene.data.known))))

    def _show_tab(self, tab: str) -> None:
        state = self._state
        state.tabs[TAB_GROUP] = tab
        state.scroll.pop(f"{TAB_GROUP}.{tab}.scroll", None)
        state.own(PanelOrder).bring_forward(PANEL)
        state.panels_hidden = False
        if PANEL not in self._world.view.panels:
            self._view.show_panels()
