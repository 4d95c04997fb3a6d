"""A fit's result in words, for the command line, the window and the fitted scene."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import degrees, floor, isfinite, log10
from typing import NamedTuple

from rich.cells import cell_len

from app.measurement.alignment import SAME_POSE
from app.scene.text.writing import short
from physics.fitting.prediction import Prediction
from physics.fitting.result import Fit
from physics.mechanisms.two_links import TwoLinks
from swinglab_language import N_, columns, tr

LINE_WIDTH = 100

MEANINGS = {
    "A": N_("inertia about the pivot"),
    "B": N_("coupling between the links"),
    "D": N_("inertia of link 2 about the elbow"),
    "G1": N_("gravity's torque on link 1"),
    "G2": N_("gravity's torque on link 2"),
}
FORMULAS = (  # not translated
    "A = i1 + m1 lg1² + m2 l1², B = m2 l1 lg2, D = i2 + m2 lg2², G1 = (m1 lg1 + m2 l1) g, G2 = m2 lg2 g."
)


class ResultRow(NamedTuple):
    name: str
    value: str  # with its error
    unit: str
    meaning: str


@dataclass(frozen=True)
class Summary:
    """All but the rows are whole sentences."""

    verdict: str
    rows: list[ResultRow]
    key: list[str]  # how to read the rows
    undetermined: list[str]
    notes: list[str]
    prediction: list[str]
    warnings: list[str]

    def table(self) -> list[str]:
        """The rows, with their columns and their ± signs in line."""
        cells = [(row.name, *row.value.split(" ± "), row.unit, row.meaning) for row in self.rows]
        widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
        lines = []
        for name, value, error, unit, meaning in cells:
            estimate = f"{value:>{widths[1]}} ± {error:<{widths[2]}}"
            parts = [columns.padded(name, widths[0]), estimate, columns.padded(unit, widths[3]), meaning]
            lines.append("  ".join(["", *parts]).rstrip())
        return lines

    def text(self) -> str:
        """All but the warnings, which are shown apart."""
        prose = [" ".join(each) for each in (self.undetermined, self.notes, self.prediction)]
        key = "\n".join(map(wrapped, self.key))
        blocks = [wrapped(self.verdict), "\n".join(self.table()), key, *map(wrapped, prose)]
        return "\n\n".join(filter(None, blocks))


def summary_of(fit: Fit, prediction: Prediction | str = "") -> Summary:
    """In place of a prediction, give the reason why there is none."""
    return Summary(
        verdict=_verdict(fit),
        rows=list(_rows(fit)),
        key=list(_key(fit)),
        undetermined=list(_undetermined(fit)),
        notes=[*_set_aside(fit), *_far_zero(fit), *fit.notes],
        prediction=list(filter(None, [prediction] if isinstance(prediction, str) else prediction.summary)),
        warnings=list(fit.warnings),
    )


def with_error(value: float, error: float) -> str:
    """The error has two digits, and the value ends at the same place, as in 58.904 ± 0.023."""
    if not (isfinite(value) and isfinite(error) and error > 0):
        return f"{short(value)} ± {short(error)}"
    error = max(error, 1e-12 * abs(value))  # further digits would be those of rounding
    place = _exponent(float(f"{error:.1e}")) - 1
    size = _exponent(max(abs(value), error))
    power = 0 if -3 <= size < 6 else size
    suffix = f"e{power}" if power else ""
    decimals = max(0, power - place)
    return " ± ".join(f"{round(each, -place) / 10.0**power:z.{decimals}f}{suffix}" for each in (value, error))


def wrapped(text: str) -> str:
    """A key or a file's name is never cut in two."""
    return "\n".join(columns.wrapped(text, LINE_WIDTH))


def _exponent(size: float) -> int:
    return floor(log10(size))


def rms_text(fit: Fit) -> str:
    """In degrees for the angles, and in metres for each other coordinate."""
    pairs = zip(fit.mechanism.coordinates, fit.rms, strict=True)
    lengths = [f"{short(rms, 2)} {each.unit}" for each, rms in pairs if not each.is_angle]
    angles = [f"{short(fit.rms_deg, 2)}°"] if isfinite(fit.rms_deg) else []
    return ", ".join(angles + lengths)


def _verdict(fit: Fit) -> str:
    rms = rms_text(fit)
    window = short(fit.window, 2)
    if fit.fits:
        return tr(
            "The model fits. It follows the measurement to {rms} RMS, for {window} s at a time.",
            rms=rms,
            window=window,
        )
    return tr(
        "Do not trust this fit. It is {rms} RMS from the measurement, over {window} s at a time.",
        rms=rms,
        window=window,
    )


def _rows(fit: Fit) -> Iterator[ResultRow]:
    labels = {each.name: each.label for each in fit.mechanism.parameters}
    meanings = labels | MEANINGS if isinstance(fit.mechanism, TwoLinks) else labels
    for name, estimate in (fit.combinations | fit.parameters).items():
        subject = name.removesuffix("/A")
        meaning = meanings.get(subject, subject)
        meaning = "" if meaning == subject else tr(meaning)
        yield ResultRow(name, with_error(*estimate), fit.units.get(name, ""), meaning)
    for name, (value, error) in fit.offsets.items():
        angle = with_error(degrees(value), degrees(error))
        if name == "tilt":
            yield ResultRow(tr("tilt"), angle, "°", tr("correction to the direction of gravity"))
        else:
            yield ResultRow(tr("{name} zero", name=name), angle, "°", tr("error in this angle's zero"))


def _key(fit: Fit) -> Iterator[str]:
    yield tr("Each ± is one standard error.")
    if any(name.endswith("/A") for name in fit.combinations):
        yield tr("The ratios are to A, the inertia about the pivot.")
    if isinstance(fit.mechanism, TwoLinks) and not fit.mechanism.values["payload"]:
        yield FORMULAS
    if fit.known:
        values = fit.mechanism.values
        units = {each.name: each.unit for each in fit.mechanism.parameters}
        known = ", ".join(f"{name} = {short(values[name], 6)} {units[name]}".rstrip() for name in fit.known)
        yield tr("You gave {values}.", values=known)


def _undetermined(fit: Fit) -> Iterator[str]:
    if fit.undetermined:
        yield tr("This measurement cannot determine {names}.", names=", ".join(fit.undetermined))
    if fit.to_measure:
        yield tr("To settle them, measure {names}.", names=", ".join(fit.to_measure))
        yield tr("Put the values in [parameters], and their names in data.known.")


def _far_zero(fit: Fit) -> Iterator[str]:
    if fit.fits and any(abs(each.value) > SAME_POSE for each in fit.offsets.values()):
        yield tr("An angle's zero is far off, and a scene cannot hold that correction.")
        yield tr("Subtract it in the table before you show the table beside the fitted scene.")


def _set_aside(fit: Fit) -> Iterator[str]:
    """Slips that showed in the positions alone are counted in the line on how the file was read."""
    yield tr("Samples that the fit set aside as slips: {count:,}.", count=fit.slips)
    if fit.knocks:
        yield tr("Stretches that it set aside, as after a knock: {count:,}.", count=fit.knocks)
