"""The cases of a user's model, as a `Source`."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.adapter import dtype_name
from opconform.errors import InputError
from opconform.graph.case import Case, Inputs
from opconform.graph.digest import joint_digest
from opconform.sources.catalogue.selection import Selection
from opconform.sources.model.loading import Model
from opconform.sources.model.made_up_inputs import candidates
from opconform.sources.model.neighbours import fusable_runs
from opconform.sources.model.parts import SEVERAL, WHOLE, Parts
from opconform.sources.model.summary import ModelSummary, amplification_note, node_notes, node_summaries
from opconform.sources.model.trace import Borrow, Trace, trace_of
from opconform.sources.source import Entry
from opconform.spec import numbers
from opconform.spec.library import Library
from opconform.text import listed

_ALONE_IN_A_BATCH = 2**30  # elements


class Recipe(NamedTuple):
    inputs: int
    """Which set of them."""
    places: tuple[int, ...] | None
    """None for the model as a whole."""
    is_run: bool = False
    """Its nodes are each judged alone too."""


def _turn(parts: Parts, recipe: Recipe) -> tuple[int, bool]:
    """A run comes right after the node of its last sum, while the oracle still remembers that."""
    places = recipe.places or (0,)
    return max(filter(parts.is_sum, places), default=places[-1]), recipe.is_run


@dataclass(frozen=True)
class ModelCases:
    library: Library
    selection: Selection
    """It has only the user's specs and the seed."""
    traces: Sequence[Trace] = field(repr=False)
    """One for each set of inputs."""
    arguments: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @cached_property
    def parts(self) -> list[Parts]:
        suffixes = ["", *(f"/inputs-{number}" for number in range(2, len(self.traces) + 1))]
        return [Parts(trace, self.library, suffix) for trace, suffix in zip(self.traces, suffixes, strict=True)]

    @cached_property
    def by_id(self) -> dict[str, Entry]:
        entries = []
        for number, parts in enumerate(self.parts):
            whole = Entry(parts.case_id(None), WHOLE, parts.dtype(None), _ALONE_IN_A_BATCH, Recipe(number, None))
            entries.append(whole)
            units = dict.fromkeys(parts.closed([place]) for place in range(len(parts.steps)))
            recipes = [Recipe(number, places) for places in units]
            recipes += [Recipe(number, places, is_run=True) for places in fusable_runs(parts)]
            for recipe in sorted(recipes, key=partial(_turn, parts)):
                places = recipe.places or ()
                op = parts.steps[places[0]].op if len(places) == 1 else SEVERAL
                entries.append(Entry(parts.case_id(places), op, parts.dtype(places), parts.elements(places), recipe))
        return {entry.id: entry for entry in entries}

    def entries(self) -> list[Entry]:
        """The smallest goes first and alone, since a second runner starts only when a batch has been answered."""
        first = min(self.by_id.values(), key=lambda entry: entry.elements)
        others = [entry for entry in self.by_id.values() if entry is not first]
        for place, (entry, following) in enumerate(pairwise(tuple(others))):
            if following.recipe.is_run and entry.recipe.places and not entry.recipe.is_run:
                others[place] = entry._replace(elements=0)  # so that no batch ends between a node and its runs
        return [first._replace(elements=_ALONE_IN_A_BATCH), *others]

    def case(self, entry: Entry) -> Case:
        number, places, _ = entry.recipe
        parts: Parts = self.parts[number]
        if places is None:
            return parts.whole_case()
        if reason := parts.why_uncuttable(places):
            return parts.unjudged_case(places, reason)
        return parts.traced_case(places)

    def remake(self) -> Callable[[Library], "ModelCases"]:
        return partial(ModelCases, selection=self.selection, traces=self.traces)

    def fingerprint(self) -> str:
        return joint_digest([self._digest, *self.by_id])

    @cached_property
    def _digest(self) -> str:
        digest = hashlib.sha256(self.traces[0].model.digest.encode())
        for name, array in (item for trace in self.traces for item in trace.inputs.items()):
            digest.update(f"{name!a}{array.shape}".encode() + array.tobytes())
        return digest.hexdigest()[:16]

    @property
    def specified_ops(self) -> list[str]:
        return list(dict.fromkeys(step.op for trace in self.traces for step in trace.steps if step.node))

    @cached_property
    def summary(self) -> ModelSummary:
        notes = [
            *self.notes,
            *(note for parts in self.parts for note in (*node_notes(parts), amplification_note(parts))),
        ]
        return ModelSummary(
            name=self.traces[0].model.name,
            digest=self._digest,
            arguments=self.arguments,
            wholes=tuple(parts.case_id(None) for parts in self.parts),
            nodes=tuple(node_summaries(self.parts)),
            notes=tuple(dict.fromkeys(filter(None, notes))),
        )


def _is_telling(trace: Trace) -> bool:
    """Whether the outputs are finite, and no node has met operands on which it is undefined."""
    floats = [array for array in trace.ideal.values() if dtype_name(array) in dtypes.FLOATS]
    return not trace.first_open and all(np.isfinite(numbers.widen(array)).all() for array in floats)


def trace_of_made_up_inputs(
    model: Model, sizes: Mapping[str, int], seed: int, library: Library, borrow: Borrow
) -> Trace:
    """On the first inputs that the model can take. Of one size, it prefers those that give it a defined answer."""
    errors: list[InputError] = []
    fallback = None
    for inputs in candidates(model, sizes, seed):
        if fallback and _shapes(inputs) != _shapes(fallback.inputs):
            break
        try:
            trace = trace_of(model, inputs, library, borrow, strict=True)
        except InputError as error:
            if "too large" in error.cause and not (errors or fallback):
                raise
            errors.append(error)
            continue
        if _is_telling(trace):
            return trace
        fallback = fallback or trace
    if fallback is None:
        with suppress(InputError):  # the fault may be the model's, and one that backends overlook
            return trace_of(model, next(candidates(model, sizes, seed)), library, borrow)
        advice = " Those were made up: give your own with --inputs, or their sizes with --dim." * bool(
            model.needed_inputs
        )
        raise InputError(f"{errors[0].cause}.{advice}")
    return fallback


def _shapes(inputs: Inputs) -> list[str]:
    return [f"{name} {list(array.shape)}" for name, array in inputs.items()]


def made_up_note(inputs: Inputs) -> str:
    return f"The inputs are made up: {listed(_shapes(inputs), 8)}. Give real ones with --inputs."
