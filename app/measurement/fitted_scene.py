"""The file of a fitted scene, whose comments say what each value is worth."""

from collections.abc import Iterator

import numpy as np
import tomli_w

from app.measurement.fit_report import FitReport
from app.measurement.summary import with_error, wrapped
from app.scene.document import to_document
from app.scene.errors import one_line
from physics.fitting.result import Fit
from swinglab_language import N_, tr

NO_TORQUES = N_(
    "The recorded torques are not in this scene, so by itself it moves with its motors off. "
    "To apply them, give the table with --data."
)


def fitted_text(report: FitReport) -> str:
    """Every value is under [parameters], a chain's too."""
    document = to_document(report.scene)
    document.pop("parameters", None)
    if "links" in document:
        document["links"] = [{"joint": link["joint"]} for link in document["links"]]
    comments = [f"# {one_line(line)}".rstrip() for line in "\n\n".join(_preface(report)).splitlines()]
    return "\n".join(
        [*comments, "", tomli_w.dumps(document), "[parameters]", *_parameter_lines(report.fit), ""]
    )


def _preface(report: FitReport) -> Iterator[str]:
    summary = report.summary
    yield wrapped(report.how_read)
    yield summary.text()
    for warning in (*report.read_warnings, *summary.warnings):
        yield wrapped(tr("Warning: {message}", message=warning))
    torque = report.fit.measurement.torque
    if torque is not None and np.nan_to_num(torque).any():
        yield wrapped(tr(NO_TORQUES))


def _parameter_lines(fit: Fit) -> list[str]:
    mechanism = fit.mechanism
    in_use = mechanism.parameters_in_use
    written = [each for each in mechanism.parameters if each in in_use or each.name in mechanism.given]
    settings = [tomli_w.dumps({each.name: mechanism.values[each.name]}).strip() for each in written]
    width = max(map(len, settings))
    comments = [_worth(fit, each.name, each.unit) for each in written]
    return [f"{setting:<{width}}  # {comment}" for setting, comment in zip(settings, comments, strict=True)]


def _worth(fit: Fit, name: str, unit: str) -> str:
    if name in fit.parameters:
        return tr("fitted: {value}", value=f"{with_error(*fit.parameters[name])} {one_line(unit)}".rstrip())
    if name in fit.known:
        return tr("given: you measured it")
    if name in fit.undetermined:
        return tr("not determined: one choice among many that give this motion")
    return tr("not fitted: kept from the first guess")
