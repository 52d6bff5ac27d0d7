"""Tries plainly wrong answers on a spec's cases. A bound that lets one of them pass holds a backend to nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from opconform import dtypes, strings
from opconform.adapter import STRING, Array, dtype_name
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.errors import InputError
from opconform.graph.case import Case
from opconform.oracle.answer import Answer
from opconform.oracle.answers import Expectation, expect
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.selection import plans_of
from opconform.spec import numbers
from opconform.spec.expression import silently
from opconform.spec.library import Library
from opconform.spec.spec import Spec
from opconform.text import counted
from opconform.verdict.judge import judge
from opconform.verdict.judged import judged_elements, judged_mask, why_unjudged

_PLAINLY = 0.05
"""An answer that is off by this share of the right one is wrong by more than any dtype's rounding."""


def _off_by_a_tenth(right: Array, _: Array | None) -> Array:
    if dtype_name(right) == STRING:
        return strings.stored(strings.each(lambda text: text[: len(text) * 9 // 10], right, object))
    values = numbers.widen(right)
    return numbers.narrow(values * 1.1 if values.dtype.kind == "f" else values - values // 10, dtype_name(right))


def _unchanged(right: Array, given: Array | None) -> Array:
    fits = given is not None and given.shape == right.shape
    if given is not None and STRING in (dtype_name(given), dtype_name(right)):
        return given if fits and given.dtype == right.dtype else right
    return numbers.narrow(numbers.widen(given), dtype_name(right)) if given is not None and fits else right


WRONG_ANSWERS: dict[str, Callable[[Array, Array | None], Array]] = {
    "all zeros": lambda right, _: np.zeros_like(right),
    "all NaN": lambda right, _: np.full_like(right, np.nan) if dtype_name(right) in dtypes.FLOATS else right,
    "the input unchanged": _unchanged,
    "the right answer off by a tenth": _off_by_a_tenth,
}
"""Each makes an output from the right one and the case's first input."""


@dataclass(frozen=True)
class EmptyPass:
    wrong_answer: str
    case: str
    dtype: str
    """That of the output."""
    everywhere: bool = False
    """It is no single case that passes: in this dtype, no bound of any case rejects the answer."""

    def __str__(self) -> str:
        if self.everywhere:
            return f"in {self.dtype}, the bound rejects {self.wrong_answer} nowhere, as in {self.case}"
        return f"{self.wrong_answer} passes {self.case}"


def _plainly_wrong(answers: list[Answer], planted: Array) -> Array:
    """The judged elements that are far from the value under every reading, and where the error is no subnormal."""
    values, dtype = numbers.as_float(numbers.widen(planted)), dtype_name(planted)
    least = 2 * float(dtypes.float_info(dtype).smallest_normal) if dtype in dtypes.FLOATS else 1
    wrong = judged_mask(answers)
    for answer in answers:
        right = numbers.as_float(numbers.widen(answer.value))
        near = (np.abs(values - right) <= np.maximum(_PLAINLY * np.abs(right), least)) & (dtype != STRING)
        # Next to the greatest finite value, an infinity is only a rounding away.
        overflowed = np.isinf(values) & (np.abs(right) * (1 + _PLAINLY) > dtypes.finite_range(dtype)[1])
        wrong = wrong & ~(numbers.same(values, right) | near & np.isfinite(right) | overflowed)
    return np.asarray(wrong)


def _outputs(case: Case, expectation: Expectation) -> Iterator[tuple[range, list[Answer], Array | None]]:
    first_input = next(iter(case.runs[0]), "")
    for batch in expectation.batches:
        given = batch.alternatives[0].answers[first_input].value if first_input else None
        for value in case.program.outputs:
            answers = [alternative.answers[value.name] for alternative in batch.alternatives]
            yield batch.runs, [answer for answer in answers if answer.dtype == answers[0].dtype], given


def _passes(case: Case, expectation: Expectation, wrong_answer: str, library: Library) -> bool:
    runs = [ObservedRun([]) for _ in case.runs]
    for places, answers, given in _outputs(case, expectation):
        for place, array in zip(places, WRONG_ANSWERS[wrong_answer](answers[0].value, given), strict=True):
            runs[place].outputs.append(Output.of(np.asarray(array)))
    return judge(case, expectation, Observation("ran", runs=runs), library).outcome == "pass"


class Trial:
    """Takes the cases of one op."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._passes: list[EmptyPass] = []
        self._within_a_bound: dict[tuple[str, str], str] = {}
        self._rejected_by_a_bound: dict[tuple[str, str], bool] = defaultdict(bool)
        self.unjudged: list[str] = []
        """The cases that no answer can pass."""

    @property
    def empty_passes(self) -> list[EmptyPass]:
        loose = [key for key in self._within_a_bound if not self._rejected_by_a_bound[key]]
        return [
            *self._passes,
            *(EmptyPass(key[0], self._within_a_bound[key], key[1], everywhere=True) for key in loose),
        ]

    def take(self, cases: Iterable[Case]) -> "Trial":
        for case in cases:
            if (
                case.watch
                or any(value.lod for value in case.program.inputs)
                or any(node.in_place for node in case.program.nodes)
            ):
                continue  # the values of these are those of a plain case
            expectation = expect(case, self._library)
            if why_unjudged(case, expectation, judged_elements(case, expectation)):
                self.unjudged.append(case.id)
            with silently():
                for wrong_answer in WRONG_ANSWERS:
                    self._try(case, expectation, wrong_answer)
        return self

    def _try(self, case: Case, expectation: Expectation, wrong_answer: str) -> None:
        slipped_through = None
        for _, answers, given in _outputs(case, expectation):
            right, key = answers[0], (wrong_answer, answers[0].dtype)
            planted = WRONG_ANSWERS[wrong_answer](right.value, given)
            if planted is right.value:
                continue
            if right.is_random:
                # No one sample is the answer, and a few draws may be anything. Some case must tell.
                if not self._rejected_by_a_bound[key] and _plainly_wrong(answers, planted).any():
                    self._within_a_bound.setdefault(key, case.id)
                    self._rejected_by_a_bound[key] = not _passes(case, expectation, wrong_answer, self._library)
                continue
            rejected = ~reduce(np.logical_or, [answer.admits(planted) for answer in answers])
            if right.ideal and not self._rejected_by_a_bound[key]:
                # Special values are exact whatever the bound, so they say nothing of it.
                bounded = (right.ideal.bound > 0) & np.isfinite(right.ideal.exact) & _plainly_wrong(answers, planted)
                self._rejected_by_a_bound[key] = bool((bounded & rejected).any())
                if bounded.any() and wrong_answer != "all NaN":
                    self._within_a_bound.setdefault(key, case.id)
            if rejected.any():
                return
            slipped_through = right.dtype if _plainly_wrong(answers, planted).any() else slipped_through
        if slipped_through and _passes(case, expectation, wrong_answer, self._library):
            self._passes.append(EmptyPass(wrong_answer, case.id, slipped_through))


def check_for_empty_passes(spec: Spec, library: Library) -> list[InputError]:
    """Raises if a plainly wrong answer passes a case of the spec, and returns warnings."""
    plans = plans_of(spec, library)
    trial = Trial(library).take(build_case(plan, library, seed=0) for plan in plans)
    key = "accuracy" if "accuracy" in spec.document.data else "meaning"
    warnings = []
    if trial.unjudged:
        cases = f"{len(trial.unjudged):,} of {counted(len(plans), 'case')}, such as {trial.unjudged[0]}"
        fault = spec.document.error(f"nothing is judged closely enough for a pass in {cases}", key)
        if len(trial.unjudged) == len(plans):
            raise fault
        warnings.append(fault)
    for empty in {(empty.wrong_answer, empty.dtype): empty for empty in trial.empty_passes}.values():
        fault = spec.document.error(f"the bound is too loose: {empty}", key)
        # The templates and the manual of format 1 gave such bounds in 16 bits, and its specs must still lint.
        if spec.file.format > 1 or dtypes.storage(empty.dtype).itemsize > 2:
            raise fault
        warnings.append(fault)
    return warnings
