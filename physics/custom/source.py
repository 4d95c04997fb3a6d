"""A Motion as the source of kernels over Lanes.

The text is made of this file's words and of whole numbers, and nothing else. Whatever depends on neither
the state nor the time is read from the constants, so a new value or number in a formula compiles nothing.
"""

from collections.abc import Iterator, Sequence

from physics.custom.motion import Motion
from physics.formulas.graph import ARITHMETIC, Value, needed

HEADER = """\
from physics.compiled.calling import HEAT, WORK
from physics.compiled.functions import acos, asin, atan, atan2, cosh, exp, log, power, sign, sinh, tan, tanh
from physics.compiled.lanes import maximum, minimum, splat, sqrt
from physics.compiled.trig import sincos
"""
SPELLINGS = {"minus": "-", "min": "minimum", "max": "maximum"}


class Writer:
    """`text` reads the values of `constants` as p. `longest` counts the lines of its longest kernel."""

    def __init__(self, motion: Motion) -> None:
        self._slots: dict[Value, int] = {}
        kernels = [
            self._equation("accelerate", motion.accelerations),
            self._equation("terms", motion.terms),
            self._equation("place", motion.points),
        ]
        if any([*motion.own, motion.work, motion.heat]):
            targets = [
                *(f"at.force[{j}] +=" for j in range(len(motion.own))),
                "rate[WORK] +=",
                "rate[HEAT] +=",
            ]
            body = self._body([*motion.own, motion.work, motion.heat], targets)
            kernels.append(["def exert(settings, model, at, rate):", "p = model.constants", *body])
        self.text = "\n\n".join([HEADER, *("\n    ".join(lines) + "\n" for lines in kernels)])
        self.constants, self.longest = list(self._slots), max(map(len, kernels))

    def _equation(self, name: str, outputs: Sequence[Value]) -> list[str]:
        return [
            f"def {name}(p, at, out):",
            *self._body(outputs, [f"out[{k}] =" for k in range(len(outputs))]),
        ]

    def _body(self, outputs: Sequence[Value], targets: Sequence[str]) -> Iterator[str]:
        names: dict[Value, str] = {}
        rotated: set[Value] = set()
        for k, each in enumerate(needed(outputs, lambda each: bool(each.varies))):
            names[each] = f"x{k}"
            if not each.varies:
                yield f"x{k} = splat(p[{self._slots.setdefault(each, len(self._slots))}])"
            elif each.kind not in ("sin", "cos"):
                yield f"x{k} = {_expression(each, [names[operand] for operand in each.operands])}"
            elif (angle := each.operands[0]).kind == "q":
                yield f"x{k} = at.{each.kind}[{int(angle.number)}]"
            else:
                if angle not in rotated:
                    rotated.add(angle)
                    yield f"sin_{names[angle]}, cos_{names[angle]} = sincos({names[angle]})"
                names[each] = f"{each.kind}_{names[angle]}"
        yield from (f"{target} {names[each]}" for target, each in zip(targets, outputs, strict=True))


def _expression(value: Value, operands: list[str]) -> str:
    if not operands:
        return "splat(at.t)" if value.kind == "t" else f"at.{value.kind}[{int(value.number)}]"
    if value.kind in ARITHMETIC:
        return f" {value.kind} ".join(operands)
    return f"{SPELLINGS.get(value.kind, value.kind)}({', '.join(operands)})"
