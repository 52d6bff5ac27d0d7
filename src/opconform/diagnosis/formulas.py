"""Hypotheses that an elementwise op is spelled as a textbook formula, which holds only for exact numbers.

An op is recognised by its right results, and not by its name.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.diagnosis.conversions import WHOLE_IN_FLOAT32, as_int32_on_x86, converted, saturated
from opconform.diagnosis.observed_output import ObservedOutput
from opconform.diagnosis.prediction import Prediction, best_of, vouched_for
from opconform.diagnosis.wrongness import wrongness
from opconform.results.causes import EXPONENTIAL_OVERFLOWS, INTEGERS_IN_FLOAT32
from opconform.spec import numbers

_NEARLY_ALL = 0.9

Spelling = Callable[..., Iterator[Array]]
"""From the operands, what the formula gives: once for each way in which a kernel may store its steps."""


@dataclass(frozen=True)
class Formula:
    cause: str
    operands: int
    kinds: tuple[str, ...]
    """The dtypes of the result for which it is tried."""
    right: Callable[..., Array]
    spelling: Spelling
    overflows: Callable[..., Array] | None = None
    """For integers that go through floats: where a step leaves its type, and so may come out as anything.

    Any other element that it gets wrong has only lost its low bits.
    """


def _working(array: Array) -> Array:
    return array if array.dtype == np.float64 else converted(array, "float32")


def _remainder(a: Array, b: Array, whole: Callable[[Array], Array]) -> Iterator[Array]:
    dividend, divisor = _working(a), _working(b)
    left = dividend - whole(dividend / divisor) * divisor
    yield as_int32_on_x86(left) if dtype_name(a) in dtypes.INTEGERS else left


def _shift(a: Array, b: Array, step: Callable[[Array, Array], Array]) -> Iterator[Array]:
    stored: list[Callable[[Array], Array]] = [partial(saturated, dtype=dtype_name(a)), as_int32_on_x86]
    for power, result in product([*stored, _working], stored):
        yield result(step(_working(a), _working(power(np.exp2(_working(b))))))


def _shift_overflows(a: Array, b: Array, *, leftward: bool) -> Array:
    low, high = dtypes.finite_range(dtype_name(a) if a.itemsize < 4 else "int32")
    power = np.exp2(numbers.as_float(b))
    moved = _working(a) * power if leftward else _working(a)
    return np.asarray((power < 1) | (power > high) | (moved < low) | (moved > high))


def _sum_with_the_negation(a: Array, b: Array) -> Iterator[Array]:
    if a.itemsize <= 4:
        total = numbers.widen(a) + saturated(-numbers.widen(b), dtype_name(a))
        yield from (saturated(total, dtype_name(a)), total)


def _root(a: Array, b: Array) -> Iterator[Array]:
    root = np.sqrt(_working(a))
    yield np.select([b == 0.5, b == -0.5], [root, 1 / root], _power(a, b))


def _power(a: Array, b: Array) -> Array:
    return np.asarray(np.float_power(numbers.widen(a), numbers.widen(b)))


def _above_zero(x: Array) -> Iterator[Array]:
    yield from (np.abs(x) > 0, x > 0)


def _softplus(x: Array) -> Iterator[Array]:
    yield np.log1p(np.exp(_working(x)))


def _nowhere(a: Array, _: Array) -> Array:
    return np.zeros(a.shape, bool)


_FORMULAS = (
    *(
        Formula("remainder-by-quotient", 2, kinds, right, partial(_remainder, whole=whole), overflows)
        for right, whole in ((np.fmod, np.trunc), (np.mod, np.floor))
        for kinds, overflows in ((dtypes.FLOATS, None), (dtypes.INTEGERS, _nowhere))
    ),
    *(
        Formula("shift-by-power", 2, dtypes.INTEGERS, right, partial(_shift, step=step), overflows)
        for right, step, overflows in (
            (np.left_shift, np.multiply, partial(_shift_overflows, leftward=True)),
            (np.right_shift, lambda a, power: np.floor(a / power), partial(_shift_overflows, leftward=False)),
        )
    ),
    Formula("negation-saturates", 2, dtypes.INTEGERS, np.subtract, _sum_with_the_negation),
    Formula("power-by-root", 2, dtypes.FLOATS, _power, _root),
    Formula("tested-above-zero", 1, ("bool",), lambda x: x != 0, _above_zero),
    Formula(EXPONENTIAL_OVERFLOWS, 1, dtypes.FLOATS, lambda x: np.logaddexp(numbers.widen(x), 0), _softplus),
)
CAUSES = (*dict.fromkeys(formula.cause for formula in _FORMULAS), "computed-in-float32")


def _is_close(first: Array, second: Array) -> Array:
    second = converted(second, dtype_name(first))
    equal = numbers.same(numbers.widen(first), numbers.widen(second))
    return equal | (wrongness(first, second) == "slight") if dtype_name(first) in dtypes.FLOATS else equal


def _reproducing(observed: ObservedOutput, cause: str, made: Array, subject: Array) -> Prediction:
    made = converted(made, observed.dtype)
    matching = numbers.same(numbers.widen(made), observed.values)
    spared = subject & ~observed.wrong & ~_is_close(observed.actual, made)
    # Where it is nearly right, a formula tells an exact op from its rule, but not an approximation from another.
    return Prediction(cause, subject & matching & observed.wrong & ~observed.slightly_off, spared)


def _in_floats(observed: ObservedOutput, best: Prediction, overflows: Array, large: Array) -> Iterator[Prediction]:
    """The formula is to blame where a step overflows, and float32 for the rest."""
    # A backend may have an exact kernel too, and what overflows may be right by chance.
    refutations = best.refutations & ~overflows & ~large
    yield (own := Prediction(best.hypothesis, best.hits & overflows, refutations))
    if vouched_for(observed, best.hits) or own.hits.sum() > 1:
        yield replace(own, hits=observed.wrong & overflows, loose=True)
    yield Prediction(INTEGERS_IN_FLOAT32, best.hits & ~overflows, best.refutations & ~overflows)


def _tried(observed: ObservedOutput, formula: Formula, operands: list[Array]) -> Iterator[Prediction]:
    subject = _is_close(observed.expected, formula.right(*operands)) & observed.judged
    if not subject[observed.wrong].all() or subject.sum() < _NEARLY_ALL * observed.judged.sum():
        return
    ways = [_reproducing(observed, formula.cause, made, subject) for made in formula.spelling(*operands)]
    if ways and formula.overflows:
        large = observed.any_operand(lambda column: np.abs(column) > WHOLE_IN_FLOAT32)
        yield from _in_floats(observed, best_of(ways), formula.overflows(*operands), large)
    elif ways:
        yield best_of(ways)


def formulas(observed: ObservedOutput) -> Iterator[Prediction]:
    node, own = observed.case.tested_node, next(iter(observed.operand_dtypes), None)
    if node is None or own == "bool" or not {own, observed.dtype, *observed.operand_dtypes} <= set(dtypes.USUAL):
        return
    operands = [converted(*pair) for pair in zip(observed.operands.values(), observed.operand_dtypes, strict=False)]
    for formula in _FORMULAS:
        is_alike = observed.result_dtype == "bool" or (own == observed.dtype and len(operands) == formula.operands)
        is_mixed = own in dtypes.INTEGERS and formula.operands > 1 and set(observed.operand_dtypes) != {own}
        if observed.result_dtype in formula.kinds and is_alike and not is_mixed:
            yield from _tried(observed, formula, operands[: formula.operands])
