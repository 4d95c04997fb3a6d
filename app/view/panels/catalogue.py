"""Each panel that scenes can name, from the file of that name."""

from importlib import import_module

from app.scene import panels
from app.view.panels.panel import Panel

PANELS: dict[str, Panel] = {
    name: import_module(f"app.view.panels.{name.replace('-', '_')}").PANEL for name in panels.PANELS
}
