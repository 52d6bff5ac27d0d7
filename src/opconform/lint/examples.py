"""Checks a spec's worked examples against its meaning."""

from typing import Any

import numpy as np

from opconform.adapter import Array
from opconform.errors import suggest
from opconform.oracle.answer import Alternative
from opconform.oracle.meaning import evaluate
from opconform.spec import numbers
from opconform.spec.expression import ExpressionError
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


def _check(spec: Spec, example: Example) -> None:
    version = example.version or spec.versions[-1]
    types = _typing(spec, version, example)
    given = literal_operands(spec, version, types, example.given)
    given |= spec.counting_outputs(example.expect)
    gradient = spec.file.gradient is not None and spec.file.gradient.upstream in given
    alternatives = evaluate(spec, version, types, given, gradient=gradient)
    for results, must_pass in ((example.expect, True), (example.reject, False)):
        for name, written in results.items():
            values, admitted = _admitted(alternatives, name, written, types)
            for index in map(tuple, np.argwhere(admitted != must_pass)[:1].tolist()):
                said = f"{name}{list(index) or ''} = {numbers.widen(values)[index]}"
                meant = numbers.widen(alternatives[0].answers[name].value)[index]
                if must_pass:
                    raise ValueError(f"it expects {said}, but the meaning gives {meant}")
                raise ValueError(f"it rejects {said}, but the meaning allows that")


def check_examples(spec: Spec) -> None:
    for index, example in enumerate(spec.file.examples):
        try:
            _check(spec, example)
        except ValueError as error:
            if isinstance(error, ExpressionError) and any(own is error.expression for _, own in spec.expressions()):
                raise spec.located(error) from None
            raise spec.document.error(f"example {index + 1}: {error}", "examples", index) from None
