"""A fit's result in words, for the command line, the window and the fitted scene."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import degrees, floor, isfinite, log10
from typing import NamedTuple

from rich.cells import cell_len

from app.scene.text.writing import short
from physics.fitting.prediction import Prediction
from physics.fitting.result import Fit
from physics.mechanisms.linkage import Linkage
from physics.mechanisms.two_links import TwoLinks
from swinglab_language import N_, columns, paragraph, tr, tr_count

LINE_WIDTH = 100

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
        line = "  {}  {:>{w[1]}} ± {:<{w[2]}}  {:<{w[3]}}  {}"
        return [
            line.format(columns.padded(name, widths[0]), *rest, w=widths).rstrip() for name, *rest in cells
        ]

    def text(self) -> str:
        """All but the warnings, which are shown apart."""
        prose = [paragraph(*each) for each in (self.undetermined, self.notes, self.prediction)]
        key = "\n".join(map(wrapped, self.key))
        blocks = [wrapped(self.verdict), "\n".join(self.table()), key, *map(wrapped, prose)]
        return "\n\n".join(filter(None, blocks))


def summary_of(fit: Fit, prediction: Prediction | str = "", had_offsets: bool = False) -> Summary:
    """In place of a prediction, give the reason why there is none."""
    return Summary(
        verdict=_verdict(fit),
        rows=list(_rows(fit)),
        key=list(_key(fit, had_offsets)),
        undetermined=list(_undetermined(fit)),
        notes=[*_set_aside(fit), *map(tr, fit.notes)],
        prediction=list(filter(None, [prediction] if isinstance(prediction, str) else prediction.summary)),
        warnings=list(map(tr, fit.warnings)),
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
    if fit.fits:
        text = N_("The model fits. It follows the measurement to {rms} RMS, for {seconds} s at a time.")
    else:
        text = N_("Do not trust this fit. It is {rms} RMS from the measurement, over {seconds} s at a time.")
    return tr(text, rms=rms_text(fit), seconds=short(fit.window, 2))


def _rows(fit: Fit) -> Iterator[ResultRow]:
    meanings = {each.name: each.label for each in fit.mechanism.parameters}
    if isinstance(fit.mechanism, Linkage):
        meanings |= _constant_meanings(fit.mechanism.size)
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


def _constant_meanings(size: int) -> dict[str, str]:
    """Of the combinations that a chain of so many links has."""
    links = range(1, size + 1)
    meanings = {
        "A": N_("inertia about the pivot"),
        "B": N_("coupling between the links"),
        "D": N_("inertia of link 2 about the elbow"),
    }
    for j, k in combinations(links, 2):
        meanings[f"B{j}_{k}"] = N_("coupling between links {j} and {k}", j=j, k=k)
    for k in links:
        meanings[f"D{k}"] = N_("inertia about joint {k}", k=k)
        meanings[f"G{k}"] = N_("gravity's torque on link {k}", k=k)
    return meanings


def _key(fit: Fit, had_offsets: bool) -> Iterator[str]:
    yield tr("Each ± is one standard error.")
    if any(name.endswith("/A") for name in fit.combinations):
        yield tr("Each ratio is divided by A, the inertia about the pivot.")
    if isinstance(fit.mechanism, TwoLinks) and not fit.mechanism.values["payload"]:
        yield FORMULAS
    if had_offsets and fit.offsets:
        yield tr("The tilt or the zeros are what remains after data.offsets was subtracted.")
    if fit.known:
        values = fit.mechanism.values
        units = {each.name: each.unit for each in fit.mechanism.parameters}
        known = ", ".join(f"{name} = {short(values[name], 6)} {units[name]}".rstrip() for name in fit.known)
        yield tr("You gave {values}.", values=known)


def _undetermined(fit: Fit) -> Iterator[str]:
    if fit.undetermined and (fit.fits or fit.to_measure):  # a poor fit does not look for the parameters
        yield tr("This measurement cannot determine {names}.", names=", ".join(fit.undetermined))
    if fit.to_measure:
        yield tr("To determine them, measure {names}.", names=", ".join(fit.to_measure))
        yield tr("Put the values in [parameters], and their names in data.known.")


def _set_aside(fit: Fit) -> Iterator[str]:
    """Slips that showed in the positions alone are counted in the line on how the file was read."""
    yield tr_count(
        "The fit itself left out {count:,} sample as a tracking slip.",
        "The fit itself left out {count:,} samples as tracking slips.",
        fit.slips,
    )
    if fit.knocks:
        yield tr_count(
            "It left out {count:,} part of the record, in which something may have hit the mechanism.",
            "It left out {count:,} parts of the record, in which something may have hit the mechanism.",
            fit.knocks,
        )
