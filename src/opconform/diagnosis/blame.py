"""Narrows what is wrong in a model to the smallest part that still fails on the real backend.

The spread only points at suspects. A part is accused when it breaks its intervals, and not before.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace

from opconform import limits
from opconform.diagnosis.explain import explain
from opconform.diagnosis.reruns import NoMoreReruns, Reruns, RerunSettings
from opconform.diagnosis.whole_model import SUSPECT, part_distance, whole_verdict, with_causes
from opconform.engine.examiner import Examination, result_line
from opconform.engine.run import RunOptions
from opconform.engine.startup import choose_backends
from opconform.graph.case import Case
from opconform.results.file import Run
from opconform.results.model import FindingLine, ResultLine
from opconform.sources.given import GivenCases
from opconform.sources.model.cases import ModelCases
from opconform.sources.model.parts import SEVERAL, Parts, Thinning
from opconform.text import listed

Places = tuple[int, ...]

_MOST_JUDGED = 16  # nodes. Over more, intervals are too wide to break.
_MOST_NARROWED = 48  # nodes, one at a time
_MOST_SUSPECTS = 3
_UNSTEADY = 1e-3  # a spread, over its output's size
_SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 48)
_THINNINGS = (Thinning(False, 16), Thinning(False, 256), Thinning(True, 32), Thinning(True, 512))
_NO_PART_FAILS = "No part of it fails"


class _FaultFinder:
    """One backend, on one set of inputs. `settle` changes `results`, and fills in `cases` for those that fail."""

    def __init__(self, source: ModelCases, parts: Parts, results: Iterable[ResultLine], reruns: Reruns) -> None:
        self._source, self._parts, self._reruns = source, parts, reruns
        self.results = {result.case: result for result in results}
        self.cases: dict[str, Case] = {}
        self._backend = next(iter(self.results.values())).backend
        self._culprits: dict[str, Places] = {}
        self._along: dict[int, float] = {}

    def settle(self) -> None:
        whole = self.results.get(self._parts.case_id(None))
        entries = [self._source.by_id[case] for case, result in self.results.items() if result is not whole]
        failing = [entry for entry in entries if self.results[entry.id].failed]
        for entry in sorted(failing, key=lambda entry: (entry.recipe.is_run, len(entry.recipe.places))):
            if not (entry.recipe.is_run and self._gives_way(entry.id, entry.recipe.places)):
                self._culprits[entry.id], self.cases[entry.id] = entry.recipe.places, self._source.case(entry)
        with suppress(NoMoreReruns):
            self._sharpen_suspects([(entry.id, entry.recipe.places) for entry in entries])
        if whole and whole.suspected:
            self.results[whole.case] = self._settled(whole)

    # Parts that break their intervals.

    def _holds_a_culprit(self, places: Places) -> bool:
        return any(set(culprit) <= set(places) for culprit in self._culprits.values())

    def _gives_way(self, case: str, places: Places) -> bool:
        """A run that fails is replaced by its smallest part that does. False if that cannot be established."""
        with suppress(NoMoreReruns):
            result = self.results.pop(case)
            if self._holds_a_culprit(places) or self._accuse(places):
                return True
        self.results[case] = result
        return False

    def _narrowed(self, places: Places, still_fails: Callable[[Places], bool]) -> Places:
        """From which no one node can be left out."""
        while True:
            before = places
            for place in reversed(before):
                rest = tuple(other for other in places if other not in self._parts.closed([place]))
                if rest and rest != places and not self._parts.why_uncuttable(rest) and still_fails(rest):
                    places = rest
            if places == before:
                return places

    def _accuse(self, places: Places, thinning: Thinning | None = None) -> bool:
        """If the part fails, the smallest part of it that fails becomes a result."""
        seen: dict[Places, Examination | None] = {}

        def fails(part: Places) -> bool:
            if part not in seen:
                known = None if thinning else self.results.get(self._parts.case_id(part))
                examination = None if known and not known.failed else self._examine(self._parts.case(part, thinning))
                # Thinned operands are there to tighten a bound, and must not bring in faults of their own.
                mismatch = examination and examination.verdict.mismatch
                seen[part] = (
                    examination if examination and (mismatch if thinning else examination.verdict.failed) else None
                )
            return seen[part] is not None

        if not fails(places):
            return False
        places = self._narrowed(places, fails)
        examination = seen[places]
        assert examination
        ops = "+".join(node.op for node in examination.case.program.nodes)
        examination = with_causes(replace(examination, case=replace(examination.case, op=ops)))
        result, found = result_line(self._backend, examination), part_distance(examination, self._parts.trace)
        self.results[result.case] = result.model_copy(update={"distance": None if thinning else found})
        self._culprits[result.case], self.cases[result.case] = places, examination.case
        return True

    def _examine(self, case: Case) -> Examination:
        self._reruns.begin_step()
        return self._reruns.examine(case)

    # Parts that are only far off.

    def _is_off(self, places: Places, spreads: float, symptom: str = "") -> bool:
        """Whether it is this many spreads off, or ends as the whole did. With no intervals, any size will do."""
        examination = self._examine(replace(self._parts.case(places), opaque="it is only measured"))
        found = part_distance(examination, self._parts.trace)
        if found and found.size and len(places) > _MOST_NARROWED:
            self._along[self._parts.producers[found.output]] = min(found.error / found.size, 1e30)
        return examination.observation.status == symptom or bool(found and found.ratio > spreads)

    def _try_hard(self, places: Places) -> bool:
        """The bound of a long sum is for the worst case, so a small fault may show only on a shorter one."""
        has_a_sum = any(map(self._parts.is_contraction, places))
        return any(self._accuse(places, thinning) for thinning in (None, *(_THINNINGS if has_a_sum else ())))

    def _sharpen_suspects(self, judged: Sequence[tuple[str, Places]]) -> None:
        """For the sums that kept within their intervals, and yet are much further off than rounding explains."""
        passing = [(case, places) for case, places in judged if case not in self._culprits]
        ratios = {
            places: found.ratio
            for case, places in passing
            if case in self.results and (found := self.results[case].distance) and found.ratio > 2 * SUSPECT
            if any(map(self._parts.is_contraction, places))
        }
        for places in sorted(ratios, key=ratios.__getitem__, reverse=True)[:_MOST_SUSPECTS]:
            if not self._holds_a_culprit(places):
                spreads = _between(ratios[places])
                self._try_hard(self._narrowed(places, lambda part: self._is_off(part, spreads)))  # noqa: B023

    def _search(self, whole: ResultLine) -> str:
        """Cuts the model where it first is off, and then drops all before that it can. Returns where that is."""
        parts, spreads = self._parts, _between(whole.distance.ratio if whole.distance else math.inf)
        usable = [
            place
            for place, step in enumerate(parts.steps)
            if not (step.is_random or parts.why_uncuttable(parts.closed([place])))
        ]

        def is_off(places: Iterable[int]) -> bool:
            part = parts.closed(places)
            return not parts.why_uncuttable(part) and self._is_off(part, spreads, str(whole.suspected))

        def opening(count: int) -> list[int]:
            start = bisect_left(
                range(count), True, key=lambda s: parts.constant_bytes(usable[s:count]) < limits.ONNX_BYTES // 2
            )
            return usable[start:count]

        if not (usable and is_off(opening(len(usable)))):
            return "nor is it off when it is rebuilt from its nodes, so the error needs the model just as it is stored"
        first = opening(1 + bisect_left(range(1, len(usable)), True, key=lambda count: is_off(opening(count))))
        inside = set(first)
        nearest = [place for place in parts.ancestors(first[-1:]) if place in inside]
        counts = dict.fromkeys(min(size, len(nearest)) for size in _SIZES)
        part = next((parts.closed(nearest[:count]) for count in counts if is_off(nearest[:count])), None)
        if part is None and len(first) <= _MOST_NARROWED:
            part = parts.closed(first)
        if part is None:
            step = parts.steps[first[-1]]
            return f"the error grows past rounding at the {step.op} node '{step.name}', and only with much before it"
        part = self._narrowed(part, is_off)
        if len(part) <= _MOST_JUDGED or whole.outcome == "not-run":
            self._try_hard(part)
        names = [f"'{name}'" for name in parts.names(part)]
        return f"the error grows at {listed(names, 6)}, which keep{'s' * (len(part) == 1)} within the bounds"

    def _settled(self, whole: ResultLine) -> ResultLine:
        # Where roundings flip, the spread is heavy-tailed, and is more often wrong than the backend is.
        is_unsteady = bool(whole.distance and whole.distance.spread > _UNSTEADY * whole.distance.size)
        if is_unsteady and not (whole := self._beside_rough_passes(whole)).suspected:
            return whole
        where = ""
        try:
            if not any(_may_explain(self.results[case], whole) for case in self._culprits):
                where = self._search(whole)
        except NoMoreReruns as reason:
            where = f"the search was cut short: {reason}"
        if whole.distance and not is_unsteady:
            whole = self._beside_rough_passes(whole)
        if whole.distance and self._along:
            along = tuple(sorted(self._along.items()))
            whole = whole.model_copy(update={"distance": whole.distance.model_copy(update={"along": along})})
        if not whole.suspected:
            return whole
        if self._culprits:
            return whole.model_copy(
                update={"outcome": whole.suspected, "suspected": None, "blamed": tuple(self._culprits)}
            )
        return whole.model_copy(update={"message": f"{whole.message}. {_NO_PART_FAILS}: {where}"})

    def _beside_rough_passes(self, whole: ResultLine) -> ResultLine:
        """The spread of typical backends is an estimate. A right backend may be rougher, or flip a rounding."""
        parts = self._parts
        assert whole.distance
        spreads = parts.trace.rough_spreads(self._source.library)
        if whole.distance.error > SUSPECT * max(spreads[whole.distance.output].spread, whole.distance.spread):
            return whole
        with suppress(NoMoreReruns):
            again = self._examine(parts.whole_case())
            verdict = whole_verdict(again, parts.trace, spreads)
            if verdict.digest == whole.digest or not verdict.suspected:
                return result_line(self._backend, replace(again, verdict=verdict))
        return whole


def _may_explain(part: ResultLine, whole: ResultLine) -> bool:
    """A node may be past its bound and still do less harm than rounding does. The search then goes on."""
    if whole.outcome == "not-run":
        return part.outcome != "wrong-value"
    return part.outcome.startswith("wrong") and not (part.distance and part.distance.ratio <= 1)


def _between(ratio: float) -> float:
    """A number of spreads that is well above what rounding gives, and well below this one."""
    return min(math.sqrt(SUSPECT * max(ratio, SUSPECT)), 100)


def _named(result: ResultLine, source: ModelCases) -> ResultLine:
    """The scheduler gives up on a case without building it."""
    if result.nodes is not None:
        return result
    number, places, _ = source.by_id[result.case].recipe
    return result.model_copy(update={"nodes": source.parts[number].names(places or ())})


def blamed(run: Run, source: ModelCases, options: RunOptions) -> Run:
    """The run with each fault traced to its part, and that part diagnosed like any other failure."""
    settings, ops = RerunSettings(options.timeout, options.diagnosis_time), dict(run.header.ops)
    results, findings = list[ResultLine](), list[FindingLine]()
    for info in run.header.backends:
        own = [_named(result, source) for result in run.results if result.backend == info.backend]
        backends = choose_backends([info.backend], options.python) if own and run.end else []
        settled: dict[str, ResultLine] = {}
        cases: dict[str, Case] = {}
        with closing(Reruns(next(iter(backends), None), (), source.library, settings)) as reruns:
            for number, parts in enumerate(source.parts):
                if of_inputs := [result for result in own if source.by_id[result.case].recipe.inputs == number]:
                    finder = _FaultFinder(source, parts, of_inputs, reruns)
                    finder.settle()
                    settled |= finder.results
                    cases |= finder.cases
        if cases:
            ops |= {case.op: ops[SEVERAL] for case in cases.values() if case.op not in ops}
            header = run.header.model_copy(update={"backends": [info], "ops": ops})
            failures = Run(header, [settled[case] for case in cases], run.end)
            explained = explain(failures, GivenCases(source.library, list(cases.values())), backends, settings)
            settled |= {result.case: result for result in explained.results}
            findings += explained.findings
        results += settled.values()
    end = run.end and run.end.model_copy(update={"results": len(results)})
    return Run(run.header.model_copy(update={"ops": ops}), results, end, findings)
