"""Makes a failing graph as ordinary as it can be. What has to stay tells two bugs in the same ops apart."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial, reduce
from typing import NamedTuple

from opconform import dtypes
from opconform.diagnosis import variations
from opconform.diagnosis.graphs import edits
from opconform.diagnosis.graphs.graph import Graph
from opconform.diagnosis.graphs.trials import Failing, Trials, is_same_fault, is_wrong_otherwise
from opconform.diagnosis.variations import InvalidVariation
from opconform.oracle.answers import expect
from opconform.text import listed, shorten

_PLAIN_FLOAT, _PLAIN_INTEGER, _PLAIN_INDEX = "float32", "int32", "int64"
_MOST_CONSTANTS_NAMED = 2
_AXES = ("axis", "axes")


class Need(NamedTuple):
    name: str
    """The same for every graph that shows the bug."""
    words: str
    """For the finding's sentence, and so about this graph."""
    evidence: str


def _family(dtype: str) -> str:
    if dtype in dtypes.INTEGERS and dtype != _PLAIN_INTEGER:
        return "64-bit integer" if dtypes.width(dtype) == 64 else "other integer"
    return "16-bit float" if dtype in dtypes.FLOATS and dtypes.width(dtype) == 16 else dtype


class _Search:
    def __init__(self, failing: Failing, incidental: Collection[int], trials: Trials) -> None:
        self.failing, self.needs = failing, list[Need]()
        self._incidental, self._trials = incidental, trials

    @property
    def _graph(self) -> Graph:
        return self.failing.graph

    def _is_needed(self, build: Callable[[], Graph]) -> bool:
        """Goes on with the plainer graph if it fails alike. Raises `InvalidVariation` if there is none."""
        other = self._trials.failing(build())
        if other and is_same_fault(self.failing, other):
            self.failing = other
            return False
        return True

    def _is_needed_for(self, dtype: str, plain: str) -> bool:
        """The plainer dtype may have a bug of its own in these ops, so it must give the same wrong numbers."""
        before = self.failing
        if self._is_needed(partial(edits.in_dtype, self._graph, dtype, plain)):
            return True
        if is_wrong_otherwise(before.examination, self.failing.examination):
            self.failing = before
        return self.failing is before

    def _try(self, build: Callable[[], Graph], need: Need) -> None:
        with suppress(InvalidVariation):
            self.needs += [need] if self._is_needed(build) else []

    def runs_and_shapes(self) -> None:
        library = self._graph.library
        if len(self._graph.case.runs) > 1:
            self.needs.append(Need("later run", "when it is run again", "No run fails when it comes first."))
        elif self._graph.program.dimensions:
            need = Need("dynamic", "with dynamic shapes", "It does not fail so when the same shapes are static.")
            self._try(lambda: Graph(variations.declared(self._graph.case, library), library), need)
        if 0 in edits.data_lengths(self._graph):
            need = Need("empty", "on an empty tensor", "It does not fail so when the empty axes are given elements.")
            self._try(partial(edits.resized, self._graph, {0: 2}), need)

    def second_uses(self) -> None:
        for name in [value.name for value in self._graph.program.outputs if self._graph.is_read(value.name)]:
            self._is_needed(partial(edits.without_output, self._graph, name))
        graph = self._graph
        for name, place in graph.producers.items():
            readers = {other for other in graph.places if name in graph.nodes[other].reads}
            if readers.difference(self._incidental) and (graph.is_output(name) or readers & set(self._incidental)):
                value = "a value" if place in self._incidental else f"the result of {graph.nodes[place].op}"
                words = f"when {value} has a second use"
                self.needs.append(Need("second use", words, "It does not fail so without that second use."))

    def dtypes(self) -> None:
        for dtype in dict.fromkeys(dtype for node in self._graph.nodes for dtype in node.types.values()):
            if dtype != _PLAIN_FLOAT:
                self._plainest_for(dtype)

    def _plainest_for(self, dtype: str) -> None:
        """An integer that can be a float is data, whose plainest is int32. Any other is an index, best as int64."""
        passing = []
        with suppress(InvalidVariation):
            if not self._is_needed_for(dtype, _PLAIN_FLOAT):
                return
            passing.append(_PLAIN_FLOAT)
        plain = _PLAIN_INTEGER if passing else _PLAIN_INDEX
        if dtype in dtypes.INTEGERS and dtype != plain:
            with suppress(InvalidVariation):
                is_needed = self._is_needed_for(dtype, plain)
                passing, dtype = ([*passing, plain], dtype) if is_needed else (passing, plain)
        if passing:
            evidence = f"It does not fail so with {' or '.join(passing)} in place of {dtype}."
            self.needs.append(Need(_family(dtype), f"in {dtype}", evidence))

    def attributes(self) -> None:
        """One that only fits the shapes, such as a transposition, may come loose once the axes are equally long."""
        graph, needed = self._graph, set[tuple[int, str]]()
        left = [(place, name) for place in graph.places for name in edits.optional_attributes(graph, place)]
        layouts = [own for own in left if self._is_layout(*own)]
        for length in (None, 1, 2):
            if length and not (left and self._takes_length(length)):
                continue
            for place, name in left:
                with suppress(InvalidVariation):
                    needed |= {(place, name)} if self._is_attribute_needed(place, name) else set()
            left = [(place, name) for place, name in left if name in self._graph.nodes[place].attributes]
        self.needs += [self._need_of(*own) for own in left if own in needed and own not in layouts]

    def _takes_length(self, length: int) -> bool:
        longer = [own for own in edits.data_lengths(self._graph) if own > length]
        shorter = partial(edits.resized, self._graph, dict.fromkeys(longer, length))
        found = self._trials.alike(self.failing, shorter) if longer else None
        if found and not found.has_faded_from(self.failing):
            self.failing = found
        return self.failing is found

    def _is_attribute_needed(self, place: int, name: str) -> bool:
        """The default axis may hide the fault only because it has one element."""
        without = edits.without_attribute(self._graph, place, name)
        if not self._is_needed(lambda: without):
            return False
        if expect(without.case, without.library).may_refuse:
            raise InvalidVariation("without it, an index is out of range, say")
        if name in _AXES and 1 in edits.data_lengths(self._graph):
            with suppress(InvalidVariation):
                return self._is_needed(lambda: edits.without_attribute(edits.resized(self._graph, {1: 3}), place, name))
        return True

    def _is_layout(self, place: int, name: str) -> bool:
        """Which order of axes shows a fault in the nodes around a transposition is mostly chance."""
        graph = self._graph
        is_a_list = isinstance(graph.nodes[place].attributes[name], tuple)
        return len(graph.nodes) > 1 and is_a_list and edits.rearranges(graph, place)

    def _need_of(self, place: int, name: str) -> Need:
        node = self._graph.nodes[place]
        value = node.attributes[name]
        shown = list(value) if isinstance(value, tuple) else int(value) if isinstance(value, bool) else value
        shown = f"{shown:.7g}" if isinstance(shown, float) else shorten(str(shown), 30)
        words = f"with {name}={shown}" + (f" on {node.op}" if len(self._graph.nodes) > 1 else "")
        return Need(f"{node.op}.{name}", words, f"It does not fail so without {node.op}'s {name}.")


def needed_constants(failing: Failing, trials: Trials) -> list[Need]:
    """The operands that an optimiser must be able to see. They are for the reader, and no part of a key."""
    graph = failing.graph
    names = [constant.name for constant in graph.program.constants]
    if not names or trials.alike(failing, lambda: reduce(edits.with_fed, names, graph)):
        return []
    needed = {name for name in names if not trials.alike(failing, partial(edits.with_fed, graph, name))}
    operands = [f"{node.op}'s {own}" for node in graph.nodes for own, name in node.inputs.items() if name in needed]
    if not (operands := list(dict.fromkeys(operands))):
        return [Need("constants", "", "It does not fail so when all its constants are fed as inputs.")]
    words = f"when {listed(operands)} {'is a constant' if len(operands) == 1 else 'are constants'}"
    evidence = f"It does not fail so when one of these is fed as an input: {', '.join(operands)}."
    return [Need("constants", words if len(operands) <= _MOST_CONSTANTS_NAMED else "", evidence)]


def with_needs(failing: Failing, incidental: Collection[int], trials: Trials) -> tuple[Failing, list[Need]]:
    """The nodes keep their places."""
    search = _Search(failing, incidental, trials)
    search.runs_and_shapes()
    search.second_uses()
    search.dtypes()
    search.attributes()
    return search.failing, list(dict.fromkeys(search.needs))
