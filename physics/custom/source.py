"""A Motion as the source of kernels over Lanes.

The text is made of this file's own text and of whole numbers, and nothing else. Whatever depends on neither
the state nor the time is read from the constants, so a new value or number in a formula compiles nothing.
"""

# not translated

from collections.abc import Iterator, Sequence

from physics.custom.motion import Motion
from physics.formulas.graph import ARITHMETIC, Value, needed

HEADER = """\
from physics.calling import HEAT, WORK
from physics.compiled.functions import acos, asin, atan, atan2, cosh, exp, log, power, sinh, tan, tanh
from physics.compiled.functions import floor, sign, step
from physics.compiled.lanes import maximum, minimum, splat, sqrt
from physics.compiled.trig import sincos
"""
SPELLINGS = {"minus": "-", "min": "minimum", "max": "maximum"}


class KernelWriter:
    """`text` reads the values of `constants` as p. `longest` counts the lines of its longest kernel."""

    def __init__(self, motion: Motion) -> None:
        self._slots: dict[Value, int] = {}
        kernels = [
            self._equation("accelerate", motion.accelerations),
            self._equation("terms", motion.terms),
            self._equation("place", motion.points),
        ]
        if any([*motion.own_forces, motion.work, motion.heat]):
            kernels.append(self._force(motion))
        self.text = "\n\n".join([HEADER, *("\n    ".join(lines) + "\n" for lines in kernels)])
        self.constants = list(self._slots)
        self.longest = max(map(len, kernels))

    def _equation(self, name: str, outputs: Sequence[Value]) -> list[str]:
        targets = [f"out[{k}] =" for k in range(len(outputs))]
        return [f"def {name}(p, at, out):", *self._body(outputs, targets)]

    def _force(self, motion: Motion) -> list[str]:
        targets = [f"at.force[{j}] +=" for j in range(len(motion.own_forces))]
        targets += ["rate[WORK] +=", "rate[HEAT] +="]
        body = self._body([*motion.own_forces, motion.work, motion.heat], targets)
        return ["def exert(settings, model, at, rate):", "p = model.constants", *body]

    def _body(self, outputs: Sequence[Value], targets: Sequence[str]) -> Iterator[str]:
        names: dict[Value, str] = {}
        with_sincos: set[Value] = set()
        for k, value in enumerate(needed(outputs, into_constants=False)):
            names[value] = f"x{k}"
            if not value.varies_with:
                slot = self._slots.setdefault(value, len(self._slots))
                yield f"x{k} = splat(p[{slot}])"
            elif value.kind not in ("sin", "cos"):
                yield f"x{k} = {_expression(value, [names[each] for each in value.operands])}"
            elif value.operands[0].kind == "q":
                yield f"x{k} = at.{value.kind}[{int(value.operands[0].number)}]"
            else:
                (angle,) = value.operands
                if angle not in with_sincos:
                    with_sincos.add(angle)
                    yield f"sin_{names[angle]}, cos_{names[angle]} = sincos({names[angle]})"
                names[value] = f"{value.kind}_{names[angle]}"
        for target, value in zip(targets, outputs, strict=True):
            yield f"{target} {names[value]}"


def _expression(value: Value, operands: list[str]) -> str:
    if not operands:
        return "splat(at.t)" if value.kind == "t" else f"at.{value.kind}[{int(value.number)}]"
    if value.kind in ARITHMETIC:
        return f" {value.kind} ".join(operands)
    return f"{SPELLINGS.get(value.kind, value.kind)}({', '.join(operands)})"
