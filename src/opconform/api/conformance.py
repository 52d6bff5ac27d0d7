"""Judges outputs that the caller already has."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import ArrayLike

from opconform import dtypes, strings
from opconform.adapter import Array, dtype_name
from opconform.api.arguments import Names, StrPath, as_tuple
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.errors import InputError
from opconform.floating_point import standard_floating_point
from opconform.graph.case import Case
from opconform.graph.from_onnx import case_from_model
from opconform.lint.preflight import checked_library
from opconform.oracle.answers import Expectation, expect
from opconform.spec.library import Library
from opconform.text import counted, printable
from opconform.verdict.judge import judge
from opconform.verdict.judged import judged_elements, why_unjudged
from opconform.verdict.model import Element, Verdict

Outputs = Sequence[ArrayLike] | Mapping[str, ArrayLike]


def assert_conforms(
    model: StrPath | onnx.ModelProto, inputs: Mapping[str, ArrayLike], outputs: Outputs, *, specs: Names | None = None
) -> None:
    """Raises `AssertionError` unless the outputs are ones that the model may give on these inputs.

    `outputs` are in the model's order, or by name. The error says which element is wrong and why, or that some
    output could not be judged. Raises `InputError` if the arguments do not fit the model, or if an op has no spec.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    with standard_floating_point():
        library = checked_library([Path(path) for path in as_tuple(specs)])
        case = case_from_model(_loaded(model), _inputs_by_name(inputs), library)
        observation = Observation("ran", runs=[ObservedRun(list(map(_output, _in_order(outputs, case))))])
        try:
            expectation = expect(case, library)
        except ValueError as error:
            raise InputError(f"the model is not valid for these inputs: {error}") from None
        verdict = judge(case, expectation, observation, library)
    if verdict.outcome != "pass":
        reasons = _undefined_readings(case, expectation, library) if verdict.outcome == "unjudged" else []
        raise AssertionError(printable("\n".join([*_explanation(verdict, case, library), *reasons])))
    # One output that is held closely must not vouch for another that is not.
    for value in case.program.outputs:
        alone = replace(case, program=replace(case.program, outputs=(value,)))
        with standard_floating_point():
            reason = why_unjudged(alone, expectation, judged_elements(alone, expectation))
        if reason:
            raise AssertionError(printable(f"unjudged: of the output {value.name}, {reason}"))


def _loaded(model: StrPath | onnx.ModelProto) -> onnx.ModelProto:
    if isinstance(model, onnx.ModelProto):
        return model
    if not isinstance(model, str | os.PathLike):
        raise InputError(f"the model must be a path or an onnx.ModelProto, not {type(model).__name__}")
    try:
        return onnx.load(model, format="protobuf")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", model) from None
    except Exception as error:  # protobuf and the loader of external data each have errors of their own
        raise InputError(f"cannot be read as an ONNX model: {error}", model) from None


def _native(given: ArrayLike) -> Array:
    try:
        array = np.asarray(given)
    except (TypeError, ValueError) as error:
        raise InputError(f"an input or output is not an array: {error}") from None
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def _inputs_by_name(inputs: Mapping[str, ArrayLike]) -> dict[str, Array]:
    if not isinstance(inputs, Mapping):
        raise InputError("give the inputs as a dictionary, by name")
    return {name: _native(given) for name, given in inputs.items()}


def _in_order(outputs: Outputs, case: Case) -> Sequence[ArrayLike]:
    names = [value.name for value in case.program.outputs]
    if isinstance(outputs, Mapping) and outputs.keys() == set(names):
        return [outputs[name] for name in names]
    if isinstance(outputs, Sequence) and len(outputs) == len(names):
        return outputs
    wanted = f"the model has {counted(len(names), 'output')} ({', '.join(names)})"
    raise InputError(f"{wanted}: give a list with an array for each, or a dictionary by name")


def _output(given: ArrayLike) -> Output:
    array = strings.stored(_native(given))
    return Output.of(array) if dtype_name(array) in dtypes.ALL else Output(dtype_name(array), array.shape, None)


def _wrong_element(output: str, element: Element, *, whole_tensor: bool) -> str:
    where = f"{output}{list(element.index) or ''}"
    given = ", ".join(f"{name} = {number.text}" for name, number in element.inputs.items())
    allowed = " or ".join(map(str, element.expected))
    should = f"rounding typically gives {allowed}" if whole_tensor else f"should be {allowed}"
    return f"  {where} is {element.actual.text}, and {should}{f', for {given}' if given else ''}"


def _undefined_readings(case: Case, expectation: Expectation, library: Library) -> list[str]:
    """For a single node, why its spec leaves the answer open."""
    corners = library[case.node.op].file.corners if case.tested_node else {}
    choices = (choice for batch in expectation.batches for option in batch.alternatives for choice in option.choices)
    readings = [corners[corner].readings[name] for corner, name in dict.fromkeys(choices) if corner in corners]
    return [f"  {reading.why}" for reading in readings if reading.undefined]


def _explanation(verdict: Verdict, case: Case, library: Library) -> Iterator[str]:
    mismatch = verdict.mismatch
    if mismatch is None:
        yield f"{verdict.outcome}: {verdict.message}"
        return
    summary = f"{mismatch.output} has {counted(mismatch.count, 'wrong element')}"
    yield f"{verdict.outcome}: {summary}{f'; {verdict.message}' if verdict.message else ''}"
    for element in mismatch.elements:
        yield _wrong_element(mismatch.output, element, whole_tensor=mismatch.whole_tensor)
    if node := case.tested_node:
        file = library[node.op].file
        yield f"{node.op}-{node.version}: {file.rule or 'see'} {file.source}"
    else:
        yield f"That allows for rounding at each of the model's {counted(len(case.program.nodes), 'node')}."
    if verdict.accuracy and verdict.accuracy.bound:
        yield f"The bound is this suite's policy: {verdict.accuracy.bound}"
