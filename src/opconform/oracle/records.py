"""The records that a case's ops must print."""

from dataclasses import dataclass

import numpy as np

from opconform.adapter import Array, Node
from opconform.graph.case import Case
from opconform.oracle.answers import Expectation
from opconform.spec.library import Library
from opconform.spec.spec import as_operand


@dataclass(frozen=True)
class Record:
    message: str
    tensor: Array
    count: int
    """How many of the tensor's leading elements are shown."""
    lines: dict[str, bool]
    """In order, each line and whether it appears."""
    lod: tuple[tuple[int, ...], ...]
    backward: bool


def _record(case: Case, node: Node, tensor: Array, run: int, backward: bool, library: Library) -> Record | None:
    spec = library[node.op]
    effect = spec.file.effect
    if effect is None:
        return None
    known = spec.attribute_operands(node.version, node.types, node.attributes)
    known |= {**node.types, "run": run, "backward": backward, "size": tensor.size}
    lookup = {name: as_operand(value) for name, value in known.items()}.__getitem__
    if not effect.prints.condition(lookup):
        return None
    lines = {name: bool(shown.condition(lookup)) for name, shown in effect.lines.items()}
    message = str(effect.message.evaluate(lookup) or "")
    return Record(message, tensor, int(effect.count.tensor(lookup)), lines, case.program.inputs[0].lod, backward)


def expected_records(case: Case, expectation: Expectation, library: Library) -> list[list[Record]]:
    """For each run, its records in order: those of the forward pass, then the gradient's."""
    printed = []
    for batch in expectation.batches:
        answers = batch.alternatives[0].answers
        for row, run in enumerate(batch.runs):
            passes = [(node, next(iter(node.inputs.values())), False) for node in case.program.nodes]
            if case.program.gradient:
                passes.append((case.node, case.program.gradient.upstream, True))
            records = [
                _record(case, node, np.asarray(answers[name].value[row]), run, backward, library)
                for node, name, backward in passes
            ]
            printed.append([record for record in records if record])
    return printed
