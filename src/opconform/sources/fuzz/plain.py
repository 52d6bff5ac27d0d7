"""Tells plain uses of an op from unusual ones, by its spec and by what the patterns do with it.

The catalogue and the patterns try the unusual ones, one at a time. Among random graphs they would drown the rest.
"""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, Node, dtype_name
from opconform.sources.fuzz.corpus import Corpus
from opconform.sources.fuzz.recipes import only_moves_data, scales_of
from opconform.sources.fuzz.values import is_ordinary
from opconform.spec.library import Library
from opconform.spec.model import Attribute
from opconform.spec.spec import Spec

_DTYPES = {"float16", "float32", "float64", "int8", "uint8", "int32", "int64", "bool"}
_DTYPES_OF_UNTOUCHED_OPS = {"float32", "int64", "bool"}


class PlainUses:
    def __init__(self, library: Library, corpus: Corpus) -> None:
        self._library, self._corpus = library, corpus

    @cached_property
    def _habits(self) -> set[tuple[str, object]]:
        """Each op's modes and numbers of outputs in the patterns' own graphs. Their variants are unusual by design."""
        graphs = (graph for graph in self._corpus.graphs() if not graph.combination.variant)
        return {habit for graph in graphs for habit in graph.outline.habits}

    def has_plain_modes(self, spec: Spec, version: int, given: Mapping[str, Any], outputs: Collection[str]) -> bool:
        """It has no text attribute and no optional output but those that optimisers meet."""
        declared = spec.attributes(version)
        habits: list[object] = [
            (name, value)
            for name, value in given.items()
            if name in declared and declared[name].type == "string" and not _is_taken_for_granted(declared[name], value)
        ]
        if len(outputs) > 1 and spec.file.optional_outputs and not spec.variadic_outputs:
            habits.append(len(outputs))
        return spec in self._library.user_specs or all((spec.op, habit) in self._habits for habit in habits)

    def is_plain(self, node: Node, operands: Mapping[str, Array]) -> bool:
        spec = self._library[node.op]
        if spec in self._library.user_specs:
            return True
        is_touched, first = self._corpus.touches(node.op), next(iter(operands.values()), None)
        if not (_DTYPES if is_touched else _DTYPES_OF_UNTOUCHED_OPS).issuperset(node.types.values()):
            return False
        if not spec.elementwise and first is not None:
            is_empty = not all(operands[name].size for name in spec.data_inputs(node.version) if name in operands)
            if (is_empty and not (is_touched and only_moves_data(spec))) or not (first.ndim or is_touched):
                return False
        return (
            all(map(is_ordinary, operands.values()))
            and _has_plain_scales(spec, node, operands)
            and self.has_plain_modes(spec, node.version, node.attributes, node.outputs)
        )


def _is_taken_for_granted(attribute: Attribute, value: str) -> bool:
    return attribute.required or (attribute.default is not None and attribute.default.text.strip("'") == value)


def _has_plain_scales(spec: Spec, node: Node, operands: Mapping[str, Array]) -> bool:
    """They are positive. An op that quantises has one for the whole of a float tensor."""
    scales = [operands[name] for name in scales_of(spec) & operands.keys()]
    if not scales or set(node.types.values()).isdisjoint(dtypes.INTEGERS):
        return True
    first = dtype_name(next(iter(operands.values())))
    makes_integers = set(spec.file.outputs.values()) & {
        v for v, dtype in node.types.items() if dtype in dtypes.INTEGERS
    }
    if makes_integers and first == "int32":
        return False
    return all(s.size == 1 and dtype_name(s) == "float32" and (s.astype(np.float64) > 0).all() for s in scales)
