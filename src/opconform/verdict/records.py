"""Judges what a backend printed. It only parses: the backend did all formatting, counting and cutting."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.backends.mapping import RecordFormat
from opconform.backends.observation import Observation
from opconform.oracle.records import Record
from opconform.spec import numbers
from opconform.spec.numbers import decimal
from opconform.text import counted, shorten

_TOKEN = re.compile(r"[^\s,\[\]()]+")
_DECIMAL = re.compile(r"[-+]?(\d{1,400}\.?\d{0,400}|\.\d{1,400})(e[-+]?\d{1,3})?")
_WORDS = {"true": 1.0, "false": 0.0, "nan": math.nan, "-nan": math.nan, "inf": math.inf, "-inf": -math.inf}


@dataclass(frozen=True)
class _Printed:
    text: str
    """From the end of the previous record to the end of this one."""
    data: re.Match[str]
    offset: int


def _split(stdout: str, layout: RecordFormat) -> list[_Printed]:
    printed, start = [], 0
    for match in layout.data.finditer(stdout):
        printed.append(_Printed(stdout[start : match.end()], match, start))
        start = match.end()
    return printed


def shows(token: str, element: Array) -> bool:
    """Whether the token is this element, to the digits printed."""
    value, token = numbers.widen(element).item(), token.lower()
    if token in _WORDS:
        return bool(numbers.same(np.asarray(_WORDS[token]), numbers.widen(element)))
    if not _DECIMAL.fullmatch(token) or not math.isfinite(value):
        return False
    printed = Decimal(token)
    half_unit = Fraction(10) ** int(printed.as_tuple().exponent) / 2
    if abs(Fraction(printed) - Fraction(value)) <= half_unit:
        return True
    # Or the shortest digits that read back as the element, padded with zeros: 65500. in float16.
    name = dtype_name(element)
    return name in dtypes.FLOATS and bool(numbers.widen(numbers.narrow(np.asarray(float(token)), name)) == value)


def _payload_faults(record: Record, printed: _Printed) -> Iterator[str]:
    tokens = _TOKEN.findall(printed.data[1] or "")
    if len(tokens) != record.count:
        yield f"it shows {counted(len(tokens), 'element')}, not {record.count}"
    for index, (token, element) in enumerate(zip(tokens, record.tensor.ravel(), strict=False)):
        if not shows(token, np.asarray(element)):
            of, right = "gradient" if record.backward else "input", decimal(np.asarray(element))
            yield f"it shows {shorten(token, 40)} for element {index} of the {of}, which is {right}"


def _line_faults(record: Record, printed: _Printed, layout: RecordFormat) -> Iterator[str]:
    starts = {"data": printed.data.start() - printed.offset}
    if record.message:
        starts["message"] = printed.text.find(record.message)
    figures = {"shape": list(record.tensor.shape), "lod": [offset for level in record.lod for offset in level]}
    for name, pattern in layout.lines.items():
        match = pattern.search(printed.text)
        if name in record.lines and bool(match) != record.lines[name]:
            yield f"its {name} line is {'there, though switched off' if match else 'missing'}"
        elif match:
            starts[name] = match.start()
            if name in figures and [int(n) for n in re.findall(r"\d{1,20}", match[1])] != figures[name]:
                yield f"its {name} line says {shorten(match[1], 60)}, not {figures[name]}"
    wanted = [name for name in record.lines if name in starts]
    if (found := sorted(wanted, key=starts.__getitem__)) != wanted:
        yield f"its lines come in the order {', '.join(found)}, not {', '.join(wanted)}"


def _faults(aspect: str, record: Record, printed: _Printed, layout: RecordFormat) -> list[str]:
    faults = [] if record.message in printed.text else [f"it lacks the message {record.message!r}"]
    if aspect != "effect":
        faults += _payload_faults(record, printed)
    if aspect == "attributes":
        faults += _line_faults(record, printed, layout)
    return faults


def _orders(records: list[Record], printed: list[_Printed]) -> Iterator[list[_Printed]]:
    """The upstream gradient is an input, so its record waits for no other, and may come at any place."""
    yield printed
    if records and records[-1].backward:
        for place in range(len(printed) - 1):
            yield [*printed[:place], *printed[place + 1 :], printed[place]]


def record_faults(
    aspect: str, expected: list[list[Record]], observation: Observation, layout: RecordFormat
) -> Iterator[str]:
    if early := _split(observation.compile_stdout, layout):
        yield f"{counted(len(early), 'record')} printed while compiling"
    for number, (records, run) in enumerate(zip(expected, observation.runs, strict=True), 1):
        printed = _split(run.stdout, layout)
        if len(printed) != len(records):
            yield f"run {number} of {len(expected)} printed {counted(len(printed), 'record')}, not {len(records)}"
            continue
        by_order = [
            [
                f"record {place} of run {number}: {fault}"
                for place, (record, seen) in enumerate(zip(records, order, strict=True), 1)
                for fault in _faults(aspect, record, seen, layout)
            ]
            for order in _orders(records, printed)
        ]
        yield from min(by_order, key=len)
