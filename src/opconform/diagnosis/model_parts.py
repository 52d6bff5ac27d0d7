"""Runs parts of a model on one backend: to measure how far off they are, and to hold them to their intervals."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from opconform.diagnosis.reruns import Reruns
from opconform.diagnosis.whole_model import part_distance, with_causes
from opconform.engine.examiner import Examination, result_line
from opconform.graph.case import Case
from opconform.results.model import ResultLine
from opconform.sources.model.parts import Parts, Thinning

Places = tuple[int, ...]

_THINNINGS = (Thinning(False, 16), Thinning(False, 256), Thinning(True, 32), Thinning(True, 512))


class PartTrials:
    """One backend, on one set of inputs. Each part that fails enters `results`, `culprits` and `cases`."""

    def __init__(self, parts: Parts, results: Iterable[ResultLine], reruns: Reruns) -> None:
        self.parts, self._reruns = parts, reruns
        self.results = {result.case: result for result in results}
        self.backend = next(iter(self.results.values())).backend
        self.culprits: dict[str, Places] = {}
        self.cases: dict[str, Case] = {}

    def examine(self, case: Case) -> Examination:
        self._reruns.begin_step()
        return self._reruns.examine(case)

    def measure(self, places: Places, *, free: bool = False) -> Examination:
        """With no intervals, so a part of any size will do."""
        examination = self.examine(replace(self.parts.case(places, free=free), opaque="it is only measured"))
        found = part_distance(examination, self.parts.trace)
        return replace(examination, verdict=examination.verdict.model_copy(update={"distance": found}))

    def without_culprits(self, places: Iterable[int]) -> Places:
        guilty = {place for culprit in self.culprits.values() for place in culprit}
        return tuple(place for place in places if place not in guilty)

    def holds_a_culprit(self, places: Places) -> bool:
        return any(set(culprit) <= set(places) for culprit in self.culprits.values())

    def narrowed(self, places: Places, still_fails: Callable[[Places], bool]) -> Places:
        """From which no one node can be left out."""
        while True:
            before = places
            for place in reversed(before):
                rest = tuple(other for other in places if other not in self.parts.closed([place]))
                if rest and rest != places and not self.parts.why_uncuttable(rest) and still_fails(rest):
                    places = rest
            if places == before:
                return places

    def accuse(self, places: Places, thinning: Thinning | None = None, *, free: bool = False) -> bool:
        """If the part breaks its intervals, the smallest part of it that does becomes a result."""
        seen: dict[Places, Examination | None] = {}

        def failure(part: Places) -> Examination | None:
            known = None if thinning or free else self.results.get(self.parts.case_id(part))
            if known and not known.failed:
                return None
            case = self.parts.case(part, thinning, free=free) if thinning else self.parts.traced_case(part, free=free)
            examination = self.examine(case)
            # Thinned operands are there to tighten a bound, and must not bring in faults of their own.
            return examination if (examination.verdict.mismatch if thinning else examination.verdict.failed) else None

        def fails(part: Places) -> bool:
            if part not in seen:
                seen[part] = failure(part)
            return seen[part] is not None

        if not fails(places):
            return False
        places = self.narrowed(places, fails)
        examination = seen[places]
        assert examination
        ops = "+".join(node.op for node in examination.case.program.nodes)
        examination = with_causes(replace(examination, case=replace(examination.case, op=ops)))
        result, found = result_line(self.backend, examination), part_distance(examination, self.parts.trace)
        self.results[result.case] = result.model_copy(update={"distance": None if thinning else found})
        self.culprits[result.case], self.cases[result.case] = places, examination.case
        return True

    def try_hard(self, places: Places, *, free: bool = False) -> bool:
        """The bound of a long sum is for the worst case, so a small fault may show only on a shorter one."""
        thinnings = _THINNINGS if any(map(self.parts.is_sum, places)) else ()
        return any(self.accuse(places, thinning, free=free) for thinning in (None, *thinnings))
