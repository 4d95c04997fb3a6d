"""Saving a fit's report from the window, on another thread."""

from contextlib import suppress
from pathlib import Path

from app.errors import Failure
from app.export.run_folder import tidy
from app.files import partial_folder, take_name
from app.jobs import in_subprocess
from app.measurement.fit_report import FitReport
from swinglab_language import N_, tr


def save_report(report: FitReport, path: Path) -> str:
    """Returns the message for the user. The folder has its partial name until it is complete."""
    folder = partial_folder(path)
    try:
        in_subprocess("app.export.fit_folder:write_fit_folder", report, folder, ".png", True)
    except (Failure, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        text = N_("Could not save the report in {path}: {reason}. {kept}")
        raise Failure(tr(text, path=path, reason=reason, kept=tidy(folder))) from None
    with suppress(OSError):  # it stays under its partial name
        folder = take_name(path, folder.rename)
    return tr("Saved {path}", path=folder)
