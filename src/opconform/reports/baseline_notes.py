"""What a baseline says of a run's failures: why each is known, and what a case did before it changed."""

from collections.abc import Iterable

from opconform.reports import wording
from opconform.results.file import Run
from opconform.results.model import Departure, ListedEntry, ResultLine


class BaselineNotes:
    def __init__(self, run: Run) -> None:
        self.entries = run.gate.entries if run.gate else ()
        self._pins = {
            (entry.backend, case): (entry, outcome)
            for entry in self.entries
            for outcome, cases in entry.cases.items()
            for case in cases
        }
        firsts = {(own.backend, own.cases[0]) for own in (run.gate.departures if run.gate else ()) if own.cases}
        self._examples: dict[tuple[str | None, str], ResultLine] = {
            key: result
            for result in (run.results if firsts else ())
            if (key := (result.backend, result.case)) in firsts
        }

    def notes_on(self, results: Iterable[ResultLine]) -> list[str]:
        """The reasons and links of the entries that list these."""
        pins = (self._pins.get((result.backend, result.case)) for result in results)
        entries = {id(pin[0]): pin[0] for pin in pins if pin}.values()
        return list(dict.fromkeys(filter(None, map(wording.entry_notes, entries))))

    def did_before(self, result: ResultLine) -> str:
        pin = self._pins.get((result.backend, result.case))
        return pinned_words(*pin) if pin else ""

    def before_and_now(self, departure: Departure) -> tuple[str, str]:
        """Of its first case. Either is empty where it is not known."""
        if not (result := self._examples.get((departure.backend, departure.cases[0] if departure.cases else ""))):
            return "", ""
        now = wording.what_happened(result)
        return self.did_before(result), f"{result.outcome}: {now}" if result.mismatch else now


def pinned_words(entry: ListedEntry, outcome: str) -> str:
    """What a case did when the baseline was written. The baseline keeps no values, only their digest."""
    return wording.one_line(": ".join(filter(None, [outcome, entry.summary])) or entry.name, 400)
