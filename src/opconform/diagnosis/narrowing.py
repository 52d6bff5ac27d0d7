"""Hypotheses that a backend keeps values, or computes, in a type that cannot hold them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.diagnosis import variations
from opconform.diagnosis.conversions import converted, flushed, saturated, survives
from opconform.diagnosis.observed_output import ObservedOutput
from opconform.diagnosis.prediction import (
    MANY_VALUES,
    NO_COINCIDENCE,
    Prediction,
    best_of,
    holds,
    predicted,
    score,
    vouched_for,
)
from opconform.graph.case import Case
from opconform.oracle.answer import Answer
from opconform.results.causes import OF_INTEGERS
from opconform.spec import numbers

_HITS_FOR_AN_EXCEPTION = 10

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


def _converted_back(answer: Answer, actual: Array) -> Array:
    own = dtype_name(actual)
    if answer.dtype == own:
        return answer.admits(actual)
    if own in dtypes.FLOATS:
        narrow = converted(actual, answer.dtype)
        admitted = answer.admits(narrow)
        if answer.dtype in dtypes.FLOATS:  # a conversion that saturates does so on the way back too
            at_limit = np.abs(numbers.widen(narrow)) == dtypes.finite_range(answer.dtype)[1]
            admitted = admitted | (at_limit & answer.admits(converted(numbers.widen(narrow) * np.inf, answer.dtype)))
        return np.asarray(admitted & survives(actual, answer.dtype))
    reproduced = converted(answer.value, own) == actual
    if answer.dtype in dtypes.FLOATS:
        low, high = dtypes.finite_range(own)
        values = numbers.widen(answer.value)
        overflows = np.isfinite(values) & ((values < low) | (values >= float(high + 1)))
        # What the narrower float cannot hold at all says nothing of it.
        reproduced &= np.isfinite(values) | (answer.dtype != "float16")
        reproduced |= overflows & np.isin(actual, np.array([low, 0, high // 2 + 1, high], actual.dtype))
    return np.asarray(reproduced | (answer.admits(converted(actual, answer.dtype)) & survives(actual, answer.dtype)))


def _converted_and_flushed(array: Array, dtype: str) -> Array:
    return flushed(converted(array, dtype))


def narrowing_to(own: str, other: str) -> str:
    if own == f"u{other}":
        return "unsigned-as-signed"
    return f"computed-in-{other}" + f":{OF_INTEGERS}" * (own in dtypes.INTEGERS and other in dtypes.FLOATS)


def _beyond(observed: ObservedOutput, dtype: str) -> Array:
    """Where an operand or the right result is past the integers that the dtype holds without a gap."""
    low, high = dtypes.finite_range(dtype)
    if dtype in dtypes.FLOATS:
        low, high = (sign * 2 / float(dtypes.float_info(dtype).eps) for sign in (-1, 1))
    columns = (*observed.sources, numbers.as_float(numbers.widen(observed.expected)))
    return np.asarray(np.logical_or.reduce([(column < low) | (column > high) for column in columns]))


def _retyped(observed: ObservedOutput, own: str, other: str, convert: Callable[..., Array], case: Case) -> Case:
    return variations.in_dtype(case, observed.library, own, other, partial(convert, dtype=other))


def _with_the_same_numbers(observed: ObservedOutput, own: str, other: str) -> Iterator[Case]:
    """With numbers spelled out that would change with the type, as they are before a backend narrows it."""
    case, node = observed.case, observed.case.tested_node
    if node is None or not observed.as_vectors or other not in dtypes.SIGNED:
        return
    if own in dtypes.UNSIGNED:  # its lowest value stands in for an absent bound
        for name in (name for name in variations.parameter_inputs(node, observed.library) if name not in node.inputs):
            yield variations.with_parameters(case, observed.library, {name: np.zeros((), own)})
    if observed.upstream:  # a conversion to the other type may be undefined
        given = zip(node.inputs.items(), observed.operand_dtypes, strict=True)
        operands = {value: converted(observed.operands[name], dtype) for (name, value), dtype in given}
        program = replace(case.program, nodes=case.program.nodes[case.tested :])
        yield replace(case, program=program, runs=(operands | dict(case.runs[0]),), tested=0)


def _in_type(observed: ObservedOutput, own: str, other: str) -> Prediction:
    def made(*conversions: Callable[..., Array], case: Case = observed.case) -> Prediction:
        cases = (_retyped(observed, own, other, convert, case) for convert in conversions)
        return predicted(narrowing_to(own, other), observed, cases, _converted_back)

    if own in dtypes.FLOATS:
        return made(converted, saturated, _converted_and_flushed)
    wrapping = made(converted)
    if score(wrapping) == observed.wrong.sum():
        return wrapping
    others = [made(converted, case=case) for case in _with_the_same_numbers(observed, own, other)]
    return best_of([wrapping, *([] if own == f"u{other}" else [made(saturated)]), *others])


def _allowing_for_the_formula(observed: ObservedOutput, prediction: Prediction, other: str, kept: Array) -> Prediction:
    """An integer op can be spelled in floats in many ways, which agree with the oracle's on most values only.

    `kept` is the output in the integer type that the backend kept it in.
    """
    refutations = prediction.refutations & _beyond(observed, other)
    if not observed.operands and observed.dtype == observed.case.dtype:  # the order of the terms is not known
        refutations &= ~survives(kept, other)
    are_exceptions = _HITS_FOR_AN_EXCEPTION * refutations.sum() <= prediction.hits.sum()
    return replace(prediction, refutations=refutations & ~are_exceptions)


def _with_its_scope(observed: ObservedOutput, prediction: Prediction, scope: Array) -> Iterator[Prediction]:
    yield prediction
    if vouched_for(observed, prediction.hits):
        yield replace(prediction, hits=scope & observed.wrong, loose=True)


def _floats_in_floats(observed: ObservedOutput, own: str, other: str) -> Iterator[Prediction]:
    """A kernel for the other type may have faults of its own, so most values vouch for the rest."""
    prediction = _in_type(observed, own, other)
    values = len(np.unique(observed.values[prediction.hits]))
    if not observed.operands and dtypes.width(own) == dtypes.width(other) and values < NO_COINCIDENCE:
        return  # a sum that stalls does so at a power of two, which either type holds
    yield prediction
    reproduces_most = 2 * prediction.hits.sum() >= observed.wrong.sum()
    if observed.dtype == own and reproduces_most and values >= MANY_VALUES:
        is_lost = ~survives(observed.expected, other) | observed.any_operand(lambda column: ~survives(column, other))
        yield replace(prediction, hits=observed.wrong & is_lost & survives(observed.actual, other), loose=True)


def _integers_in_floats(observed: ObservedOutput, own: str, other: str) -> Iterator[Prediction]:
    beyond = _beyond(observed, other)
    prediction = _allowing_for_the_formula(observed, _in_type(observed, own, other), other, observed.actual)
    if (own, observed.dtype, other) == ("int32", "int32", "float32"):
        # A step on the way that is rounded up to 2^31 comes back as the lowest integer.
        is_lowest = observed.actual == dtypes.finite_range(own)[0]
        rounds_up = observed.any_operand(lambda column: column.astype(np.float32) == 2**31)
        prediction = replace(prediction, hits=prediction.hits | (observed.wrong & is_lowest & rounds_up))
    if other == "float16" and np.isin(observed.values[prediction.hits], dtypes.finite_range(own)).all():
        return  # any overflow ends there
    fitting = survives(observed.actual, other) if observed.dtype == own else np.False_
    yield from _with_its_scope(observed, prediction, beyond & fitting)


def with_saturated_constants(observed: ObservedOutput, own: str, other: str) -> Case | None:
    """None if that is the same as wrapping them."""
    case = observed.case
    constants = {name for name in observed.constants if dtype_name(variations.tensors(case)[name]) == own}
    arrays = [variations.tensors(case)[name] for name in constants]
    if all((saturated(array, other) == converted(array, other)).all() for array in arrays):
        return None
    return variations.with_tensors(
        case, lambda name, array: converted(saturated(array, other), own) if name in constants else array
    )


def _through_float32(observed: ObservedOutput, own: str, other: str, case: Case) -> Prediction:
    """Kept as the other integer type, and computed in float32. Beside a float, an operand may go straight there."""

    def check(answer: Answer, actual: Array) -> Array:
        if dtype_name(actual) != own:
            return _converted_back(answer, actual)
        return np.asarray(survives(actual, other) & _converted_back(answer, converted(actual, other)))

    def made(kept_as: str) -> Prediction:
        floats = _retyped(
            observed, own, "float32", lambda data, dtype: converted(converted(data, kept_as), dtype), case
        )
        kept = converted(observed.actual, other)
        return _allowing_for_the_formula(observed, predicted("", observed, [floats], check), "float32", kept)

    is_converted_first = len(set(case.node.types.values())) > 1 if case.tested_node else False
    return best_of(map(made, [other, own] if is_converted_first else [other]))


def _at_a_limit(observed: ObservedOutput, other: str) -> Array:
    """What overflows the other type ends at one of its limits, which mean nothing to the output's own."""
    limits = np.array(dtypes.finite_range(other), dtypes.storage(other))
    ways = (limits, converted(limits, observed.result_dtype))
    limits = np.concatenate([converted(own, observed.dtype) for own in ways])
    return np.asarray(observed.wrong & np.isin(observed.actual, limits[limits != 0]))


def _integers_in_integers(observed: ObservedOutput, own: str, other: str) -> Iterator[Prediction]:
    """Each further step on the way is a fault of its own, and gets the elements that need it."""
    is_result = observed.dtype == own
    case, perfect = observed.case, int(observed.wrong.sum())
    plain = _in_type(observed, own, other)
    changed = with_saturated_constants(observed, own, other) if score(plain) < perfect else None
    saturating = changed and predicted(
        "", observed, [_retyped(observed, own, other, converted, changed)], _converted_back
    )
    # A saturated constant is at a limit too, and an exact account comes before a guess at an overflow.
    if own in (observed.dtype, observed.result_dtype) and not (saturating and score(saturating) == perfect):
        at_a_limit = _at_a_limit(observed, other)
        plain = replace(plain, hits=plain.hits | at_a_limit)
        if is_result and (at_a_limit == observed.wrong).all():  # the result alone may be narrowed, and the operands not
            plain = replace(plain, refutations=plain.refutations & ~survives(observed.actual, other))
    best = plain
    steps: list[tuple[str, Array, Array]] = []
    if changed and saturating and score(saturating) > score(plain):
        steps.append((f"constants-saturated:{other}", saturating.hits & ~plain.hits, np.zeros_like(plain.hits)))
        best, case = saturating, changed
    if score(best) < perfect and other == "int32":
        made = _through_float32(observed, own, other, case)
        if (made.hits & ~best.hits).any() and made.refutations.sum() <= best.refutations.sum():
            fitting = survives(converted(observed.actual, other), "float32") if is_result else np.False_
            steps.append((narrowing_to(own, "float32"), made.hits & ~best.hits, fitting & _beyond(observed, "float32")))
            best = replace(made, hits=made.hits | best.hits)
    fitting = survives(observed.actual, other) if is_result else np.False_
    first = Prediction(plain.hypothesis, plain.hits & best.hits, best.refutations)
    yield from _with_its_scope(observed, first, fitting & _beyond(observed, other))
    for hypothesis, hits, scope in steps:
        yield from _with_its_scope(observed, Prediction(hypothesis, hits, best.refutations), scope)


def _ruling_out(observed: ObservedOutput, other: str) -> Array | None:
    """The elements that cannot have come out of the other type, if they settle the matter without the oracle."""
    fitting = survives(observed.actual, other)
    # Integers that went through a float may have wrapped since.
    unfit = ~fitting & ~(observed.wrong & (observed.dtype in dtypes.INTEGERS and other in dtypes.FLOATS))
    # An exact path for some values, such as for a square, would only dispute that the others go through floats.
    is_only_disputed = other == "float64" and fitting[observed.wrong].all()
    return None if is_only_disputed or holds(observed, fitting & observed.wrong, unfit) else unfit


def narrower_types(observed: ObservedOutput) -> Iterator[Prediction]:
    has_no_input = not any(array.size for run in observed.case.runs for array in [*run.values()][:1])
    for own in dict.fromkeys(dtype for node in variations.suspects(observed.case) for dtype in node.types.values()):
        for other in _NARROWER.get(own, ()):
            if other == observed.dtype:
                continue  # a conversion goes there anyway
            if has_no_input and observed.dtype not in dtypes.FLOATS:
                # A reduction of nothing computes in no type, but starts from a limit of one.
                if other in dtypes.INTEGERS and observed.dtype == own:
                    yield Prediction(
                        narrowing_to(own, other), _at_a_limit(observed, other), np.zeros_like(observed.wrong)
                    )
                continue
            if observed.whole_tensor and observed.dtype != own:
                continue  # only an output that fits into the narrower type tells it from any other small error
            if observed.dtype == own and (unfit := _ruling_out(observed, other)) is not None:
                yield Prediction(narrowing_to(own, other), np.zeros_like(unfit), unfit)
                continue
            if own in dtypes.FLOATS:
                yield from _floats_in_floats(observed, own, other)
            elif other in dtypes.FLOATS:
                yield from _integers_in_floats(observed, own, other)
            else:
                yield from _integers_in_integers(observed, own, other)


def narrower_comparison(observed: ObservedOutput) -> Iterator[Prediction]:
    """The choice is made in a narrower float, and the chosen operand is copied whole."""
    own, operands = observed.dtype, list(observed.operands.values())
    chooses = own in dtypes.FLOATS and len(operands) > 1 and observed.case.tested_node
    for other in _NARROWER.get(own, ()) if chooses else ():
        narrowed = [numbers.widen(converted(operand, other)) for operand in operands]
        merged = np.logical_or.reduce([first == second for first, second in combinations(narrowed, 2)])
        if (observed.wrong & ~merged).any():
            continue

        def check(answer: Answer, actual: Array, other: str = other) -> Array:
            chosen = answer.admits(converted(actual, other))
            return np.asarray(chosen & (survives(actual, other) | observed.any_operand(observed.values.__eq__)))

        case = variations.in_dtype(observed.case, observed.library, own, other, partial(converted, dtype=other))
        yield predicted(f"computed-in-{other}:comparison", observed, [case], check)
