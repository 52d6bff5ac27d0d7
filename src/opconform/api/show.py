"""The text of `opconform show`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from opconform.graph.case import Case
from opconform.graph.describe import describe_array, describe_program
from opconform.oracle.answers import Batch, Expectation, expect
from opconform.oracle.records import expected_records
from opconform.sources.catalogue.plan import Plan
from opconform.sources.catalogue.selection import Suite
from opconform.sources.graph_plan import GraphPlan
from opconform.spec.library import Library
from opconform.spec.numbers import decimal
from opconform.spec.spec import Spec
from opconform.text import counted
from opconform.verdict.judged import judged_elements, why_unjudged
from opconform.verdict.values import Position, allowed_at, inputs_at

_SEARCHED_ELEMENTS = 5_000


def _allowed(batch: Batch, output: str, position: Position) -> str:
    answers = [alternative.answers[output] for alternative in batch.alternatives]
    if all(answer.invariants for answer in answers):
        return f"{decimal(np.asarray(answers[0].value[position]))}, for example"
    if any(answer.undefined is not None and answer.undefined[position] for answer in answers):
        return "anything"
    allowed = allowed_at(batch.alternatives, output, position)
    texts = [f"{option} ({', '.join(option.readings)})" if option.readings else str(option) for option in allowed]
    first = answers[0]
    zero = np.zeros((), first.value.dtype)
    element = first.map(lambda array: np.asarray(array[position]))
    if element.admits(zero) and not replace(element, flushable=None).admits(zero):
        texts.append("0 (flushed)")
    return " or ".join(texts)


def _sliced_rows(case: Case, expectation: Expectation) -> Iterator[list[str]]:
    output = case.program.outputs[0].name
    for batch in expectation.batches:
        for position in np.ndindex(batch.alternatives[0].answers[output].value.shape):
            assert batch.slices
            shown = [f"{name} = {decimal(element)}" for name, element in inputs_at(case, batch, position).items()]
            more = batch.slices.length - len(shown)
            members = ", ".join(shown) + (f" and {more:,} more" if more > 0 else "") or "nothing"
            yield [
                str(batch.runs[position[0]] + 1),
                str(list(position[1:])),
                members,
                _allowed(batch, output, position),
            ]


def _graph_rows(case: Case, expectation: Expectation, most_rows: int) -> Iterator[list[str]]:
    """The first elements of each output. There is one more than `most_rows` if some are left out."""
    batch, outputs = expectation.batches[0], case.program.outputs
    for value in outputs:
        shape = batch.alternatives[0].answers[value.name].value.shape
        for position in islice(np.ndindex(shape), most_rows // len(outputs) + 1):
            element = value.name + str(list(position[1:]))
            yield [str(batch.runs[position[0]] + 1), element, _allowed(batch, value.name, position)]


def _answers(case: Case, expectation: Expectation, most_rows: int) -> Iterator[str]:
    batch, allowed = expectation.batches[0], [f"allowed {value.name}" for value in case.program.outputs]
    if batch.elementwise:
        heading, rows = ["run", "index", *_varying(case), *allowed], _rows(case, expectation)
    elif batch.slices:
        heading, rows = ["run", "index", "slice", *allowed], _sliced_rows(case, expectation)
    else:
        yield from (f"  {name} = {describe_array(array, most_rows)}" for name, array in case.runs[0].items())
        heading, rows = ["run", "element", "allowed"], _graph_rows(case, expectation, most_rows)
    shown = list(islice(rows, most_rows + 1))
    yield from _table([heading, *shown[:most_rows]]) if shown else ["  The outputs are empty."]
    if len(shown) > most_rows:
        yield "  ... (--rows lists more)"
    answers = [alternative.answers[value.name] for alternative in batch.alternatives for value in case.program.outputs]
    for words in dict.fromkeys(invariant.words for answer in answers for invariant in answer.invariants):
        yield f"  It must hold that {words}."


def _tolerance(spec: Spec, case: Case) -> Iterator[str]:
    tolerance, dtype = spec.tolerance, case.program.outputs[0].dtype
    if spec.inherits_accuracy:
        yield "\nTolerance (this suite's policy, since ONNX sets none): that of each op that its spec calls"
    if tolerance and (ulps := tolerance.ulps.get(dtype)):
        unit = f"units of {tolerance.unit[dtype].text}" if dtype in tolerance.unit else "ULP"
        yield f"\nTolerance (this suite's policy, since ONNX sets none): {ulps.text} {unit}"
        if dtype in tolerance.typical:
            yield f"  and over the whole tensor, a root mean square of about {tolerance.typical[dtype].text}"
        if tolerance.floor:
            yield f"  or an absolute error of {tolerance.floor.text}"
        if tolerance.range:
            yield f"  and always from {tolerance.range[0].text} to {tolerance.range[1].text}"
        if tolerance.exact:
            yield f"  but none where {tolerance.exact.text}"
        if tolerance.source:
            yield f"  Source: {tolerance.source}"


def _varying(case: Case) -> list[str]:
    """The inputs, and the constants that are more than one number."""
    program = case.program
    return [value.name for value in program.inputs] + [
        constant.name for constant in program.constants if constant.array.size > 1
    ]


def _rows(case: Case, expectation: Expectation) -> Iterator[list[str]]:
    """One for each element whose inputs differ from all before it."""
    program, seen = case.program, set()
    for batch in expectation.batches:
        answers = batch.alternatives[0].answers
        shape = answers[program.outputs[0].name].value.shape
        columns = [np.broadcast_to(answers[name].value, shape) for name in _varying(case)]
        for position in islice(np.ndindex(shape), _SEARCHED_ELEMENTS):
            elements = [np.asarray(column[position]) for column in columns]
            if (key := tuple(element.tobytes() for element in elements)) not in seen:
                seen.add(key)
                allowed = [_allowed(batch, value.name, position) for value in program.outputs]
                yield [str(batch.runs[position[0]] + 1), str(list(position[1:])), *map(decimal, elements), *allowed]


def _table(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def _introduction(suite: Suite, plan: Plan | GraphPlan, case: Case) -> Iterator[str]:
    if isinstance(plan, GraphPlan):
        origin = plan.origin(suite.library)
        yield from (origin.why, *origin.source.split(), *plan.remarks(suite.library))
        return
    file = suite.library[plan.op].file
    yield from (file.rule, file.source, plan.scenario.why)
    if case.program.extension:
        yield f"Outside ONNX: it needs the extension '{case.program.extension}'."
    elif file.exported_as:
        yield f"Backends that read ONNX run {file.exported_as.op} in its place."


def _why_legal(corner: str, reading: str, case: Case, library: Library) -> str:
    """In a graph that is tested as a whole, a corner is named OP.VALUE.CORNER."""
    op, _, name = corner.split(".", 2) if case.tested is None else (case.op, "", corner)
    return library[op].file.corners[name].readings[reading].why


def describe_case(suite: Suite, plan: Plan | GraphPlan, most_rows: int) -> Iterator[str]:
    case = suite.build(plan)
    program, expectation = case.program, expect(case, suite.library)
    yield from filter(None, (case.id, *_introduction(suite, plan, case)))
    yield f"\nProgram (opset {program.opset}):"
    yield from (f"  {line}" for line in describe_program(program).split("\n"))

    yield f"\nInputs and allowed answers ({counted(len(case.runs), 'run')}, {counted(case.size, 'input element')}):"
    yield from _answers(case, expectation, most_rows)
    yield from _tolerance(suite.library[plan.op], case) if isinstance(plan, Plan) else ()
    if not case.watch and (reason := why_unjudged(case, expectation, judged_elements(case, expectation))):
        yield f"\nNo backend can pass this case, which is `unjudged` at best: {reason}."
    choices = dict.fromkeys(
        c for batch in expectation.batches for alternative in batch.alternatives for c in alternative.choices
    )
    if choices:
        yield "\nReadings:"
        yield from (f"  {corner}/{name}: {_why_legal(corner, name, case, suite.library)}" for corner, name in choices)
    if expectation.may_refuse:
        yield "\nA backend may refuse this case."
    if case.watch:
        yield f"\nRecords, judged on their {case.watch}. None while compiling, then:"
        for number, records in enumerate(expected_records(case, expectation, suite.library), 1):
            shown = [f"{r.message!r} {describe_array(r.tensor.ravel()[: r.count], r.count)}" for r in records]
            yield f"  run {number}: {'; '.join(shown) or 'none'}"
