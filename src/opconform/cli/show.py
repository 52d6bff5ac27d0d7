"""The text of `opconform show`."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from opconform.cases.case import Case, Plan
from opconform.cases.describe import describe_array, describe_program
from opconform.cases.selection import Suite
from opconform.oracle.answers import Batch, Expectation, expect
from opconform.oracle.records import expected_records
from opconform.spec.numbers import decimal
from opconform.text import counted
from opconform.verdict.values import Position, allowed_at

_SEARCHED_ELEMENTS = 5_000


def _allowed(batch: Batch, output: str, position: Position) -> str:
    answers = [each.answers[output] for each in batch.alternatives]
    if any(answer.undefined is not None and answer.undefined[position] for answer in answers):
        return "anything"
    return " or ".join(
        f"{each} ({', '.join(each.readings)})" if each.readings else str(each)
        for each in allowed_at(batch.alternatives, output, position)
    )


def _rows(case: Case, expectation: Expectation) -> Iterator[list[str]]:
    """One for each element whose inputs differ from all before it."""
    program, seen = case.program, set()
    for batch in expectation.batches:
        answers = batch.alternatives[0].answers
        shape = answers[program.outputs[0].name].value.shape
        columns = [np.broadcast_to(answers[value.name].value, shape) for value in program.inputs]
        for position in islice(np.ndindex(shape), _SEARCHED_ELEMENTS):
            elements = [np.asarray(column[position]) for column in columns]
            if (key := tuple(each.tobytes() for each in elements)) not in seen:
                seen.add(key)
                allowed = [_allowed(batch, value.name, position) for value in program.outputs]
                yield [str(batch.runs[position[0]] + 1), str(list(position[1:])), *map(decimal, elements), *allowed]


def _table(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def describe_case(suite: Suite, plan: Plan, most_rows: int) -> Iterator[str]:
    case, file = suite.build(plan), plan.spec.file
    program, expectation = case.program, expect(case, suite.library)
    yield from filter(None, (case.id, file.rule, file.source, plan.scenario.why))
    if program.extension:
        yield f"Outside ONNX: it needs the extension '{program.extension}'."
    elif file.exported_as:
        yield f"Backends that read ONNX run {file.exported_as.op} in its place."
    yield f"\nProgram (opset {program.opset}):"
    yield from (f"  {line}" for line in describe_program(program).split("\n"))

    yield f"\nInputs and allowed answers ({counted(len(case.runs), 'run')}, {counted(case.size, 'input element')}):"
    rows = list(islice(_rows(case, expectation), most_rows + 1))
    heading = [
        "run",
        "index",
        *(value.name for value in program.inputs),
        *(f"allowed {value.name}" for value in program.outputs),
    ]
    yield from _table([heading, *rows[:most_rows]]) if rows else ["  The outputs are empty."]
    if len(rows) > most_rows:
        yield "  ... (--rows lists more)"
    choices = dict.fromkeys(c for batch in expectation.batches for each in batch.alternatives for c in each.choices)
    if choices:
        yield "\nReadings:"
        yield from (f"  {corner}/{name}: {file.corners[corner].readings[name].why}" for corner, name in choices)
    if expectation.may_refuse:
        yield "\nA backend may refuse this case."
    if case.watch:
        yield f"\nRecords, judged on their {case.watch}. None while compiling, then:"
        for number, records in enumerate(expected_records(case, expectation, suite.library), 1):
            shown = [f"{r.message!r} {describe_array(r.tensor.ravel()[: r.count], r.count)}" for r in records]
            yield f"  run {number}: {'; '.join(shown) or 'none'}"
