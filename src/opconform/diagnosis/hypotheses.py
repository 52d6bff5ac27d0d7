"""Hypotheses: guesses at what a backend computes in place of the rule, such as "it works in float16".

Each says which elements of an actual output it reproduces, mostly by asking the oracle about a changed case.
None knows an op by name.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, combinations, product
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter import STRING, Array, dtype_name
from opconform.diagnosis import formulas, variations
from opconform.diagnosis.accumulators import narrow_accumulators
from opconform.diagnosis.conversions import converted, flushed, is_subnormal, same, toward_zero
from opconform.diagnosis.narrowed_view import in_a_narrower_type, is_a_rarer_narrowing
from opconform.diagnosis.narrowing import narrower_comparison, narrower_types
from opconform.diagnosis.observed_output import ObservedOutput
from opconform.diagnosis.prediction import Prediction, described, hits_of, holds, predicted
from opconform.diagnosis.short_cuts import other_roundings, reciprocals, rounded_operands, skipped_conversions
from opconform.diagnosis.slice_formulas import exponentials, ties
from opconform.diagnosis.symptoms import showing, symptoms
from opconform.results.causes import EXPONENTIAL_OVERFLOWS, READINGS_MIXED, SYMPTOMS, cause_of
from opconform.spec import numbers


def _flushing(observed: ObservedOutput) -> Iterator[Prediction]:
    case = observed.case
    if (own := case.dtype if case.dtype in dtypes.FLOATS else observed.dtype) not in dtypes.FLOATS:
        return
    small_result = is_subnormal(
        numbers.widen(observed.expected), observed.dtype if observed.dtype in dtypes.FLOATS else own
    )
    subject = small_result | observed.any_operand(partial(is_subnormal, dtype=own))
    if (subject & observed.wrong).any():
        attributes = case.tested_node.attributes if case.tested_node else {}
        floats = {name: value for name, value in attributes.items() if isinstance(value, float)}
        small = {name: 0.0 for name, value in floats.items() if is_subnormal(np.asarray(value), own)}
        changed = variations.with_parameters(case, observed.library, small) if small else case
        changed = variations.with_tensors(changed, lambda _, array: flushed(array))
        on_the_way_in = predicted("", observed, [changed])
        symptom = (small_result & (observed.values == 0)) | np.where(
            observed.wrong, on_the_way_in.hits, ~on_the_way_in.refutations
        )
        prediction = described("subnormals-flushed", observed, subject, symptom)
        if np.isnan(numbers.as_float(observed.values[prediction.hits])).all():
            # A quotient that overflows gives NaN as one by 0 does, so here no exception is allowed.
            prediction = replace(prediction, refutations=subject & ~symptom & ~observed.wrong)
        yield prediction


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
        yield described("infinity-made-nan", observed, given & ~np.isnan(expected), np.isnan(actual))
    overflows = np.isinf(expected) & (np.sign(actual) == np.sign(expected))
    # A maximum that starts from the lowest finite number spoils one sign only.
    for subject in (overflows, overflows & (expected < 0), overflows & (expected > 0)):
        yield described("infinity-saturated", observed, subject, np.abs(actual) == largest)
    if observed.operands:
        kept = np.isinf(actual) & observed.any_operand(actual.__eq__)
        yield described("infinity-passed-on", observed, infinite & np.isfinite(expected), kept)
    yield described("nan-passed-on", observed, nan & ~np.isnan(expected), np.isnan(actual))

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
            bound |= (actual == given) | (observed.actual == converted(given, observed.dtype))
            bound |= actual == converted(given, "float32")
    yield described("nan-replaced-by-bound", observed, lost, bound)
    yield described("nan-dropped", observed, lost, ~np.isnan(actual) & (~bound | (actual == 0)))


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
        yield other, converted(array, other).astype(array.dtype)
    if array.dtype.kind not in "iu":
        values = numbers.widen(array)
        yield "an integer", np.trunc(values).astype(array.dtype)
        yield "six digits", np.vectorize(lambda number: float(f"{number:.6g}"))(values).astype(array.dtype)
        if dtype in dtypes.FLOATS:
            yield f"{dtype} toward zero", converted(toward_zero(values, dtype), dtype_name(array))


def _as_if(hypothesis: str, observed: ObservedOutput, values: Mapping[str, Any]) -> Prediction:
    return predicted(hypothesis, observed, [variations.with_parameters(observed.case, observed.library, values)])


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
            if not same(result, np.asarray(value)).all():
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
            equal = converted(one, observed.dtype) == converted(other, observed.dtype)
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
    narrower_types: ("computed-in-", "unsigned-", "constants-saturated"),
    formulas.formulas: formulas.CAUSES,
    exponentials: (EXPONENTIAL_OVERFLOWS, "steps-in-integers"),
    _special_values: ("nan-", "infinity-"),
    _equality: ("wrong-at-equality",),
    _ignored_parameters: ("parameter-ignored",),
    _other_parameters: ("parameters-swapped", "wrong-default"),
    narrower_comparison: ("computed-in-",),
    other_roundings: ("result-truncated", "rounded-to-nearest"),
    skipped_conversions: ("conversion-skipped",),
    reciprocals: ("times-reciprocal",),
    narrow_accumulators: ("narrow-accumulator",),
    rounded_operands: ("operand-rounded",),
    ties: ("tie-broken-otherwise",),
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


def _direct(observed: ObservedOutput) -> list[Prediction]:
    """Few are tried where the others plainly cannot reproduce all, so an op that is always wrong costs little."""
    coarse = {family: list(family(observed)) for family in (_ignored_parameters, _other_parameters)}
    left = [_plainly_wrong(observed), ~observed.under_another_reading]
    left += [~prediction.hits for made in coarse.values() for prediction in made]
    families = [formulas.formulas, skipped_conversions] if np.logical_and.reduce(left).any() else _FAMILIES
    made = (coarse[family] if family in coarse else family(observed) for family in families)
    return [prediction for prediction in chain.from_iterable(made) if prediction.hits.any()]


def standing(observed: ObservedOutput, made: Iterable[Prediction]) -> list[Prediction]:
    return [prediction for prediction in made if holds(observed, prediction.hits, prediction.refutations)]


def _in_a_narrower_type(observed: ObservedOutput) -> list[Prediction]:
    return list(in_a_narrower_type(observed, lambda view: standing(view, _direct(view))))


def predictions(observed: ObservedOutput) -> list[Prediction]:
    """Those of the hypotheses that reproduce some wrong element."""
    with np.errstate(all="ignore"):
        if _has_strings(observed):  # the other hypotheses are about numbers
            made = [*_mixed_readings(observed), *_ignored_parameters(observed)]
        else:
            made = _direct(observed)
            held = [one for one in standing(observed, made) if not is_a_rarer_narrowing(observed, one)]
            if (observed.wrong & ~hits_of(held, observed.wrong)).any():
                made += _in_a_narrower_type(observed)
            made += symptoms(observed)
    return [prediction for prediction in made if prediction.hits.any()]


def predictions_of(cause: str, observed: ObservedOutput) -> list[Prediction]:
    def own(made: Iterable[Prediction]) -> list[Prediction]:
        return [prediction for prediction in made if cause_of(prediction.hypothesis) == cause]

    with np.errstate(all="ignore"):
        if cause in SYMPTOMS:
            return own(symptoms(observed))
        made = own(one for family, names in _FAMILIES.items() if cause.startswith(names) for one in family(observed))
        needs_more = observed.wrong.any() and not standing(observed, made) and not _has_strings(observed)
        return made + own(_in_a_narrower_type(observed)) if needs_more else made


def reproduced_by(cause: str, observed: ObservedOutput) -> Array:
    """The wrong elements that a hypothesis of this cause reproduces."""
    if cause in SYMPTOMS:
        with np.errstate(all="ignore"):
            return showing(cause, observed)
    return hits_of(predictions_of(cause, observed), observed.wrong)
