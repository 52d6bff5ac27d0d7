"""The course of each fault through the releases that were tried."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from opconform.bisection.search import State, States
from opconform.bisection.trials import FAR_OFF, Subject, Trial, is_own_failure, kind_of, state_of, subjects_of
from opconform.results.model import ResultLine


@dataclass(frozen=True)
class Change:
    """Between two releases that could be judged, by their places."""

    before: int
    after: int
    is_mended: bool


@dataclass(frozen=True)
class History:
    """Of the subjects that fare alike in every release."""

    states: States
    why_skipped: Mapping[int, str]
    failure: ResultLine | None
    """One that shows the fault. None if no release has one."""
    subjects: list[Subject] = field(default_factory=list)

    def places(self, *states: State) -> list[int]:
        return sorted(place for place, state in self.states.items() if state in states)

    @property
    def is_suspect(self) -> bool:
        """Some release's answer for the model is far off, which is no verdict, and yet is not to be called right."""
        return any(reason.startswith(FAR_OFF) for reason in self.why_skipped.values())

    @property
    def changes(self) -> Iterator[Change]:
        for before, after in pairwise(self.places("right", "wrong")):
            if self.states[before] != self.states[after]:
                yield Change(before, after, is_mended=self.states[after] == "right")


def histories(trials: Mapping[int, Trial], named: int | None = None) -> list[History]:
    """Those with a fault come first. The fault is how the `named` release fails, or else the newest that does."""
    by_priority: Sequence[int] = sorted(trials, key=lambda place: (place != named, -place))
    alike: dict[object, History] = {}
    for subject in subjects_of([trials[place] for place in by_priority]):
        results = (trials[place].result_for(subject) for place in by_priority)
        failure = next((result for result in results if result and is_own_failure(result, subject)), None)
        kind = (kind_of(failure), failure.op, failure.cause) if failure else None
        found = {place: state_of(trials[place], subject, failure) for place in sorted(trials)}
        states = {place: state for place, (state, _) in found.items()}
        reasons = {place: reason for place, (_, reason) in found.items() if reason}
        alike.setdefault((kind, *states.values()), History(states, reasons, failure)).subjects.append(subject)
    return sorted(alike.values(), key=lambda history: history.failure is None)
