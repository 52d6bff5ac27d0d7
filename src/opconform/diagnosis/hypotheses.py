"""Hypotheses: guesses at what a backend computes in place of the rule, such as "it works in float16".

Each says which elements of an actual output it reproduces, mostly by asking the oracle about a changed case.
None knows an op by name.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, combinations, product
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter import STRING, Array, dtype_name
from opconform.diagnosis import variations
from opconform.diagnosis.observed_output import Check, ObservedOutput
from opconform.graph.case import Case
from opconform.oracle.answer import Answer
from opconform.results.causes import READINGS_MIXED, cause_of
from opconform.spec import numbers
from opconform.verdict.judged import judged_mask
from opconform.verdict.whole_tensor import excess_of

VECTOR_WIDTHS = (2, 4, 8, 16, 32, 64)
_NO_COINCIDENCE = 3

_NARROWER = {
    "float64": ("float32", "float16", "bfloat16"),
    "float32": ("float16", "bfloat16"),
    "bfloat16": ("float16",),
    "float16": ("bfloat16",),
    "int64": ("int32", "float64", "float32", "int16", "float16"),
    "uint64": ("int64", "int32", "uint32", "float64", "float32", "float16"),
    "int32": ("float32", "int16", "float16", "int8"),
    "uint32": ("int32", "float32", "uint16", "float16"),
    "int16": ("float16", "int8"),
    "uint16": ("int16", "float16", "uint8"),
    "uint8": ("int8",),
}


@dataclass(frozen=True)
class Prediction:
    hypothesis: str
    """`CAUSE` or `CAUSE:DETAIL`."""
    hits: Array
    """The wrong elements that it reproduces."""
    refutations: Array
    """The right elements that it says would be wrong."""


def holds(observed: ObservedOutput, hits: Array, refutations: Array) -> bool:
    """Whether nothing refutes a hypothesis: at all, or in the vector bodies or the tails where it has its hits."""
    if not hits.any() or not refutations.any():
        return bool(hits.any())
    for width in VECTOR_WIDTHS if observed.operands else ():
        tail = observed.index >= observed.size - observed.size % width
        for zone in (tail, ~tail):
            if not (hits & ~zone).any() and not (refutations & zone).any():
                return True
    return False


def _admits(answer: Answer, actual: Array) -> Array:
    return answer.admits(actual)


def _fits_as_a_whole(observed: ObservedOutput, answer: Answer, place: slice) -> bool:
    """Elements that are too far off only together pass one by one, so even a change that does nothing admits them."""
    if not observed.whole_tensor or answer.dtype != observed.dtype or not observed.run[place].size:
        return True
    runs = len(np.unique(observed.run[place]))
    return not excess_of(answer.map(lambda array: array.reshape(runs, -1)), observed.actual[place].reshape(runs, -1))


def _predicted(hypothesis: str, observed: ObservedOutput, cases: Iterable[Case], check: Check = _admits) -> Prediction:
    """The backend behaves as if given one of these cases."""
    reproduced, open_ = np.zeros((2, len(observed.wrong)), bool)
    for case in cases:
        for place, answer in observed.answers_of(case):
            bounded = replace(answer, undefined=None)
            # A range that allows every number reproduces none.
            fitting = check(bounded, observed.actual[place]) & judged_mask([bounded])
            reproduced[place] |= fitting & _fits_as_a_whole(observed, answer, place)
            open_[place] |= ~judged_mask([answer])
        if reproduced.all():
            break
    hits = reproduced & observed.wrong & ~observed.under_another_reading  # those need no change
    return Prediction(hypothesis, hits, ~(reproduced | open_ | observed.wrong))


def _described(hypothesis: str, observed: ObservedOutput, subject: Array, symptom: Array) -> Prediction:
    """Elements of one kind show one symptom. A few that do are no coincidence, even if others do not."""
    hits = subject & symptom & observed.wrong
    spared = subject & ~symptom & ~observed.wrong
    return Prediction(hypothesis, hits, spared & (hits.sum() < _NO_COINCIDENCE))


def _converted(array: Array, dtype: str) -> Array:
    """As C converts: floats round, and integers wrap."""
    if dtype_name(array) in dtypes.NARROW:  # numpy cannot cast between every pair of them
        array = numbers.widen(array)
    return array.astype(dtypes.storage(dtype))


def _saturated(array: Array, dtype: str) -> Array:
    low, high = dtypes.finite_range(dtype)
    own_low, own_high = dtypes.finite_range(dtype_name(array))
    if dtype_name(array) in dtypes.FLOATS or dtype in dtypes.FLOATS:
        return _converted(np.clip(array.astype(np.float64), low, high), dtype)
    return _converted(np.clip(array, max(low, own_low), min(high, own_high)), dtype)


def _is_subnormal(values: Array, dtype: str) -> Array:
    return np.asarray((values != 0) & (np.abs(values) < float(dtypes.float_info(dtype).smallest_normal)))


def _flushed(array: Array) -> Array:
    if (dtype := dtype_name(array)) not in dtypes.FLOATS:
        return array
    return np.where(_is_subnormal(numbers.widen(array), dtype), np.zeros((), array.dtype), array)


def _converted_and_flushed(array: Array, dtype: str) -> Array:
    return _flushed(_converted(array, dtype))


def _same(first: Array, second: Array) -> Array:
    """For arrays of one dtype."""
    return np.asarray((first == second) | ((first != first) & (second != second)))


def _survives(actual: Array, dtype: str) -> Array:
    """Where a value can have come out of the dtype. An overflowing conversion to an integer gives a limit."""
    own = dtype_name(actual)
    survives = _same(_converted(_converted(actual, dtype), own), actual)
    if own in dtypes.INTEGERS and dtype in dtypes.FLOATS:
        survives |= np.isin(actual, np.array(dtypes.finite_range(own), actual.dtype))
    return survives


def _converted_back(answer: Answer, actual: Array) -> Array:
    own = dtype_name(actual)
    if answer.dtype == own:
        return answer.admits(actual)
    if own in dtypes.FLOATS:
        narrow = _converted(actual, answer.dtype)
        admitted = answer.admits(narrow)
        if answer.dtype in dtypes.FLOATS:  # a conversion that saturates does so on the way back too
            at_limit = np.abs(numbers.widen(narrow)) == dtypes.finite_range(answer.dtype)[1]
            admitted = admitted | (at_limit & answer.admits(_converted(numbers.widen(narrow) * np.inf, answer.dtype)))
        return np.asarray(admitted & _survives(actual, answer.dtype))
    reproduced = _converted(answer.value, own) == actual
    if answer.dtype in dtypes.FLOATS:
        low, high = dtypes.finite_range(own)
        values = numbers.widen(answer.value)
        overflows = (values < low) | (values >= float(high + 1))
        reproduced |= (overflows | answer.admits(_converted(actual, answer.dtype))) & _survives(actual, answer.dtype)
    return np.asarray(reproduced)


def _narrower_types(observed: ObservedOutput) -> Iterator[Prediction]:
    if not observed.operands and not any(array.size for run in observed.case.runs for array in [*run.values()][:1]):
        return  # a reduction of nothing computes in no type
    for own in dict.fromkeys(dtype for node in variations.suspects(observed.case) for dtype in node.types.values()):
        for other in _NARROWER.get(own, ()):
            if observed.whole_tensor and observed.dtype != own:
                continue  # only an output that fits into the narrower type tells it from any other small error
            if observed.dtype == own:  # most are ruled out here, without the oracle
                survives = _survives(observed.actual, other)
                if not holds(observed, survives & observed.wrong, ~survives & ~observed.wrong):
                    continue
            conversions = [_converted] if own == f"u{other}" else [_converted, _saturated]
            conversions += [_converted_and_flushed] if own in dtypes.FLOATS else []
            retyped = partial(variations.in_dtype, observed.case, observed.library, own, other)
            cases = (retyped(partial(convert, dtype=other)) for convert in conversions)
            hypothesis = "unsigned-as-signed" if own == f"u{other}" else f"computed-in-{other}"
            yield _predicted(hypothesis, observed, cases, _converted_back)


def _narrower_comparison(observed: ObservedOutput) -> Iterator[Prediction]:
    """The choice is made in a narrower float, and the chosen operand is copied whole."""
    own, operands = observed.dtype, list(observed.operands.values())
    chooses = own in dtypes.FLOATS and len(operands) > 1 and observed.case.tested_node
    for other in _NARROWER.get(own, ()) if chooses else ():
        narrowed = [numbers.widen(_converted(operand, other)) for operand in operands]
        merged = np.logical_or.reduce([first == second for first, second in combinations(narrowed, 2)])
        if (observed.wrong & ~merged).any():
            continue

        def check(answer: Answer, actual: Array, other: str = other) -> Array:
            chosen = answer.admits(_converted(actual, other))
            return np.asarray(chosen & (_survives(actual, other) | observed.any_operand(observed.values.__eq__)))

        case = variations.in_dtype(observed.case, observed.library, own, other, partial(_converted, dtype=other))
        yield _predicted(f"computed-in-{other}:comparison", observed, [case], check)


def _flushing(observed: ObservedOutput) -> Iterator[Prediction]:
    case = observed.case
    if (own := case.dtype if case.dtype in dtypes.FLOATS else observed.dtype) not in dtypes.FLOATS:
        return
    small_result = _is_subnormal(
        numbers.widen(observed.expected), observed.dtype if observed.dtype in dtypes.FLOATS else own
    )
    subject = small_result | observed.any_operand(partial(_is_subnormal, dtype=own))
    if (subject & observed.wrong).any():
        attributes = case.tested_node.attributes if case.tested_node else {}
        floats = {name: value for name, value in attributes.items() if isinstance(value, float)}
        small = {name: 0.0 for name, value in floats.items() if _is_subnormal(np.asarray(value), own)}
        flushed = variations.with_parameters(case, observed.library, small) if small else case
        flushed = variations.with_tensors(flushed, lambda _, array: _flushed(array))
        on_the_way_in = _predicted("", observed, [flushed])
        symptom = (small_result & (observed.values == 0)) | np.where(
            observed.wrong, on_the_way_in.hits, ~on_the_way_in.refutations
        )
        yield _described("subnormals-flushed", observed, subject, symptom)


def _special_values(observed: ObservedOutput) -> Iterator[Prediction]:
    if observed.dtype not in dtypes.FLOATS:
        return
    actual, expected = observed.values, numbers.widen(observed.expected)
    nan, infinite = observed.any_operand(np.isnan), observed.any_operand(np.isinf)
    largest = dtypes.finite_range(observed.dtype)[1]
    # Multiplying by a mask spoils the infinity of one sign only, whatever the parameters are.
    data = [*list(observed.operands.values())[:1], *observed.upstream] if observed.operands else []
    for given in (
        infinite & ~nan,
        *(test(operand) for operand in data for test in (np.isinf, np.isneginf, np.isposinf)),
    ):
        yield _described("infinity-made-nan", observed, given & ~np.isnan(expected), np.isnan(actual))
    overflows = np.isinf(expected) & (np.sign(actual) == np.sign(expected))
    yield _described("infinity-saturated", observed, overflows, np.abs(actual) == largest)
    if observed.operands:
        kept = np.isinf(actual) & observed.any_operand(actual.__eq__)
        yield _described("infinity-passed-on", observed, infinite & np.isfinite(expected), kept)
    yield _described("nan-passed-on", observed, nan & ~np.isnan(expected), np.isnan(actual))

    lost, parameters = nan & np.isnan(expected), _parameters(observed)
    if observed.operands and (
        steering := [operand for name, operand in observed.operands.items() if name in parameters]
    ):
        # As from a comparison that is written the other way round, which NaN sends down the other branch.
        subject = np.logical_or.reduce(np.isnan(steering)) & ~np.isnan(expected)
        copied = numbers.same(actual, next(iter(observed.operands.values())))
        yield Prediction("nan-passed-on:parameter", subject & copied & observed.wrong, subject & ~copied)
    bound = np.zeros(actual.shape, bool)
    for name in parameters if observed.operands else ():
        attributes = observed.library[observed.case.node.op].file.attributes
        if name not in observed.operands and (name not in attributes or attributes[name].type == "float"):
            bound |= np.abs(actual) >= min(largest, dtypes.finite_range("float32")[1])  # a limit stands in for it
        elif name in observed.operands:
            given = observed.operands[name]
            bound |= (actual == given) | (observed.actual == _converted(given, observed.dtype))
            bound |= actual == _converted(given, "float32")
    yield _described("nan-replaced-by-bound", observed, lost, bound)
    yield _described("nan-dropped", observed, lost, ~np.isnan(actual) & (~bound | (actual == 0)))


def _parameters(observed: ObservedOutput) -> dict[str, Any]:
    """Those of the tested node, with None for an absent one."""
    case, node = observed.case, observed.case.tested_node
    if node is None:
        return {}
    given = variations.tensors(case)
    declared = observed.library[node.op].attributes(node.version)
    values = {name: node.attributes.get(name) for name, attribute in declared.items() if not attribute.of}
    for name in variations.parameter_inputs(node, observed.library):
        if name not in node.inputs:
            values[name] = None
        elif node.inputs[name] in given:
            values[name] = given[node.inputs[name]]
        else:  # another node computes it
            values[name] = numbers.narrow(observed.operands[name], case.dtype) if observed.operands else None
    return values


def _roundings(value: Any, dtype: str) -> Iterator[tuple[str, Array]]:
    array = np.asarray(value)
    for other in ("float64", "float32", "float16", "bfloat16", *(["int32"] if array.dtype.kind in "iu" else [])):
        yield other, _converted(array, other).astype(array.dtype)
    if array.dtype.kind not in "iu":
        values = numbers.widen(array)
        yield "an integer", np.trunc(values).astype(array.dtype)
        yield "six digits", np.vectorize(lambda number: float(f"{number:.6g}"))(values).astype(array.dtype)
        if dtype in dtypes.FLOATS:
            nearest = _converted(values, dtype)
            chopped = nearest.view(dtypes.bits_type(dtype)) - (np.abs(numbers.widen(nearest)) > np.abs(values))
            yield f"{dtype} toward zero", _converted(np.asarray(chopped).view(nearest.dtype), dtype_name(array))


def _as_if(hypothesis: str, observed: ObservedOutput, values: Mapping[str, Any]) -> Prediction:
    return _predicted(hypothesis, observed, [variations.with_parameters(observed.case, observed.library, values)])


def _numeric_parameters(observed: ObservedOutput) -> dict[str, Any]:
    return {
        name: value for name, value in _parameters(observed).items() if value is not None and name in observed.operands
    }


def _ignored_parameters(observed: ObservedOutput) -> Iterator[Prediction]:
    given = [name for name, value in _parameters(observed).items() if value is not None]
    for name in given:
        yield _as_if(f"parameter-ignored:{name}", observed, {name: None})
    if len(given) > 1:
        yield _as_if(f"parameter-ignored:{','.join(given)}", observed, dict.fromkeys(given))
    if (node := observed.case.tested_node) and not (spec := observed.library[node.op]).elementwise:
        optional = [name for name, declared in spec.inputs(node.version).items() if declared.optional]
        for name in (name for name in optional if name in node.inputs and name not in given):  # such as a bias
            yield _as_if(f"parameter-ignored:{name}", observed, {name: None})


def _rounded_parameters(observed: ObservedOutput) -> Iterator[Prediction]:
    rounded: dict[str, dict[str, Array]] = {}
    for name, value in _numeric_parameters(observed).items():
        for how, result in _roundings(value, observed.case.dtype):
            if not _same(result, np.asarray(value)).all():
                rounded.setdefault(how, {})[name] = result
    for how, values in rounded.items():
        yield _as_if(f"parameter-rounded:{how}", observed, values)


def _other_parameters(observed: ObservedOutput) -> Iterator[Prediction]:
    parameters = _parameters(observed)
    if len(parameters) == 2 and _numeric_parameters(observed):
        swapped = dict(zip(parameters, reversed(parameters.values()), strict=True))
        yield _as_if("parameters-swapped", observed, swapped)
    absent = sorted(name for name, value in parameters.items() if value is None)
    if not (absent and observed.operands and observed.dtype == observed.case.dtype and observed.wrong.any()):
        return
    seen, counts = np.unique(observed.values[observed.wrong], return_counts=True)
    inputs = variations.parameter_inputs(observed.case.node, observed.library)
    for name, guess in product(absent, dict.fromkeys([0, seen[counts.argmax()].item()])):
        if guess == guess:
            stored = numbers.narrow(np.asarray(guess), observed.dtype) if name in inputs else float(guess)
            yield _as_if(f"wrong-default:{name}", observed, {name: stored})


def _equality(observed: ObservedOutput) -> Iterator[Prediction]:
    for (first, one), (second, other) in combinations(
        observed.operands.items() if observed.case.tested_node else (), 2
    ):
        equal = numbers.same(one, other) & (one == one)
        if observed.dtype in dtypes.FLOATS and not (equal & observed.wrong).any():
            equal = _converted(one, observed.dtype) == _converted(other, observed.dtype)
        # Only where nothing else is wrong: any fault that is wrong everywhere is wrong at equality too.
        if not (observed.wrong & ~equal).any() and not equal.all():
            yield Prediction(f"wrong-at-equality:{first},{second}", equal & observed.wrong, equal & ~observed.wrong)


def _mixed_readings(observed: ObservedOutput) -> Iterator[Prediction]:
    yield Prediction(READINGS_MIXED, observed.under_another_reading, np.zeros_like(observed.wrong))


# In the order of preference, where two reproduce the same cases. Each with how its causes' names begin.
_FAMILIES: dict[Callable[[ObservedOutput], Iterator[Prediction]], tuple[str, ...]] = {
    _mixed_readings: (READINGS_MIXED,),
    _flushing: ("subnormals-",),
    _rounded_parameters: ("parameter-rounded",),  # computing in a narrower type implies it, so it claims less
    _narrower_types: ("computed-in-", "unsigned-"),
    _special_values: ("nan-", "infinity-"),
    _equality: ("wrong-at-equality",),
    _ignored_parameters: ("parameter-ignored",),
    _other_parameters: ("parameters-swapped", "wrong-default"),
    _narrower_comparison: ("computed-in-",),
}


def _plainly_wrong(observed: ObservedOutput) -> Array:
    """Where small numbers, far apart, gave an answer far from the right one. No loss of precision does that."""
    node = observed.case.tested_node
    if not (node and observed.as_vectors) or observed.library[node.op].tolerance:
        return np.zeros_like(observed.wrong)
    operands = [numbers.as_float(operand) for operand in observed.operands.values()]
    expected = numbers.as_float(numbers.widen(observed.expected))
    plain = [observed.wrong, operands[0] * 2 % 1 == 0, np.abs(numbers.as_float(observed.values) - expected) > 1]
    plain += [np.abs(numbers.as_float(column)) <= 100 for column in (*operands, *observed.upstream, expected)]
    plain += [np.abs(first - second) > 1 for first, second in combinations(operands, 2)]
    return np.asarray(np.logical_and.reduce(plain))


def _has_strings(observed: ObservedOutput) -> bool:
    return any(STRING in node.types.values() for node in observed.case.program.nodes)


def predictions(observed: ObservedOutput) -> list[Prediction]:
    """Those of the hypotheses that reproduce some wrong element.

    There are none where it is plain that they cannot reproduce all, so a backend that is wrong everywhere costs little.
    """
    with np.errstate(all="ignore"):
        if _has_strings(observed):  # the other hypotheses are about numbers
            found = chain(_mixed_readings(observed), _ignored_parameters(observed))
            return [prediction for prediction in found if prediction.hits.any()]
        coarse = {family: list(family(observed)) for family in (_ignored_parameters, _other_parameters)}
        left = [_plainly_wrong(observed), ~observed.under_another_reading]
        left += [~prediction.hits for made in coarse.values() for prediction in made]
        if np.logical_and.reduce(left).any():
            return []
        made = (coarse[family] if family in coarse else family(observed) for family in _FAMILIES)
        return [prediction for prediction in chain.from_iterable(made) if prediction.hits.any()]


def predictions_of(cause: str, observed: ObservedOutput) -> list[Prediction]:
    with np.errstate(all="ignore"):
        made = [
            prediction
            for family, names in _FAMILIES.items()
            if cause.startswith(names)
            for prediction in family(observed)
        ]
    return [prediction for prediction in made if cause_of(prediction.hypothesis) == cause]


def reproduced_by(cause: str, observed: ObservedOutput) -> Array:
    """The wrong elements that a hypothesis of this cause reproduces."""
    hits = [prediction.hits for prediction in predictions_of(cause, observed)]
    return np.asarray(np.logical_or.reduce([np.zeros_like(observed.wrong), *hits]))
