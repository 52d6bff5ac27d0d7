"""Chooses a few cases of an op that catch all the mutants that any of its cases catch: a greedy, weighted set cover."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from opconform import dtypes
from opconform.lint.mutants import Examined, Mutant, is_alone, mutants_of
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.plan import Plan
from opconform.sources.catalogue.selection import plans_of
from opconform.spec.library import Library
from opconform.spec.spec import Spec

SEEDS = (0, 1, 2)
"""A case should catch a mutant with each of these, so that it does not do so by luck."""

_COMMON_OPSETS = range(11, 23)
_USUAL_OPSET = 18
_BY_SUPPORT = (
    ("float32",),
    ("int64", "int32", "bool"),
    ("uint8", "int8", "float16", "string"),
    ("float64",),
    dtypes.USUAL,
    dtypes.ALL,
)
"""Those that most runtimes have come first."""
_ELEMENTS_PER_CASE = 4_000
"""About as many take as long to make and judge as a case does to compile."""
_SHORT = 16
"""No more elements than this may never reach a kernel's vector loop."""


def _is_usual(plan: Plan) -> bool:
    return plan.version == plan.spec.version_at(_USUAL_OPSET)


def _rarity(plan: Plan) -> tuple[int, int, int]:
    """The lower it is, the more runtimes can run the case."""
    opset = plan.spec.opset(plan.version)
    is_old = opset < _COMMON_OPSETS[0] and not _is_usual(plan)
    of_version = 1 if is_old else max(opset - _COMMON_OPSETS[-1], 0)
    ranks = [next(rank for rank, group in enumerate(_BY_SUPPORT) if dtype in group) for dtype in plan.types.values()]
    return of_version + max(ranks), of_version, ranks[0]


def _cost(plan: Plan) -> int:
    return 1 + plan.elements // _ELEMENTS_PER_CASE


def _is_tame(plan: Plan) -> bool:
    """It is short, or a reduction's with no special value."""
    return (plan.elements <= _SHORT and plan.layout.fill != "survey") or plan.layout.slices == "ordinary"


def _traits(plan: Plan) -> set[tuple[str, str]]:
    """Its setting or family, and its layout or options. Of equal cases, the one with most new traits is taken."""
    _, _, _, group, _, last = plan.id.split("/")
    return {(plan.dtype, part) for part in (group, *last.split("_"))}


class Catches:
    """Which case catches which mutant. Each answer is worked out when it is first needed."""

    def __init__(self, plans: Sequence[Plan], library: Library) -> None:
        self._plans, self._library = plans, library
        self._examined = lru_cache(maxsize=64)(self._examine)
        self._may_be_refused = cache(self._allows_a_refusal)
        self._caught = cache(self._try)

    def _examine(self, place: int, seed: int) -> Examined:
        return Examined(build_case(self._plans[place], self._library, seed), self._library)

    def _allows_a_refusal(self, place: int) -> bool:
        return self._examined(place, SEEDS[0]).expectation.may_refuse

    def _try(self, place: int, mutant: Mutant, seed: int) -> bool:
        return mutant.is_caught(self._examined(place, seed))

    def at_all(self, place: int, mutant: Mutant) -> bool:
        return self._caught(place, mutant, SEEDS[0])

    def surely(self, place: int, mutant: Mutant) -> bool:
        return all(self._caught(place, mutant, seed) for seed in SEEDS) and not self._may_be_refused(place)

    def survivors(self, mutants: Iterable[Mutant], seed: int = 0) -> list[Mutant]:
        """Those that none of the cases catches."""
        return [
            mutant
            for mutant in mutants
            if not any(mutant.reaches(plan) and self._caught(i, mutant, seed) for i, plan in enumerate(self._plans))
        ]


class _Cover:
    def __init__(self, plans: Sequence[Plan], library: Library) -> None:
        self.plans, self.catches = plans, Catches(plans, library)
        self.alive = mutants_of(plans)
        self.chosen: list[int] = []

    def add_from(self, places: Iterable[int], *, surely: bool) -> None:
        """Adds those that catch the most for their cost, until none catches a mutant that is still alive."""
        catches = self.catches.surely if surely else self.catches.at_all
        reached = {place: [each for each in self.alive if each.reaches(self.plans[place])] for place in places}
        alive, taken = set(self.alive), []
        traits = {trait for place in self.chosen for trait in _traits(self.plans[place])}

        def rank(place: int) -> tuple[float, bool, bool, int, int]:
            plan, gain = self.plans[place], len(alive.intersection(reached[place]))
            return -gain / _cost(plan), _is_tame(plan), not _is_usual(plan), -len(_traits(plan) - traits), place

        # A rank only gets worse. So a case is built only when it would be the best if it caught all that it reaches.
        waiting = sorted(rank(place) for place in reached if reached[place])
        while waiting:
            place = (hoped := heapq.heappop(waiting))[-1]
            if rank(place) == hoped:
                reached[place] = [each for each in reached[place] if each not in alive or catches(place, each)]
            if (actual := rank(place)) == hoped:
                taken.append(place)
                alive.difference_update(reached[place])
                traits |= _traits(self.plans[place])
            elif actual[0]:
                heapq.heappush(waiting, actual)
        for place in list(taken):
            others = [other for other in taken if other != place]
            own = (each for each in reached[place] if catches(place, each))
            if all(any(each in reached[other] and catches(other, each) for other in others) for each in own):
                taken.remove(place)
        self.chosen += taken
        self.alive = [each for each in self.alive if each in alive]


def choose_cases(spec: Spec, library: Library) -> list[Plan]:
    """In the order of the op's cases. Each mutant is caught by a case that as many runtimes as possible can run."""
    plans = list(filter(is_alone, plans_of(spec, library)))
    if not plans:
        return []
    by_rarity = defaultdict(list)
    for place, plan in enumerate(plans):
        by_rarity[_rarity(plan)].append(place)
    cover = _Cover(plans, library)
    for rarity in sorted(by_rarity):
        cover.add_from(by_rarity[rarity], surely=True)
    # What is left shows only by luck, or where a backend may refuse.
    cover.add_from(list(cover.chosen), surely=False)
    for rarity in sorted(by_rarity):
        cover.add_from(by_rarity[rarity], surely=False)
    return [plans[place] for place in sorted(set(cover.chosen))]
