"""Hypotheses for a part of a model: it rounds some value to a narrower type, or its result is off by a factor.

A model's tensors are large, so one that removes nearly all of the error does not do so by chance.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial

import numpy as np

from opconform import dtypes
from opconform.adapter import Array
from opconform.diagnosis.variations import tensors
from opconform.engine.examiner import Examination
from opconform.oracle.pointwise import Evaluator, Point, distance, unrounded
from opconform.spec import numbers
from opconform.spec.expression import silently

_FEWEST_VALUES = 32
_LEFT_OVER = 0.05  # of the error
_NEAR_ONE = 0.1


def to_significant_bits(values: Array, bits: int) -> Array:
    """Rounded to nearest, with no limit to the exponent."""
    fraction, exponent = np.frexp(values)
    return np.asarray(np.ldexp(np.rint(np.ldexp(fraction, bits)), exponent - bits))


def through(values: Array, dtype: str) -> Array:
    return numbers.widen(numbers.narrow(values, dtype))


ROUNDINGS: dict[str, Callable[[Array], Array]] = {
    "float16": partial(through, dtype="float16"),
    "bfloat16": partial(through, dtype="bfloat16"),
    "TF32": partial(to_significant_bits, bits=11),
}


def _output(examination: Examination, name: str, rounded: Collection[str] = (), dtype: str = "") -> Array:
    """In float64, but for the values that are `rounded` to the dtype."""

    def changed(made: dict[str, Point]) -> dict[str, Point]:
        return made | {own: ROUNDINGS[dtype](numbers.widen(np.asarray(made[own]))) for own in made if own in rounded}

    evaluator, values = Evaluator(examination.library, unrounded), changed(dict(tensors(examination.case)))
    for node in examination.case.program.nodes:
        values |= changed(evaluator.evaluate(node, values).values)
    return np.asarray(values[name])


def _guesses(examination: Examination, name: str, actual: Array, ideal: Array) -> Iterator[tuple[str, Array]]:
    factor = float(np.vdot(actual, ideal) / np.vdot(ideal, ideal))
    if abs(factor - 1) <= _NEAR_ONE:
        yield f"result-scaled:{1 + float(f'{factor - 1:.2g}'):.9g}", ideal * factor
    assert examination.expectation
    answers = examination.expectation.batches[0].alternatives[0].answers
    floats = [own for own, answer in answers.items() if answer.dtype in ("float32", "float64") and own != name]
    together = [tuple(own for own in node.inputs.values() if own in floats) for node in examination.case.program.nodes]
    for dtype, rounding in ROUNDINGS.items():
        yield f"result-rounded:{dtype}", rounding(ideal)
        for names in dict.fromkeys([*((own,) for own in floats), *filter(None, together)]):
            yield f"operand-rounded:{dtype}", _output(examination, name, names, dtype)


def fitting_losses(examination: Examination) -> tuple[str, ...]:
    """The first that fits, for a wrong value."""
    case, mismatch = examination.case, examination.verdict.mismatch
    if mismatch is None:
        return ()
    place = [value.name for value in case.program.outputs].index(mismatch.output)
    output = examination.observation.runs[0].outputs[place]
    if output.array is None or output.dtype not in dtypes.FLOATS:
        return ()
    with silently():
        actual, ideal = numbers.widen(output.array), _output(examination, mismatch.output)
        if len(np.unique(ideal)) < _FEWEST_VALUES or not 0 < (error := distance(actual, ideal)) < np.inf:
            return ()
        try:
            guesses = _guesses(examination, mismatch.output, actual, ideal)
            return next(((guess,) for guess, made in guesses if distance(actual, made) < _LEFT_OVER * error), ())
        except ValueError:  # a rounded size or index is not valid
            return ()
