"""What the reports say of a model that `check` took."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from opconform.reports.case_table import CaseTable
from opconform.reports.tally import Tone
from opconform.reports.wording import one_line
from opconform.results.file import Run
from opconform.results.finding import Finding
from opconform.results.model import BackendInfo, ResultLine
from opconform.sources.model.summary import LARGEST
from opconform.text import counted, listed

_MOST_NAMED = 8


def _quoted(names: list[str], most: int = _MOST_NAMED) -> str:
    return listed([f"'{one_line(name, 120)}'" for name in dict.fromkeys(names)], most)


def where(*findings: Finding) -> str:
    """The nodes at which they show, as words that follow a sentence. Empty outside `check`."""
    results = (result for finding in findings for result in (finding.example, *finding.results))
    names = list(dict.fromkeys(name for result in results for name in result.nodes or ()))
    return f"At the node{'s' * (len(names) > 1)} {_quoted(names, 12)}." if names else ""


class CheckedModel:
    def __init__(self, run: Run) -> None:
        assert run.header.model
        self._summary, self._results = run.header.model, {(r.backend, r.case): r for r in run.results}
        self._backends = [info for info in run.header.backends if info.usable]
        self._by_backend: dict[str, list[ResultLine]] = defaultdict(list)
        for result in run.results:
            self._by_backend[result.backend].append(result)

    def _own(self, info: BackendInfo) -> Iterator[list[ResultLine]]:
        """For each node, its results."""
        # Nodes that share a sequence have one case, but a conversion is worked out for each.
        by_name = defaultdict(list)
        for result in self._by_backend[info.backend] if info.simulates else ():
            by_name[result.nodes].append(result)
        for node in self._summary.nodes:
            found = [own for case in node.cases if (own := self._results.get((info.backend, case)))]
            yield found or by_name.get((node.name,), [])

    def _judged(self, info: BackendInfo) -> int:
        return sum(any(result.outcome == "pass" or result.failed for result in own) for own in self._own(info))

    @property
    def counts(self) -> str:
        total, judged = len(self._summary.nodes), {info.backend: self._judged(info) for info in self._backends}
        if len(set(judged.values())) < 2:
            return f"{max(judged.values(), default=0):,} of {counted(total, 'node')} judged"
        (first, most), *others = sorted(judged.items(), key=lambda item: -item[1])
        rest = "".join(f", {count:,} on {backend}" for backend, count in others)
        return f"{most:,} of {counted(total, 'node')} judged on {first}{rest}"

    @property
    def wholes(self) -> Iterator[tuple[Tone, str]]:
        """A sentence for each backend and set of inputs, on the model as a whole."""
        tones: dict[str, Tone] = {"pass": "pass", "unjudged": "unjudged", "unsupported": "unsupported"}
        for info in self._backends:
            for number, case in enumerate(self._summary.wholes, 1):
                if result := self._results.get((info.backend, case)):
                    on = f" on inputs {number}" * (len(self._summary.wholes) > 1)
                    tone = (
                        "fail"
                        if result.failed
                        else "not-run"
                        if result.suspected
                        else tones.get(result.outcome, "not-run")
                    )
                    said = {"unsupported": "it declines the model as a whole: ", "unjudged": "the whole is unjudged: "}
                    yield tone, f"{info.backend}{on}: {said.get(tone, '')}{one_line(result.message, 1500).rstrip('.')}."

    @property
    def notes(self) -> Iterator[str]:
        yield from self._summary.notes
        backends = defaultdict(list)
        for info in self._backends:
            wholes = [self._results.get((info.backend, case)) for case in self._summary.wholes]
            is_unharmed = all(whole and whole.outcome == "pass" for whole in wholes)
            if is_unharmed and any(result.failed for result in self._by_backend[info.backend]):
                backends["what fails does not move the model's outputs more than rounding does"].append(info.backend)
        for info in self._backends:
            reasons, harmless = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
            for node, own in zip(self._summary.nodes, self._own(info), strict=True):
                if own and all(result.outcome in ("unjudged", "unsupported") for result in own):
                    why = own[0].message if own[0].outcome == "unjudged" else "the backend declines them"
                    reasons[why].append(node.name)
                for result in own if info.simulates else ():
                    harmless[result.message] += [node.name] if result.outcome == "pass" and result.message else []
            for why, names in list(reasons.items())[:_MOST_NAMED]:
                backends[f"{counted(len(names), 'node')} not judged ({_quoted(names)}): {one_line(why)}"].append(
                    info.backend
                )
            for what, names in ((what, names) for what, names in harmless.items() if names):
                yield f"At each of these {what}, and the output does not suffer for that: {_quoted(names)}."
        for note, names in backends.items():
            yield f"On {listed(names)}, {note}."

    def page_data(self, table: CaseTable) -> dict[str, Any]:
        """Errors and spreads are shares of each value's size."""
        summary = self._summary

        def error(result: ResultLine | None) -> float | None:
            found = result and result.distance
            if not found:
                return None
            return float(f"{min(found.error / found.size, LARGEST) if found.size else LARGEST * bool(found.error):.3g}")

        def curves(info: BackendInfo, inputs: int) -> dict[str, Any]:
            whole = self._results.get((info.backend, summary.wholes[inputs]))
            along = list(whole.distance.along) if whole and whole.distance else []
            blamed = {
                name: table.number(result.case)
                for result in self._by_backend[info.backend]
                if result.failed and _inputs_of(result.case) == inputs
                for name in result.nodes or ()
            }
            return {
                "backend": info.backend,
                "own": [error(self._results.get((info.backend, node.cases[inputs]))) for node in summary.nodes],
                "along": along + ([] if (last := error(whole)) is None else [(len(summary.nodes) - 1, last)]),
                "blamed": [
                    (place, blamed[node.name]) for place, node in enumerate(summary.nodes) if node.name in blamed
                ],
            }

        return {
            "name": summary.name,
            "wholes": [{"tone": tone, "words": words} for tone, words in self.wholes],
            "names": [node.name for node in summary.nodes],
            "ops": [node.op for node in summary.nodes],
            "inputs": [
                {
                    "cases": [table.number(node.cases[inputs]) for node in summary.nodes],
                    "spreads": [node.spreads[inputs] for node in summary.nodes],
                    "backends": [curves(info, inputs) for info in self._backends],
                }
                for inputs in range(len(summary.wholes))
            ],
        }


def _inputs_of(case: str) -> int:
    """The place of the set of inputs that a case is on."""
    later = [part.removeprefix("inputs-") for part in case.split("/")[2:] if part.startswith("inputs-")]
    return int(later[0]) - 1 if later else 0
