"""What one release did with the cases, or with the model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from opconform.bisection.search import State
from opconform.results.file import Run
from opconform.results.messages import gist
from opconform.results.model import ResultLine

Subject = str | tuple[str, ...]
"""What a fault is followed in: a case's id, or the names of some nodes of a model. No names mean the whole model."""

CANNOT_LOAD = "it cannot load it"
FAR_OFF = "it is far off, and no part is to blame"
_AFTER_THE_RUNTIMES_WORDS = re.compile(r"\. (?:No part of it fails|What fails in it)")
_WHY_SKIPPED = {
    "unsupported": CANNOT_LOAD,
    "unjudged": "its answer could not be judged",
    "not-run": "it did not run",
    "error": "it fails in another way, with an error",
    "crash": "it fails in another way, with a crash",
    "timeout": "it fails in another way, by hanging",
}


def _is_one_fault(nodes: Sequence[str], others: Sequence[str]) -> bool:
    """Releases may narrow one rewrite's fault to different nodes. A node that fails alone has a fault of its own."""
    return bool(set(nodes) & set(others)) and (len(nodes) == 1) == (len(others) == 1)


def _as_it_ended(whole: ResultLine) -> ResultLine:
    """`check` accuses only parts. But that a model does not load, or crashes, can be followed without one."""
    if whole.outcome != "not-run" or not whole.suspected:
        return whole
    said = _AFTER_THE_RUNTIMES_WORDS.split(whole.message.partition(": ")[2])[0]
    return whole.model_copy(update={"outcome": whole.suspected, "suspected": None, "message": said})


@dataclass(frozen=True)
class Trial:
    release: str
    run: Run | None
    refusal: str = ""
    """Why there is no run."""

    @cached_property
    def why_unusable(self) -> str:
        """Without the version, so that releases can share a reason, and without uv's words where ours explain it."""
        said = self.run.header.backends[0].reason if self.run else self.refusal
        reason = said if "uv failed" in said else said.partition("\nuv says")[0]
        return " ".join(reason.replace(f"=={self.release}", "").split())

    @property
    def results(self) -> Sequence[ResultLine]:
        return self.run.results if self.run else ()

    @cached_property
    def _by_case(self) -> dict[str, ResultLine]:
        return {result.case: result for result in self.results}

    @cached_property
    def _wholes(self) -> list[ResultLine]:
        """One for each set of a model's inputs."""
        return [_as_it_ended(result) for result in self.results if result.nodes == ()]

    @cached_property
    def _declined(self) -> ResultLine | None:
        return next((whole for whole in self._wholes if whole.outcome == "unsupported"), None)

    @cached_property
    def _failed_parts(self) -> list[ResultLine]:
        return [] if self._declined else [result for result in self.results if result.failed and result.nodes]

    def subjects(self) -> Iterator[Subject]:
        """Of a model, the parts that fail here, and the whole if it fails and no part explains that."""
        if not (self.run and self.run.header.model):
            return iter(self._by_case)
        failed = [*self._failed_parts, *(whole for whole in self._wholes if whole.failed and not whole.blamed)]
        return (result.nodes or () for result in failed)

    def result_for(self, subject: Subject) -> ResultLine | None:
        """None if the release is not usable."""
        if isinstance(subject, str):
            return self._by_case.get(subject)
        if self._declined:
            return self._declined
        if not subject:
            return max(self._wholes, key=lambda whole: (whole.failed, whole.outcome != "pass"), default=None)
        failed = [result for result in self._failed_parts if _is_one_fault(result.nodes or (), subject)]
        if failed:
            return max(failed, key=lambda result: result.nodes == subject)
        # A fault elsewhere in the model says nothing of these nodes, so the parts that hold them count first.
        holding = [result for result in self.results if set(subject) <= set(result.nodes or ())]
        same = [result for result in holding if result.nodes == subject]
        passed = [result for result in holding if result.outcome == "pass"]
        return max(same or passed or self._wholes, key=lambda result: result.outcome != "pass", default=None)


def kind_of(result: ResultLine) -> str:
    """A wrong shape in one release is often a wrong value in the next."""
    return "wrong" if result.outcome.startswith("wrong") else result.outcome


def _fails_alike(result: ResultLine, fault: ResultLine) -> bool:
    """Releases reword an error, so two are one if they share half of the shorter's words."""
    if kind_of(result) != kind_of(fault) or fault.outcome != "error":
        return kind_of(result) == kind_of(fault)
    ours, theirs = (set(re.findall(r"[^\W\d_]{3,}", gist(one.message).rpartition(" : ")[2])) for one in (result, fault))
    return 2 * len(ours & theirs) >= min(len(ours), len(theirs))


def is_own_failure(result: ResultLine, subject: Subject) -> bool:
    """And not that of the model around those nodes."""
    return result.failed and not result.blamed and (isinstance(subject, str) or bool(result.nodes) == bool(subject))


def state_of(trial: Trial, subject: Subject, fault: ResultLine | None) -> tuple[State, str]:
    """With the reason, if the release is skipped. `fault` is None if none has been seen."""
    result = trial.result_for(subject)
    if result is None:
        return "skipped", trial.why_unusable or _WHY_SKIPPED["not-run"]
    if result.outcome == "pass":
        return "right", ""
    if result.blamed:
        return "skipped", "other nodes of the model fail"
    if fault and is_own_failure(result, subject) and _fails_alike(result, fault):
        return "wrong", ""
    why = _WHY_SKIPPED.get(result.outcome, "it fails in another way, with a wrong answer")
    why = FAR_OFF if result.suspected else why
    return "skipped", f"{why}: {gist(result.message)}" if result.message else why


def subjects_of(trials: Sequence[Trial]) -> list[Subject]:
    """In the order in which they were first seen."""
    subjects: dict[Subject, None] = {}
    for subject in (subject for trial in trials for subject in trial.subjects()):
        if isinstance(subject, str) or not any(_is_one_fault(subject, known) for known in subjects):
            subjects[subject] = None
    return list(subjects) or [()]
