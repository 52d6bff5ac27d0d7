"""Narrows what is wrong in a model to the smallest part that still fails on the real backend.

The spread only points at suspects. A part is accused when it breaks its intervals, and not before.
"""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace

from opconform.diagnosis.explain import explain
from opconform.diagnosis.model_cuts import Cuts, well_between
from opconform.diagnosis.model_parts import PartTrials, Places
from opconform.diagnosis.reruns import NoMoreReruns, Reruns, RerunSettings
from opconform.diagnosis.whole_model import SUSPECT, whole_verdict
from opconform.engine.examiner import result_line
from opconform.engine.run import RunOptions
from opconform.engine.startup import choose_backends
from opconform.graph.case import Case
from opconform.results.file import Run
from opconform.results.model import FindingLine, ResultLine
from opconform.sources.given import GivenCases
from opconform.sources.model.cases import ModelCases
from opconform.sources.model.parts import SEVERAL, Parts

_MOST_SUSPECTS = 3  # that turn out to keep within their bounds
_MOST_SEARCHES = 4
_UNSTEADY = 1e-3  # a spread, over its output's size
_AS_STORED = "nor is it off when it is rebuilt from its nodes, so the error needs the model just as it is stored"


class _FaultFinder(PartTrials):
    """`settle` changes `results`, and fills in `cases` for those that fail."""

    def __init__(self, source: ModelCases, parts: Parts, results: Iterable[ResultLine], reruns: Reruns) -> None:
        super().__init__(parts, results, reruns)
        self._source = source
        self._along: dict[int, float] = {}

    def settle(self) -> None:
        whole = self.results.get(self.parts.case_id(None))
        entries = [self._source.by_id[case] for case, result in self.results.items() if result is not whole]
        failing = [entry for entry in entries if self.results[entry.id].failed]
        for entry in sorted(failing, key=lambda entry: (entry.recipe.is_run, len(entry.recipe.places), entry.id)):
            if not (entry.recipe.is_run and self._gives_way(entry.id, entry.recipe.places)):
                self.culprits[entry.id], self.cases[entry.id] = entry.recipe.places, self._source.case(entry)
        with suppress(NoMoreReruns):
            self._sharpen_suspects([(entry.id, entry.recipe.places) for entry in entries])
        if whole and whole.suspected:
            self.results[whole.case] = self._settled(whole)

    def _gives_way(self, case: str, places: Places) -> bool:
        """A run that fails is replaced by its smallest parts that do. False if that cannot be established."""
        result = self.results.pop(case)
        with suppress(NoMoreReruns):
            if self.holds_a_culprit(places) or self.accuse(places):
                rest = self.without_culprits(places)
                if len(rest) > 1 and not self.parts.why_uncuttable(rest):  # one fault must not hide another
                    self.accuse(rest)
        if not self.holds_a_culprit(places):
            self.results[case] = result
        return self.holds_a_culprit(places)

    def _sharpen_suspects(self, judged: Sequence[tuple[str, Places]]) -> None:
        """For the parts that kept within their intervals, and yet are much further off than rounding explains."""
        ratios = {
            places: found.ratio
            for case, places in judged
            if case in self.results and (found := self.results[case].distance) and found.ratio > 2 * SUSPECT
            if len(places) > 1 or self.parts.is_sum(places[0])
        }
        in_vain = 0
        for places in sorted(ratios, key=lambda places: (-ratios[places], places)):
            if in_vain < _MOST_SUSPECTS and not self.holds_a_culprit(places):
                in_vain += not self.try_hard(self._furthest_off(places, well_between(ratios[places])))

    def _furthest_off(self, places: Places, spreads: float) -> Places:
        def is_off(part: Places) -> bool:
            found = self.measure(part).verdict.distance
            return bool(found and found.ratio > spreads)

        return self.narrowed(places, is_off)

    def _unexplained(self, whole: ResultLine, explaining: list[str]) -> str:
        """Searches until what is not accused is no longer off, and adds what it accuses. Says where else it is off."""
        for _ in range(_MOST_SEARCHES):
            known = set(self.culprits)
            least = 2 * SUSPECT if explaining or not whole.distance else well_between(whole.distance.ratio)
            ways = (False, True) if self.parts.has_free_sizes else (False,)
            searches = (Cuts(self, whole, self._along, free=free).search(least) for free in ways)
            where = next(filter(None, searches), "")
            if not (found := [case for case in self.culprits if case not in known]):
                return where
            explaining += found
        return ""

    def _needs_the_culprits(self, whole: ResultLine) -> bool:
        """For those that do little harm at their own outputs. The rest of the model may make much of it."""
        everything = self.parts.closed(
            place for place, step in enumerate(self.parts.steps) if step.node and not step.is_random
        )
        if not self.culprits or self.parts.why_uncuttable(everything):
            return bool(self.culprits)
        again = self.measure(everything)
        found = again.verdict.distance
        return again.observation.status == whole.suspected or bool(found and found.ratio > SUSPECT)

    def _settled(self, whole: ResultLine) -> ResultLine:
        # Where roundings flip, the spread is heavy-tailed, and is more often wrong than the backend is.
        is_unsteady = bool(whole.distance and whole.distance.spread > _UNSTEADY * whole.distance.size)
        if is_unsteady and not (whole := self._beside_rough_passes(whole)).suspected:
            return whole
        producers = self.parts.producers
        used = set(self.parts.ancestors(producers[name] for name in self.parts.trace.outputs if name in producers))
        explaining = [
            case
            for case, places in self.culprits.items()
            if _may_explain(self.results[case], whole) and (whole.outcome == "not-run" or used.intersection(places))
        ]
        try:
            where = self._unexplained(whole, explaining)
            if not (where or explaining) and self._needs_the_culprits(whole):
                explaining = list(self.culprits)
        except NoMoreReruns as reason:
            where = f"the search was cut short: {reason}"
        if whole.distance and not is_unsteady:
            whole = self._beside_rough_passes(whole)
        if whole.distance and self._along:
            along = tuple(sorted(self._along.items()))
            whole = whole.model_copy(update={"distance": whole.distance.model_copy(update={"along": along})})
        if not whole.suspected:
            return whole
        if explaining:
            return whole.model_copy(update={"outcome": whole.suspected, "suspected": None, "blamed": tuple(explaining)})
        lacking = "What fails in it does not explain that" if self.culprits else "No part of it fails"
        return whole.model_copy(update={"message": f"{whole.message}. {lacking}: {where or _AS_STORED}"})

    def _beside_rough_passes(self, whole: ResultLine) -> ResultLine:
        """The spread of typical backends is an estimate. A right backend may be rougher, or flip a rounding."""
        parts = self.parts
        assert whole.distance
        spreads = parts.rough_spreads
        if whole.distance.error > SUSPECT * max(spreads[whole.distance.output].spread, whole.distance.spread):
            return whole
        with suppress(NoMoreReruns):
            again = self.examine(parts.whole_case())
            verdict = whole_verdict(again, parts.trace, spreads)
            if verdict.digest == whole.digest or not verdict.suspected:
                return result_line(self.backend, replace(again, verdict=verdict))
        return whole


def _may_explain(part: ResultLine, whole: ResultLine) -> bool:
    """A node may be past its bound and still do less harm than rounding does."""
    if whole.outcome == "not-run":
        return part.outcome != "wrong-value"
    return part.outcome.startswith("wrong") and not (part.distance and part.distance.ratio <= 1)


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
