"""Writes the script that shows a failure. A template beside the adapter says how its runtime is called."""

import ast
import re
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from opconform import dtypes
from opconform.adapter import NARROW_BITS, NO_DEVICE, STRING, Array, Program
from opconform.diagnosis.literals import dtype_literal, literal
from opconform.diagnosis.model_code import model_code
from opconform.diagnosis.reruns import Reruns
from opconform.engine.examiner import Examination
from opconform.errors import InputError
from opconform.graph.describe import describe_program
from opconform.oracle.answer import Answer
from opconform.resources import bundled
from opconform.spec import numbers
from opconform.spec.expression import silently
from opconform.text import printable
from opconform.verdict.invariants import at_returned_sizes, broken_invariants
from opconform.verdict.whole_tensor import measurable

TEMPLATE = "reproduce.py.jinja"
_FALLBACK = "through_adapter.py.jinja"
_IMPORTED_WHEN_USED = ("base64", "faulthandler", "os", "re", "sys", "tempfile", "zlib", "ml_dtypes")
_FROM_ONNX = ("TensorProto", "helper", "numpy_helper")
_TRIES_IF_UNSTEADY = 50
# Runtimes number their variables as they go, and name their temporary files, so a new process prints other names.
_VARYING = r"(?<=[A-Za-z]_)\d+|(?<!\S)/\S+"


def _comment(text: str) -> str:
    return "\n".join(f"# {printable(line)}".rstrip() for line in text.splitlines())


def _sizes(shape: tuple[int | str, ...]) -> list[int]:
    return [-1 if isinstance(size, str) else size for size in shape]


@dataclass(frozen=True)
class _WholeTensor:
    """What `verdict.whole_tensor` needs to limit the root mean square error of an output."""

    exact: Array
    """NaN where the element is not measured."""
    unit: Array
    typical: Array


def _whole_tensor(answer: Answer) -> _WholeTensor | None:
    ideal = answer.ideal
    if ideal is None or ideal.typical is None:
        return None
    with silently():
        exact = np.where(measurable(answer), np.clip(ideal.exact, *dtypes.finite_range(answer.dtype)), np.nan)
        return _WholeTensor(exact, np.array(ideal.unit), np.array(ideal.typical()))


@dataclass(frozen=True)
class _Expected:
    """What is allowed for one output of one run."""

    name: str
    answers: list[Array]
    ranges: list[tuple[Array, Array]]
    undefined: Array | None
    consistent: bool
    """One answer must fit all the elements."""
    whole: _WholeTensor | None


def _is_wider_than_its_value(answer: Answer) -> bool:
    assert answer.low is not None and answer.high is not None
    low, high, value = map(numbers.widen, (answer.low, answer.high, answer.value))
    return bool(((low <= high) & ((low != value) | (high != value))).any())


def _expected(name: str, answers: list[Answer], consistent: bool) -> _Expected:
    values, ranges = {}, {}
    undefined = np.zeros(answers[0].value.shape, bool)
    for answer in answers:
        values[answer.dtype, answer.value.tobytes()] = answer.value
        if answer.flushable is not None and answer.flushable.any():
            flushed = np.where(answer.flushable, np.zeros_like(answer.value), answer.value)
            values[answer.dtype, flushed.tobytes()] = flushed
        if answer.low is not None and answer.high is not None and _is_wider_than_its_value(answer):
            ranges[answer.low.tobytes(), answer.high.tobytes()] = (answer.low, answer.high)
        if answer.undefined is not None:
            undefined = undefined | answer.undefined
    return _Expected(
        name,
        list(values.values()),
        list(ranges.values()),
        np.asarray(undefined) if undefined.any() else None,
        consistent,
        _whole_tensor(answers[0]),
    )


def _expectations(examination: Examination) -> list[list[_Expected]]:
    """For each run, each output."""
    assert examination.expectation
    return [
        [
            _expected(
                value.name,
                [alternative.answers[value.name].map(itemgetter((run, ...))) for alternative in batch.alternatives],
                any(alternative.consistent for alternative in batch.alternatives),
            )
            for value in examination.case.program.outputs
        ]
        for batch in examination.expectation.batches
        for run in range(len(batch.runs))
    ]


def _what_to_check(examination: Examination) -> str:
    outcome, case = examination.verdict.outcome, examination.case
    if outcome == "wrong-effect":
        in_place = any(node.in_place for node in case.program.nodes)
        return "printing" if case.watch else "in-place" if in_place else "inputs"
    if outcome == "wrong-shape" and any(value.lod for value in case.program.outputs):
        return "lod"
    expectation, runs = examination.expectation, examination.observation.runs
    if outcome == "wrong-value" and expectation and runs and not examination.verdict.mismatch:
        if expectation.is_random:
            return "draws"
        if any(broken_invariants(case, at_returned_sizes(case, expectation, runs), runs)):
            return "invariant"
    return "outputs" if outcome.startswith("wrong") else "finishes"


@cache
def _environment(folder: Path | None) -> jinja2.Environment:
    """It keeps the templates that it has compiled."""
    own = Path(__file__).with_name("templates")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([own, folder] if folder else [own]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"py": literal, "dtype": dtype_literal, "comment": _comment, "sizes": _sizes}
    return environment


def _render(adapter: Path, context: dict[str, Any]) -> tuple[str, ast.Module]:
    beside = adapter.suffix == ".py" and (adapter.parent / TEMPLATE).is_file()
    environment = _environment(adapter.parent if beside else None)
    try:
        text = environment.get_template(TEMPLATE if beside else _FALLBACK).render(context)
        return text, ast.parse(text)
    except (jinja2.TemplateError, SyntaxError) as error:
        if not beside:
            raise
        raise InputError(f"this template cannot be used: {error}", adapter.parent / TEMPLATE) from None


def _relative_adapter(name: str, location: str) -> str | None:
    """The adapter's file, if it was named by a relative path. The script then names no folder of this machine."""
    given, file = Path(name.partition(":")[0]), Path(location)
    if given.is_absolute() or not file.is_relative_to(given.resolve()):
        return None
    return str(given / file.relative_to(given.resolve()))


def _shipped_adapter(location: str) -> str | None:
    """Its place among the shipped ones, which is the same on every machine."""
    file, folder = Path(location), bundled("backends")
    return file.relative_to(folder).as_posix() if file.is_relative_to(folder) else None


def write_script(examination: Examination, program: Program, reruns: Reruns, title: str, *, steady: bool) -> str:
    """`program` is the examination's, as this backend takes it."""
    case, observation, greeting = examination.case, examination.observation, reruns.greeting()
    assert reruns.backend
    values = (*program.inputs, *program.outputs)
    expected = _expectations(examination)
    text, tree = _render(
        Path(reruns.backend.location),
        {
            "title": title,
            "model_code": model_code(program.onnx) if program.onnx else None,
            "listing": describe_program(case.program),
            "backend": reruns.backend,
            "relative_adapter": _relative_adapter(reruns.backend.name, reruns.backend.location),
            "shipped_adapter": _shipped_adapter(reruns.backend.location),
            "options": greeting.options,
            "details": greeting.details,
            "found_on": f"{greeting.runtime} {greeting.version}, {greeting.device}",
            "program": program,
            "constants": program.source_constants(),
            "bfloat16": any(value.dtype == "bfloat16" for value in values),
            "narrow": any(value.dtype in NARROW_BITS for value in values),
            "strings": any(value.dtype == STRING for value in values),
            "strided": [value.name for value in program.inputs if value.strided],
            "runs": [dict(run) for run in case.runs],
            "expected": expected,
            "outputs": [output for run in expected for output in run],
            "returned": [[output.array for output in run.outputs] for run in observation.runs],
            "check": _what_to_check(examination),
            "outcome": examination.verdict.outcome,
            "message": examination.verdict.message,
            "no_device": greeting.device == NO_DEVICE,
            "read_back": observation.status.startswith("wrong"),
            "printed": re.sub(_VARYING, "", observation.compile_stdout + "".join(r.stdout for r in observation.runs)),
            "varying": _VARYING,
            "tries": 1 if steady else _TRIES_IF_UNSTEADY,
            "timeout": reruns.settings.timeout,
        },
    )
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    imports = "".join(f"import {name}\n" for name in _IMPORTED_WHEN_USED if name in names)
    from_onnx = ", ".join(name for name in _FROM_ONNX if name in names) if program.onnx else ""
    imports += "import numpy as np\n" + (f"from onnx import {from_onnx}\n" if from_onnx else "")
    text = text.replace("\nimport numpy as np\n", f"\n{imports}", 1)
    return re.sub(r"\n{4,}", "\n\n\n", text).rstrip() + "\n"
