"""Checks a spec's worked examples against its meaning."""

from typing import Any

import numpy as np
from onnx import helper

from opconform.adapter import STRING, Array, dtype_name
from opconform.errors import InputError, suggest
from opconform.graph.from_onnx import case_from_model
from opconform.graph.from_text import parsed_graph
from opconform.graph.value_types import declared_type
from opconform.oracle.answer import Alternative
from opconform.oracle.interpreter import Interpreter
from opconform.oracle.meaning import evaluate
from opconform.spec import numbers
from opconform.spec.expression import ExpressionError
from opconform.spec.library import Library
from opconform.spec.literals import literal_operands, literal_tensor
from opconform.spec.model import Example
from opconform.spec.spec import Spec, Types


def _typing(spec: Spec, version: int, example: Example) -> Types:
    signature = spec.file.signatures.get(version)
    if signature is None:
        raise ValueError(f"the signatures have no version {version}")
    if unknown := example.types.keys() - signature.keys():
        raise ValueError(f"unknown type variable '{min(unknown)}'. {suggest(min(unknown), signature)}")
    usual = {name: "float32" if "float32" in allowed else allowed[0] for name, allowed in signature.items()}
    return usual | example.types


def _admitted(alternatives: list[Alternative], name: str, written: Any, types: Types) -> tuple[Array, Array]:
    """The example's values, and which of them pass."""
    if name not in alternatives[0].answers:
        raise ValueError(f"unknown result '{name}'. {suggest(name, alternatives[0].answers)}")
    answers = [alternative.answers[name] for alternative in alternatives]
    values = literal_tensor(written, answers[0].dtype, types)
    if values.shape != answers[0].value.shape:
        raise ValueError(f"'{name}' has shape {list(answers[0].value.shape)}, not {list(values.shape)}")
    return values, np.asarray(np.logical_or.reduce([answer.admits(values) for answer in answers]))


def _of_graph(example: Example, opset: int, types: Types, library: Library) -> list[Alternative]:
    graph = parsed_graph(example.graph)
    declared = {value.name: declared_type(value.type) for value in graph.input}
    for name in example.given.keys() - declared.keys():
        raise ValueError(f"its graph has no input '{name}'. {suggest(name, declared)}")
    given = {name: literal_tensor(written, declared[name], types) for name, written in example.given.items()}
    case = case_from_model(helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)]), given, library)
    constants = {constant.name: constant.array for constant in case.program.constants}
    return Interpreter(case, library, stacked=False).alternatives(constants | given)


def _of_op(spec: Spec, example: Example, version: int, types: Types) -> list[Alternative]:
    if not spec.file.meaning:
        raise ValueError("an op that has only a routine needs a 'graph'")
    given = literal_operands(spec, version, types, example.given)
    given |= spec.counting_outputs(example.expect)
    gradient = spec.file.gradient is not None and spec.file.gradient.upstream in given
    return evaluate(spec, version, types, given, gradient=gradient)


def _shown(array: Array, index: tuple[int, ...]) -> object:
    return numbers.decimal(np.asarray(array[index])) if dtype_name(array) == STRING else numbers.widen(array)[index]


def _check(spec: Spec, example: Example, library: Library) -> None:
    version = example.version or spec.versions[-1]
    types = _typing(spec, version, example)
    if example.graph:
        alternatives = _of_graph(example, spec.opset(version), types, library)
    else:
        alternatives = _of_op(spec, example, version, types)
    for results, must_pass in ((example.expect, True), (example.reject, False)):
        for name, written in results.items():
            values, admitted = _admitted(alternatives, name, written, types)
            for index in map(tuple, np.argwhere(admitted != must_pass)[:1].tolist()):
                said = f"{name}{list(index) or ''} = {_shown(values, index)}"
                meant = _shown(alternatives[0].answers[name].value, index)
                if must_pass:
                    raise ValueError(f"it expects {said}, but the meaning gives {meant}")
                raise ValueError(f"it rejects {said}, but the meaning allows that")


def check_examples(spec: Spec, library: Library | None = None) -> None:
    for index, example in enumerate(spec.file.examples):
        try:
            _check(spec, example, library or Library())
        except (ValueError, InputError) as error:
            if isinstance(error, ExpressionError) and any(own is error.expression for _, own in spec.expressions()):
                raise spec.located(error) from None
            raise spec.document.error(f"example {index + 1}: {error}", "examples", index) from None
