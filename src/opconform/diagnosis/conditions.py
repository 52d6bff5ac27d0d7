"""Conditions under which a failure appears. Each has a control: the failing case with that one thing changed."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from opconform import dtypes
from opconform.adapter import Array
from opconform.diagnosis import variations
from opconform.diagnosis.new_inputs import with_plain_data
from opconform.diagnosis.reruns import NoMoreReruns, Reruns
from opconform.diagnosis.subgraphs import isolated
from opconform.diagnosis.variations import InvalidVariation
from opconform.graph.case import Case
from opconform.results.causes import NOT_DETERMINISTIC
from opconform.results.messages import symptom
from opconform.spec.library import Library
from opconform.verdict.model import Verdict

_COMMONEST = ("float32", "int32", "float64", "int64")
_RAN = ("pass", "wrong-value")
WHOLE_VECTORS = 256
"""A length that leaves no tail, at any vector width."""


def manner(verdict: Verdict) -> tuple[str, str]:
    """Equal for two runs of a case that went alike."""
    return symptom(verdict), (verdict.mismatch and verdict.mismatch.digest) or ""


@dataclass(frozen=True)
class Failure:
    build: Callable[[], Case]
    verdict: Verdict
    library: Library

    @cached_property
    def case(self) -> Case:
        return self.build()

    @cached_property
    def run(self) -> int:
        """The first that is known to be wrong."""
        return self.verdict.mismatch.elements[0].run if self.verdict.mismatch else 0

    @cached_property
    def shapes(self) -> list[tuple[int, ...]]:
        """Of the data in the wrong run, or in every run where that is not known."""
        runs = [self.run] if self.verdict.mismatch else range(len(self.case.runs))
        return [variations.data_shape(self.case, self.library, run) for run in runs]

    @property
    def size(self) -> int:
        return max(map(math.prod, self.shapes))

    @property
    def index(self) -> int:
        """Of the first wrong element, flattened."""
        position = self.verdict.mismatch.elements[0].index if self.verdict.mismatch else ()
        return int(np.ravel_multi_index(position, self.shapes[0])) if position else 0

    @property
    def alone(self) -> Case:
        return variations.with_runs(self.case, [self.run])

    @property
    def is_resizable(self) -> bool:
        return variations.takes_any_shape(self.case, self.library) and all(map(math.prod, self.shapes))

    def repeated(self, length: int) -> Case:
        return variations.repeated(self.alone, self.library, self.index, length)

    def is_gone(self, reruns: Reruns, control: Case, without: str = "") -> bool:
        """An error may come before a runtime finds that it lacks the kernel. If it then declines, the error is gone."""
        return self.is_gone_in(reruns.examine(control, without).verdict)

    def is_gone_in(self, control: Verdict) -> bool:
        """An error or a wrong shape is gone even if another fault then spoils the values."""
        before, after = self.verdict.outcome, control.outcome
        if before in ("error", "wrong-shape", "wrong-dtype") and (control.mismatch or after == "unjudged"):
            return True
        return after == "pass" or (before, after) == ("error", "unsupported")


@dataclass(frozen=True)
class Condition:
    cause: str
    words: str
    """For the finding's sentence."""
    evidence: str
    applies: Callable[[Failure], bool]
    """Whether another failure was in this condition."""
    control: Callable[[Failure, Reruns], bool]
    """Whether it goes away with the condition."""
    outranks_parameters: bool = True
    """That a parameter seems ignored in a vector's tail, say, is the lesser part of the story."""


def not_deterministic() -> Condition:
    return Condition(
        NOT_DETERMINISTIC,
        "and not in the same way each time",
        "The same case, run again, gave another result.",
        lambda _: True,
        lambda failure, reruns: any(
            manner(reruns.examine(failure.case).verdict) != manner(failure.verdict) for _ in range(3)
        ),
    )


def after_other_programs() -> Condition:
    def control(failure: Failure, reruns: Reruns) -> bool:
        reruns.forget()
        return reruns.passes(failure.case)

    evidence = "It passes in a new process, and fails there once earlier cases have run."
    return Condition(
        "only-after-other-programs", "only after other programs in one process", evidence, lambda _: True, control
    )


def with_option(name: str, ops: Sequence[str]) -> Condition:
    optimizer = name == "optimize"
    return Condition(
        "only-with-optimizer" if optimizer else f"only-with-{name.replace('_', '-')}",
        "only with the optimiser on" if optimizer else f"only with the option {name} on",
        f"It passes with {name}=false.",
        lambda failure: (len(failure.case.program.nodes) > 1) == (len(ops) > 1),
        lambda failure, reruns: failure.is_gone(reruns, failure.case, name),
    )


def on_a_later_run() -> Condition:
    def control(failure: Failure, reruns: Reruns) -> bool:
        runs = [failure.run] if failure.verdict.mismatch else range(min(len(failure.case.runs), 8))
        return all(reruns.passes(variations.with_runs(failure.case, [run])) for run in runs)

    return Condition(
        "only-on-a-later-run",
        "only when a compiled program is run again",
        "The inputs of the failing run pass when they come first.",
        lambda failure: failure.run > 0 or (not failure.verdict.mismatch and len(failure.case.runs) > 1),
        control,
    )


def filled(case: Case, library: Library) -> Case:
    """With ones in place of an empty tensor."""
    return variations.with_data(case, library, lambda array: np.ones([size or 1 for size in array.shape], array.dtype))


def when_empty() -> Condition:
    return Condition(
        "only-when-empty",
        "only on an empty tensor",
        "It passes when each empty axis is given one element.",
        lambda failure: any(0 in shape for shape in failure.shapes),
        lambda failure, reruns: failure.is_gone(reruns, filled(failure.alone, failure.library)),
    )


def flattened(case: Case, library: Library) -> Case:
    return variations.with_data(variations.expanded(case, library), library, np.ravel)


def at_rank(rank: int, *, or_above: bool) -> Condition:
    """`rank` is the lowest that fails."""
    passing = [rank - 1] if or_above else [other for other in (rank - 1, rank + 1) if other >= 0]
    return Condition(
        "only-above-rank" if or_above else f"only-at-rank-{rank}",
        f"only at rank {rank}{' or above' * or_above}" if rank else "only on a scalar",
        f"The same elements pass at rank {' and '.join(map(str, passing))}.",
        lambda failure: (
            variations.takes_any_shape(failure.case, failure.library)
            and (len(failure.shapes[0]) >= rank if or_above else len(failure.shapes[0]) == rank)
        ),
        lambda failure, reruns: failure.is_gone(reruns, flattened(failure.alone, failure.library)),
    )


def on_a_scalar() -> Condition:
    """For an op whose data cannot be reshaped at will, such as a reduction."""

    def control(failure: Failure, reruns: Reruns) -> bool:
        return failure.is_gone(reruns, variations.with_data(failure.alone, failure.library, np.atleast_1d))

    evidence = "It runs on a vector of one element."
    return Condition("only-at-rank-0", "only on a scalar", evidence, lambda failure: not any(failure.shapes), control)


def when_broadcasting() -> Condition:
    return Condition(
        "only-when-broadcasting",
        "only when its inputs are broadcast",
        "It passes when the inputs are first expanded to one shape.",
        lambda failure: variations.is_broadcast(failure.case, failure.library),
        lambda failure, reruns: reruns.passes(variations.expanded(failure.alone, failure.library)),
    )


def above_size(smallest: int) -> Condition:
    return Condition(
        "only-above-size",
        f"only from {smallest:,} elements on",
        f"It fails with {smallest:,} elements, and passes with {smallest - 1:,}{' and with 1' * (smallest > 2)}.",
        lambda failure: failure.is_resizable and failure.size >= smallest,
        lambda failure, reruns: reruns.passes(failure.repeated(1)),
    )


def in_vector_tail() -> Condition:
    return Condition(
        "only-in-vector-tail",
        "only in the elements left over after whole vectors",
        f"One repeated value passes at a multiple of {WHOLE_VECTORS} elements, and is wrong only in those past it.",
        lambda failure: (
            bool(failure.verdict.mismatch)
            and failure.is_resizable
            and failure.index >= failure.size - failure.size % WHOLE_VECTORS
        ),
        lambda failure, reruns: reruns.passes(failure.repeated(WHOLE_VECTORS)),
    )


def in_vector_body(smallest: int) -> Condition:
    return Condition(
        "only-in-vector-body",
        "only in whole vectors, not in the elements left over",
        f"One repeated value fails from {smallest} elements on, and is right alone and in the last of "
        f"{WHOLE_VECTORS + 1}.",
        lambda failure: bool(failure.verdict.mismatch) and failure.is_resizable and failure.size > 1,
        lambda failure, reruns: reruns.passes(failure.repeated(1)),
    )


def with_constant_parameters() -> Condition:
    return Condition(
        "only-with-constant-parameters",
        "only with constant parameters",
        "It passes when the same parameters are fed at run time.",
        lambda failure: bool(variations.constant_operands(failure.case)),
        lambda failure, reruns: failure.is_gone(reruns, variations.with_constants_fed(failure.alone, failure.library)),
        outranks_parameters=False,
    )


def with_fed_parameters() -> Condition:
    return Condition(
        "only-with-fed-parameters",
        "only with parameters fed at run time",
        "It passes when the same parameters are constants.",
        lambda failure: bool(variations.fed_parameters(failure.case, failure.library)),
        lambda failure, reruns: failure.is_gone(
            reruns, variations.with_parameters_constant(failure.alone, failure.library)
        ),
        outranks_parameters=False,
    )


def with_dynamic_shapes() -> Condition:
    return Condition(
        "only-with-dynamic-shapes",
        "only with dynamic shapes",
        "It passes when the same shapes are static.",
        lambda failure: bool(failure.case.program.dimensions),
        lambda failure, reruns: reruns.passes(variations.declared(failure.alone, failure.library)),
        outranks_parameters=False,
    )


def or_with_dynamic_shapes(of_rank: Condition) -> Condition:
    """A backend may fall back on one kernel in either."""
    dynamic = with_dynamic_shapes()
    return Condition(
        of_rank.cause,
        f"{of_rank.words} or {dynamic.words.removeprefix('only ')}",
        f"{of_rank.evidence} Those with dynamic shapes pass when the same shapes are static.",
        lambda failure: dynamic.applies(failure) or of_rank.applies(failure),
        lambda failure, reruns: (dynamic if dynamic.applies(failure) else of_rank).control(failure, reruns),
    )


def when_strided() -> Condition:
    return Condition(
        "only-when-strided",
        "only on an input that is not contiguous",
        "It passes when the input is contiguous.",
        lambda failure: any(value.strided for value in failure.case.program.inputs),
        lambda failure, reruns: reruns.passes(variations.contiguous(failure.case)),
    )


def in_some_dtypes(sound: str) -> Condition:
    """For an error. `sound` is a dtype in which the program runs."""

    def control(failure: Failure, reruns: Reruns) -> bool:
        plain = with_plain_data(failure.alone, failure.library)
        if symptom(reruns.examine(plain).verdict) != symptom(failure.verdict):
            return False
        return reruns.examine(variations.retyped(plain, failure.library, sound)).verdict.outcome in _RAN

    return Condition(
        "only-in-some-dtypes",
        "only in some dtypes",
        f"It fails on the values 1, 2 and 3, and the same program runs on them in {sound}.",
        lambda failure: failure.case.dtype != sound,
        control,
    )


def with_some_values_of(name: str) -> Condition:
    """For an error, and an attribute that has a default."""

    def control(failure: Failure, reruns: Reruns) -> bool:
        without = variations.with_parameters(failure.alone, failure.library, {name: None})
        return reruns.examine(variations.declared(without, failure.library)).verdict.outcome in _RAN

    return Condition(
        "only-with-some-parameters",
        f"only with some values of {name}",
        f"It runs when {name} is left out.",
        lambda failure: bool(failure.case.tested_node) and name in failure.case.node.attributes,
        control,
    )


def _is_lowest(array: Array) -> Array:
    return np.asarray(array == np.iinfo(array.dtype).min if array.dtype.kind == "i" else False)


def on_the_lowest_integer() -> Condition:
    """It has no negation."""

    def applies(failure: Failure) -> bool:
        given = (variations.tensors(failure.case, run) for run in range(len(failure.case.runs)))
        return any(_is_lowest(array).any() for tensors in given for array in tensors.values())

    def moved(_: str, array: Array) -> Array:
        return np.asarray(array + _is_lowest(array), array.dtype) if array.dtype.kind == "i" else array

    return Condition(
        "only-on-the-lowest-integer",
        "only on the lowest integer",
        "It passes with the next higher integer in its place.",
        applies,
        lambda failure, reruns: reruns.passes(variations.with_tensors(failure.case, moved)),
    )


def _last_questions(failure: Failure) -> Iterator[Condition]:
    node = failure.case.program.nodes[0]
    if failure.verdict.outcome == "error":
        yield on_a_scalar()
        yield from (with_some_values_of(name) for name, value in node.attributes.items() if type(value) is float)
        allowed = next(iter(failure.library[node.op].file.signatures[node.version].values()))
        yield from (in_some_dtypes(dtype) for dtype in _COMMONEST if dtype in allowed)
    if failure.verdict.outcome in ("error", "crash"):
        yield on_the_lowest_integer()


def last_condition(failure: Failure, reruns: Reruns) -> Condition | None:
    """What is left to ask of an error or a crash when shrinking has found none."""
    if not failure.case.is_one_op or failure.case.dtype not in dtypes.USUAL:
        return None
    reruns.begin_step()
    for condition in _last_questions(failure):
        with suppress(NoMoreReruns, InvalidVariation):
            if condition.applies(failure) and condition.control(failure, reruns):
                return condition
    return None


def others_fail_alone(case: Case, reruns: Reruns) -> bool:
    """Whether a node that is not under test does. Then the chain is not to blame."""
    others = (place for place in range(len(case.program.nodes)) if place != case.tested)
    return any(reruns.examine(isolated(case, reruns.library, place)).verdict.failed for place in others)


def beside_a_failing_op(ops: Sequence[str]) -> Condition:
    """`ops` are those of the nodes that are not under test."""

    def control(failure: Failure, reruns: Reruns) -> bool:
        case = failure.alone
        assert case.tested is not None
        return reruns.passes(isolated(case, failure.library, case.tested)) and others_fail_alone(case, reruns)

    def applies(failure: Failure) -> bool:
        return failure.case.tested is not None and other_ops(failure.case) == list(ops)

    words = f"only beside {' or '.join(ops)}, which fails even alone"
    return Condition("only-in-a-chain", words, "Alone, it passes on the values that should reach it.", applies, control)


def other_ops(case: Case) -> list[str]:
    return sorted({node.op for place, node in enumerate(case.program.nodes) if place != case.tested})


def in_a_chain(ops: Sequence[str]) -> Condition:
    def applies(failure: Failure) -> bool:
        own = [node.op for node in failure.case.program.nodes]
        # A graph that is tested as a whole was first cut down to these.
        return Counter(ops) <= Counter(own) if failure.case.tested is None else own == list(ops)

    def control(failure: Failure, reruns: Reruns) -> bool:
        case = failure.alone
        if case.tested is None:
            places = range(len(case.program.nodes))
            return all(failure.is_gone(reruns, isolated(case, failure.library, place)) for place in places)
        is_gone = failure.is_gone(reruns, isolated(case, failure.library, case.tested))
        return is_gone and not others_fail_alone(case, reruns)

    evidence = "Each op passes alone, on the values that reach it in the chain."
    words = f"only in the chain {'-'.join(ops)}"
    return Condition("only-in-a-chain", words, evidence, applies, control, outranks_parameters=False)
