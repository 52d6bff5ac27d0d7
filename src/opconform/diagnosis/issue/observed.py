"""The part of an issue that says what was run, on which inputs, and what came of it."""

from collections.abc import Iterator

import numpy as np

from opconform import strings
from opconform.adapter import Array, dtype_name
from opconform.diagnosis.issue.markup import block, in_everyday_words, text
from opconform.diagnosis.literals import literal
from opconform.graph.case import Case
from opconform.text import shorten
from opconform.verdict.model import Verdict

_SHOWN_CHARACTERS, _SHOWN_ELEMENTS = 2_000, 32


def shown(array: Array) -> str:
    """As Python where it is small, and otherwise in outline."""
    if array.size <= _SHOWN_ELEMENTS:
        return literal(array)
    some = np.array2string(strings.plain(array).ravel(), threshold=8, separator=", ", max_line_width=200)
    return f"{dtype_name(array)}{list(array.shape)}: {some}"


def inputs_of(case: Case, run: int, *, with_constants: bool) -> str:
    constants = {constant.name: constant.array for constant in case.program.constants} if with_constants else {}
    return "\n".join(f"{name} = {shown(array)}" for name, array in {**case.runs[run], **constants}.items())


def _without_our_frames(message: str) -> str:
    """A dying Python prints its stack, which is all of the suite's but for the runtime's first frame."""
    ours, end, printed = message.partition("\nFatal Python error")[0].partition("\n")
    return in_everyday_words(ours) + end + printed


def what_came(verdict: Verdict) -> Iterator[str]:
    if mismatch := verdict.mismatch:
        if mismatch.whole_tensor:
            yield f"{text(verdict.message[0].upper() + verdict.message[1:])}. These are furthest off:"
        yield "| element | from | expected | actual |\n|---|---|---|---|" + "".join(
            f"\n| {text(f'{mismatch.output}{list(element.index)}')}"
            f" | {text(', '.join(f'{name} = {number.text}' for name, number in element.inputs.items()))}"
            f"{f' and {element.omitted:,} more' if element.omitted else ''}"
            f" | {text(' or '.join(map(str, element.expected)))}"
            f" | {text(element.actual.text)} ({element.actual.bits}) |"
            for element in mismatch.elements
        )
    elif verdict.outcome.startswith("wrong"):
        yield block(shorten(verdict.message, _SHOWN_CHARACTERS))
    else:
        yield "This is valid, so it is expected to run. Instead:"
        message = _without_our_frames(verdict.message) if verdict.outcome != "error" else verdict.message
        yield block(shorten(message, _SHOWN_CHARACTERS))
    if verdict.stdout:
        yield "It printed:"
        yield block(shorten(verdict.stdout, _SHOWN_CHARACTERS))
