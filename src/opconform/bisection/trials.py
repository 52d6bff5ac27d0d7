"""What one release did with the cases, or with the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from opconform.bisection.search import State
from opconform.results.file import Run
from opconform.results.messages import gist
from opconform.results.model import ResultLine

Subject = str | tuple[str, ...]
"""What a fault is followed in: a case's id, or the names of some nodes of a model. No names mean the whole model."""

_WHY_SKIPPED = {
    "unsupported": "it cannot load it",
    "unjudged": "its answer could not be judged",
    "not-run": "it did not run",
    "error": "it fails in another way, with an error",
    "crash": "it fails in another way, with a crash",
    "timeout": "it fails in another way, by hanging",
}


@dataclass(frozen=True)
class Trial:
    release: str
    run: Run

    @cached_property
    def why_unusable(self) -> str:
        """Without the version, so that releases can share a reason, and without uv's words where ours explain it."""
        (backend,) = self.run.header.backends
        reason = backend.reason if "uv failed" in backend.reason else backend.reason.partition("\nuv says")[0]
        return " ".join(reason.replace(f"=={self.release}", "").split())

    @cached_property
    def _by_case(self) -> dict[str, ResultLine]:
        return {result.case: result for result in self.run.results}

    @cached_property
    def _failed_parts(self) -> list[ResultLine]:
        return [result for result in self.run.results if result.failed and result.nodes]

    def subjects(self) -> Iterator[Subject]:
        """Of a model, the parts that fail here."""
        if self.run.header.model:
            return (result.nodes or () for result in self._failed_parts)
        return iter(self._by_case)

    def result_for(self, subject: Subject) -> ResultLine | None:
        """None if the release is not usable."""
        if isinstance(subject, str):
            return self._by_case.get(subject)
        wholes = [result for result in self.run.results if not result.nodes]
        if declined := [result for result in wholes if result.outcome == "unsupported"]:
            return declined[0]
        if own := [result for result in self._failed_parts if set(result.nodes or ()) & set(subject)]:
            return own[0]
        # A fault elsewhere in the model says nothing of these nodes, so their own results count where there are any.
        same = [result for result in self.run.results if subject and result.nodes == subject]
        return max(same or wholes, key=lambda result: result.outcome != "pass", default=None)


def kind_of(result: ResultLine) -> str:
    """Failures of one kind are taken for one fault. A wrong shape in one release is often a wrong value in the next."""
    return "wrong" if result.outcome.startswith("wrong") else result.outcome


def state_of(trial: Trial, subject: Subject, kind: str | None) -> tuple[State, str]:
    """With the reason, if the release is skipped. `kind` is that of the fault, or None if none has been seen."""
    result = trial.result_for(subject)
    if result is None:
        return "skipped", trial.why_unusable or _WHY_SKIPPED["not-run"]
    if result.outcome == "pass":
        return "right", ""
    if result.blamed:
        return "skipped", "other nodes of the model fail"
    if result.failed and kind_of(result) == kind:
        return "wrong", ""
    why = _WHY_SKIPPED.get(result.outcome, "it fails in another way, with a wrong answer")
    return "skipped", f"{why}: {gist(result.message)}" if result.message else why


def subjects_of(trials: Sequence[Trial]) -> list[Subject]:
    """In the order in which they were first seen. Parts of a model that share a node are one fault."""
    subjects: dict[Subject, None] = {}
    nodes: set[str] = set()
    for subject in (subject for trial in trials for subject in trial.subjects()):
        if isinstance(subject, str):
            subjects[subject] = None
        elif nodes.isdisjoint(subject):
            subjects[subject] = None
            nodes.update(subject)
    return list(subjects) or [()]
