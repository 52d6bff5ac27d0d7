"""Reaches a verdict. Dtype, shape, values and effects are judged apart, in that order."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, islice
from operator import attrgetter
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.backends.mapping import RecordFormat
from opconform.backends.observation import Observation, ObservedRun
from opconform.graph.case import Case
from opconform.local_paths import without_local_folders
from opconform.oracle.answers import Batch, Expectation
from opconform.oracle.records import expected_records
from opconform.rules import FIRST_RULES
from opconform.spec import numbers
from opconform.spec.library import Library
from opconform.text import shorten
from opconform.verdict.accuracy import measure
from opconform.verdict.invariants import at_returned_sizes, broken_invariants
from opconform.verdict.judged import judged_elements, why_unjudged
from opconform.verdict.leeway import leeway_taken
from opconform.verdict.model import Mismatch, Outcome, Verdict
from opconform.verdict.plot import plot_of
from opconform.verdict.records import record_faults
from opconform.verdict.values import Comparison
from opconform.verdict.whole_tensor import excess_of, narrowed

_ELEMENTS_SHOWN = 3
_STDOUT_KEPT = 4_000


def _form_faults(case: Case, expectation: Expectation, runs: list[ObservedRun]) -> Iterator[tuple[Outcome, str]]:
    for batch in expectation.batches:
        for place, value in enumerate(case.program.outputs):
            answers = [alternative.answers[value.name] for alternative in batch.alternatives]
            allowed, shape = dict.fromkeys(answer.dtype for answer in answers), answers[0].value.shape[1:]
            outputs = [run.outputs[place] for run in runs[batch.runs.start : batch.runs.stop]]
            for output in outputs:
                if output.dtype not in allowed or (output.array is None and output.shape == shape):
                    yield "wrong-dtype", f"{value.name} is {output.dtype}, not {' or '.join(allowed)}"
                elif output.dtype != outputs[0].dtype:
                    yield (
                        "wrong-dtype",
                        f"{value.name} is {outputs[0].dtype} on one run and {output.dtype} on another",
                    )
                elif output.shape != shape:
                    yield "wrong-shape", f"{value.name} has shape {list(output.shape)}, not {list(shape)}"
                elif value.lod and output.lod != value.lod:
                    yield (
                        "wrong-shape",
                        f"{value.name} has the sequence offsets {output.lod or 'none'}, not {value.lod}",
                    )


def compare(case: Case, expectation: Expectation, runs: list[ObservedRun]) -> list[Comparison]:
    """For runs whose dtypes and shapes are right. Where a case ended early, for those that there are."""
    comparisons, expectation = [], at_returned_sizes(case, expectation, runs)
    for place, value in enumerate(case.program.outputs):
        for batch in expectation.batches:
            arrays = [run.outputs[place].array for run in runs[batch.runs.start : batch.runs.stop]]
            if arrays:
                comparisons.append(_compared(case, batch.first(len(arrays)), value.name, np.array(arrays)))
    return comparisons


def _compared(case: Case, batch: Batch, output: str, actual: Array) -> Comparison:
    comparison = Comparison(case, batch, output, actual)
    if not comparison.fails and (excess := excess_of(comparison.alternatives[0].answers[output], actual)):
        return Comparison(case, narrowed(batch, output, excess), output, actual, excess)
    return comparison


def _failing(comparisons: list[Comparison]) -> list[Comparison]:
    """Those with an element past its bound. If there is none, those that fail as a whole."""
    failing = [comparison for comparison in comparisons if comparison.fails]
    return [comparison for comparison in failing if not comparison.excess] or failing


def _explanation(failing: list[Comparison]) -> str:
    if failing[0].excess:
        return str(failing[0].excess)
    held = ["/".join(choice) for comparison in failing if comparison.mixes_readings for choice in comparison.held_to]
    return f"most elements follow the reading {held[0]}, and one reading must explain them all" if held else ""


def _mismatch(failing: list[Comparison]) -> Mismatch:
    digest = hashlib.sha256()
    for comparison in failing:
        digest.update(f"{comparison.output}{comparison.batch.runs.start}".encode())
        digest.update(np.flatnonzero(comparison.wrong).astype("<i8").tobytes())
        digest.update(with_one_nan(comparison.actual[comparison.wrong], dtype_name(comparison.actual)).tobytes())
    failing = [comparison for comparison in failing if comparison.output == failing[0].output]
    elements = islice((element for comparison in failing for element in comparison.wrong_elements()), _ELEMENTS_SHOWN)
    count = sum(int(comparison.wrong.sum()) for comparison in failing)
    first, name = failing[0], next(iter(failing[0].case.runs[0]), "")
    answers = first.alternatives[0].answers
    operand = answers[name].value if first.batch.elementwise else None
    plot = plot_of(first.actual, answers[first.output].value, first.wrong, name, operand)
    return Mismatch(
        output=first.output,
        count=count,
        elements=tuple(elements),
        plot=plot,
        digest=digest.hexdigest()[:16],
        held_to=tuple(map("/".join, first.held_to)),
        whole_tensor=bool(first.excess),
    )


def _buffer_faults(case: Case, runs: list[ObservedRun]) -> Iterator[str]:
    target = next((next(iter(node.inputs.values())) for node in case.program.nodes if node.in_place), None)
    for inputs, run in zip(case.runs, runs, strict=False):
        yield from (f"the input {name} was overwritten" for name in run.changed if name != target)
        if target and (output := run.outputs[0].array) is not None:
            buffer = run.changed.get(target, inputs[target])
            if buffer.shape != output.shape or not numbers.same(numbers.widen(buffer), numbers.widen(output)).all():
                yield f"the result was not written into the buffer of {target}"


@cache
def _unsigned_and_infinity(dtype: str) -> tuple[Array, Array]:
    bits = dtypes.bits_type(dtype)
    return np.asarray(np.iinfo(bits).max >> 1, bits), np.asarray(np.inf, dtypes.storage(dtype)).view(bits)


def with_one_nan(array: Array, dtype: str) -> Array:
    if dtype not in dtypes.FLOATS:
        return array
    if dtype in dtypes.NARROW:
        return np.where(np.isnan(numbers.widen(array)), numbers.narrow(np.asarray(np.nan), dtype), array)
    unsigned, infinity = _unsigned_and_infinity(dtype)
    bits = array.view(unsigned.dtype)
    nans = bits & unsigned > infinity if array.itemsize == 2 else np.isnan(array)
    if np.count_nonzero(nans):
        bits = bits.copy()
        np.putmask(bits, nans, unsigned)
    return bits


def _bytes_of(arrays: list[Any], dtype: str) -> Iterable[Any]:
    """Of arrays of one shape, or None. Many are taken together, since a case may have dozens of tiny runs."""
    if any(array is None for array in arrays):
        return [b"" if array is None else with_one_nan(array, dtype).tobytes() for array in arrays]
    stack = np.array(arrays) if len(arrays) > 1 else np.ascontiguousarray(arrays[0])
    return with_one_nan(stack, dtype).reshape(len(arrays), -1).view(np.uint8)


def output_digest(runs: list[ObservedRun]) -> str:
    digest = hashlib.sha256()
    outputs = [output for run in runs for output in run.outputs]
    for (dtype, shape), alike in groupby(outputs, attrgetter("dtype", "shape")):
        heading, arrays = f"{dtype}{shape}".encode(), [output.array for output in alike]
        for data in _bytes_of(arrays, dtype):
            digest.update(heading)
            digest.update(data)
    return digest.hexdigest()[:16]


def _transcript(observation: Observation) -> str:
    parts = {"compiling": observation.compile_stdout}
    parts |= {f"run {number}": run.stdout for number, run in enumerate(observation.runs, 1)}
    return shorten(without_local_folders("".join(f"--- {name}\n{text}" for name, text in parts.items())), _STDOUT_KEPT)


def _without_answer(observation: Observation, expectation: Expectation) -> Verdict:
    assert observation.status != "ran"
    if observation.status in ("unsupported", "error") and expectation.may_refuse:
        return Verdict(outcome="unsupported", allowed=True, message=observation.message)
    return Verdict(outcome=observation.status, allowed=observation.allowed, message=observation.message)


def judge(
    case: Case,
    expectation: Expectation,
    observation: Observation,
    library: Library,
    records: RecordFormat | None = None,
) -> Verdict:
    """A wrong answer on an early run stands, whatever became of the later ones."""
    runs = observation.runs
    if not runs and observation.status != "ran":
        return _without_answer(observation, expectation)
    stdout = _transcript(observation) if case.watch else None
    digest = None if expectation.is_random else output_digest(runs)
    seen: dict[str, Any] = {"outcome": "pass", "digest": digest, "stdout": stdout}

    def verdict(**fields: Any) -> Verdict:
        return Verdict(**seen | fields)

    if observation.status == "ran" and len(runs) != len(case.runs):
        return verdict(outcome="error", message=f"there are outputs for {len(runs)} of {len(case.runs)} runs")
    expectation = at_returned_sizes(case, expectation, runs)
    if library.rules == FIRST_RULES:
        elements = sum(math.prod(output.shape) for run in runs for output in run.outputs)
    else:
        elements = judged_elements(case, expectation.first(len(runs)))
    for outcome, message in _form_faults(case, expectation, runs):
        return verdict(outcome=outcome, message=message, elements=elements)
    comparisons = compare(case, expectation, runs)
    if case.tested_node is None or library[case.tested_node.op].tolerance:
        seen["accuracy"] = measure(comparisons)
    if failing := _failing(comparisons):
        message = _explanation(failing)
        return verdict(outcome="wrong-value", mismatch=_mismatch(failing), elements=elements, message=message)
    for message in broken_invariants(case, expectation, runs):
        return verdict(outcome="wrong-value", message=message, elements=elements)
    for message in _buffer_faults(case, runs):
        return verdict(outcome="wrong-effect", message=message, elements=elements)
    if observation.status != "ran":
        return _without_answer(observation, expectation)
    if case.watch:
        assert records, "lowering declines these cases where records cannot be read"
        for message in record_faults(case.watch, expected_records(case, expectation, library), observation, records):
            return verdict(outcome="wrong-effect", message=message, elements=elements)
    elif library.rules > FIRST_RULES and (reason := why_unjudged(case, expectation, elements)):
        return verdict(outcome="unjudged", message=reason, elements=0, accuracy=None)
    used = {
        (reading.corner, reading.reading): reading for one in reversed(comparisons) for reading in one.readings_used()
    }
    leeway = None if seen.get("accuracy") or expectation.is_random else leeway_taken(comparisons)
    return verdict(elements=elements, readings=tuple(used.values()), leeway=leeway)
