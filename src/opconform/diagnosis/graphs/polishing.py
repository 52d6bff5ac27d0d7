"""Shrinks the example of a finding further: its operands, then its shapes, then its values."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from opconform import dtypes
from opconform.adapter import STRING, Array, dtype_name
from opconform.diagnosis import variations
from opconform.diagnosis.graphs import edits
from opconform.diagnosis.graphs.graph import Graph
from opconform.diagnosis.graphs.names import with_plain_names
from opconform.diagnosis.graphs.trials import Failing, Trials, is_same_fault
from opconform.diagnosis.shrinking import Shrinker
from opconform.engine.examiner import Examination
from opconform.spec import numbers

_FEW_ELEMENTS = 8


def _rounded(array: Array) -> Array:
    """But not to 0, which as a scale or a divisor would make nonsense of the example."""
    if dtype_name(array) not in dtypes.FLOATS:
        return array
    whole = np.rint(numbers.widen(array))
    return np.where(whole == 0, array, numbers.narrow(whole, dtype_name(array)))


def _ones(array: Array) -> Array:
    return numbers.narrow(np.ones(array.shape, np.int64), dtype_name(array))


def _with_a_one(index: int, array: Array) -> Array:
    return np.where(np.arange(array.size).reshape(array.shape) == index, _ones(array), array)


class GraphShrinker(Shrinker):
    """`failing` is always the smallest so far, and `smallest` is its examination."""

    def __init__(self, failing: Failing, trials: Trials) -> None:
        super().__init__(failing.graph.case, failing.examination.verdict, None, trials.reruns, failing.kind)
        self._trials, self._first = trials, failing
        self.go_on_with(failing)

    def go_on_with(self, failing: Failing) -> None:
        self.failing, self.smallest = failing, failing.examination

    def polish(self) -> None:
        """May raise `NoMoreReruns`."""
        self._fewest_operands()
        initializers = tuple(replace(constant, in_node=False) for constant in self._graph.program.constants)
        self._takes(partial(self._graph.changed, constants=initializers))
        if len(self._graph.case.runs) == 1 and not self._graph.program.dimensions:
            self._with_an_input()
            self._shortest_axes()
            self._least_data()
            self._plainest_values()

    def name_plainly(self) -> None:
        self._takes(lambda: Graph(with_plain_names(self._graph.case), self._library))

    @property
    def _graph(self) -> Graph:
        return self.failing.graph

    def _takes(self, build: Callable[[], Graph]) -> bool:
        found = self._trials.tried(build)
        if found and self._is_alike(found):
            self.go_on_with(found)
            return True
        return False

    def shows_it_as_well(self, other: Failing) -> bool:
        """The finding has its key, so not even a graver kind of wrong value will do."""
        return other.kind == self.failing.kind and not other.has_faded_from(self._first)

    def _is_alike(self, other: Failing) -> bool:
        return self.shows_it_as_well(other) and is_same_fault(self.failing, other)

    def _fails_alike(self, examination: Examination) -> bool:
        other = Failing(Graph(examination.case, self._library), examination, self._reruns)
        if is_alike := examination.verdict.failed and self._is_alike(other):
            self.failing = other
        return is_alike

    def _fewest_operands(self) -> None:
        for value in reversed(self._graph.program.outputs):
            if len(self._graph.used_outputs(self._graph.producers[value.name])) > 1:
                self._takes(partial(edits.without_output, self._graph, value.name))
        for place in self._graph.places:
            for operand in edits.optional_operands(self._graph, place):
                self._takes(partial(edits.without_operand, self._graph, place, operand))

    def _with_an_input(self) -> None:
        """A graph of constants alone would suggest that they matter."""
        graph = self._graph
        if not graph.program.inputs and graph.program.constants:
            self._takes(partial(edits.with_fed, graph, graph.program.constants[0].name))

    def _shortest_axes(self) -> None:
        """All the axes of one length at once, which takes few reruns and gets past a Reshape."""
        longer = [length for length in edits.data_lengths(self._graph) if length > 1]
        if not longer or self._takes(partial(edits.resized, self._graph, dict.fromkeys(longer, 1))):
            return
        for length in longer:
            shorter = (partial(edits.resized, self._graph, {length: new}) for new in (1, 2, 3) if new < length)
            any(map(self._takes, shorter))

    def _takes_values(self, name: str, change: Callable[[Array], Array]) -> bool:
        return self._takes(
            lambda: edits.with_given(self._graph, lambda own, array: change(array) if own == name else array)
        )

    def _plainest_values(self) -> None:
        """A constant is at most rounded, since an optimiser has other rewrites for zeros and ones."""
        for name in variations.data_names(self._graph.case, self._library):
            array, is_fed = self._graph.given[name], name in self._graph.case.runs[0]
            if dtype_name(array) == STRING or (is_fed and self._takes_values(name, _ones)):
                continue
            self._takes_values(name, _rounded)
            for index in range(array.size) if is_fed and array.size <= _FEW_ELEMENTS else ():
                self._takes_values(name, partial(_with_a_one, index))
