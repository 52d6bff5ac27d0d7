"""Cases that are already built, as a source."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from opconform.graph.case import Case
from opconform.graph.digest import case_digest, joint_digest
from opconform.sources.source import Entry
from opconform.spec.library import Library


def entry_for(case: Case) -> Entry:
    """It carries the case itself, so any `GivenCases` can take it."""
    return Entry(case.id, case.op, case.dtype, case.size, case)


@dataclass(frozen=True)
class GivenCases:
    library: Library
    cases: Sequence[Case] = ()

    def entries(self) -> list[Entry]:
        return [entry_for(case) for case in self.cases]

    def case(self, entry: Entry) -> Case:
        case: Case = entry.recipe
        return case

    def remake(self) -> Callable[[Library], "GivenCases"]:
        return partial(GivenCases, cases=self.cases)

    def fingerprint(self) -> str:
        return joint_digest(map(case_digest, self.cases))
