"""Takes cases through one backend and the oracle, and decides which refusals are allowed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, filterfalse, starmap

from opconform.adapter import Node
from opconform.backends.mapping import MappingFile, RecordFormat
from opconform.backends.matching import runs_version
from opconform.backends.observation import Observation
from opconform.backends.observer import Observer
from opconform.engine.packing import may_be_packed, same_answers
from opconform.engine.probes import other_nodes, probes
from opconform.graph.case import Case
from opconform.graph.describe import describe_program
from opconform.oracle.answers import Expectation, expect, may_refuse_alone
from opconform.results.causes import sole_cause
from opconform.results.first_rules import first_verdict, withheld_by_first_rules
from opconform.results.messages import BREAKS_A_CHAIN
from opconform.results.model import FirstVerdict, ResultLine, Sighting
from opconform.spec.library import Library
from opconform.value_class import value_class
from opconform.verdict.judge import judge
from opconform.verdict.model import Verdict
from opconform.verdict.periodic import periodic_pass
from opconform.verdict.traced import traced_verdict
from opconform.verdict.twins import LastPass

OUR_FAULT = "a fault in opconform or in the spec, not in the backend"
_MOST_AT_HAND = 32
_MOST_ELEMENTS_HELD = 2**14


@value_class
class Examination:
    """One case on one backend: what was asked, what came back, and the verdict."""

    case: Case
    observation: Observation
    verdict: Verdict
    library: Library
    mapping: MappingFile | None = None
    """The backend's. One that reads ONNX has none."""
    expectation: Expectation | None = None
    """Always there for a wrong output. Some passes and refusals are settled without it."""
    lacking: str | None = None
    """The other op of a chain whose refusal excuses the case."""
    hypotheses: tuple[str, ...] = ()
    """Those that reproduce a wrong output. Diagnosis fills these in."""
    sightings: tuple[Sighting, ...] = ()
    diagnosis_fault: str = ""
    first_verdict: FirstVerdict | None = None

    @property
    def records(self) -> RecordFormat | None:
        return self.mapping.records if self.mapping else None

    def spec_allows_refusal(self) -> bool:
        """Whether the case's arguments reach a corner in which a backend may refuse them."""
        if self.expectation:
            return self.expectation.may_refuse
        if _is_one_node(self.case):
            return may_refuse_alone(self.case, self.library)
        return expect(self.case, self.library).may_refuse


def _is_one_node(case: Case) -> bool:
    return len(case.program.nodes) == 1 and not case.program.gradient


def _verdict_by_short_cut(case: Case, observation: Observation, library: Library) -> Verdict | None:
    """Where it needs no whole expectation."""
    if case.opaque and observation.status == "ran":
        return Verdict(outcome="unjudged", message=case.opaque)
    if case.opaque and observation.status != "ran":
        return Verdict(outcome=observation.status, allowed=observation.allowed, message=observation.message)
    if observation.allowed and observation.status == "unsupported" and not observation.runs:
        return Verdict(outcome="unsupported", allowed=True, message=observation.message)
    if _is_one_node(case) and observation.status == "unsupported" and not observation.runs:
        return Verdict(outcome="unsupported", allowed=may_refuse_alone(case, library), message=observation.message)
    return traced_verdict(case, observation, library) or periodic_pass(case, observation, library)


def examine_observation(
    case: Case,
    observation: Observation,
    library: Library,
    mapping: MappingFile | None,
    *,
    short_cuts: bool = True,
    is_stored: bool = True,
) -> Examination:
    """Holds what came back against the oracle. Without `short_cuts`, even a pass has its expectation."""
    records = mapping.records if mapping else None
    try:
        if short_cuts and (verdict := _verdict_by_short_cut(case, observation, library)):
            return Examination(case, observation, verdict, library, mapping)
        expectation = expect(case, library)
        verdict = judge(case, expectation, observation, library, records)
    except Exception as error:
        message = f"{OUR_FAULT}: {type(error).__name__}: {error}"
        return Examination(case, observation, Verdict(outcome="not-run", message=message), library, mapping)
    # A sweep, which takes no short cuts, makes a fuller first verdict of its own.
    is_needed = short_cuts and is_stored and verdict.outcome.startswith("wrong")
    first = first_verdict(case, observation, library, records) if is_needed else None
    return Examination(case, observation, verdict, library, mapping, expectation, first_verdict=first)


def result_line(backend: str, examination: Examination) -> ResultLine:
    case, verdict = examination.case, examination.verdict
    is_declined = verdict.outcome == "unsupported"
    is_new = not is_declined and withheld_by_first_rules(case, examination.library, examination.mapping)
    return ResultLine(
        **vars(verdict),
        backend=backend,
        case=case.id,
        op=case.op,
        dtype=case.dtype,
        cause=sole_cause(examination.hypotheses),
        models=examination.hypotheses,
        sightings=examination.sightings,
        diagnosis_fault=examination.diagnosis_fault,
        retried=examination.observation.retried,
        first_verdict=FirstVerdict(outcome="unsupported") if is_new else examination.first_verdict,
        declined_by=("runtime" if examination.observation.attempted else "adapter") if is_declined else None,
        extension=None if case.opaque else case.program.extension,
        nodes=case.nodes,
        is_graph=verdict.failed and case.tested is None and case.nodes is None,
        seconds=round(examination.observation.seconds, 5),
        program="" if is_declined else describe_program(case.program),
        mapping=examination.observation.source,
    )


def _at_hand(observed: Iterable[tuple[Case, Observation]]) -> Iterator[list[tuple[Case, Observation]]]:
    """In groups that have all come. Taking a group through one step at a time keeps that step's code in the cache."""
    group = []
    for case, observation in observed:
        group.append((case, observation))
        if not observation.next_is_ready or len(group) == _MOST_AT_HAND or case.size > _MOST_ELEMENTS_HELD:
            yield group
            group = []
    yield group


class Examiner:
    def __init__(self, observer: Observer, library: Library, *, is_stored: bool = True) -> None:
        """`is_stored` is as in `Workload`."""
        self._is_stored = is_stored
        self.observer = observer
        self.library = library
        self._last_pass = LastPass(library)

    def examine(self, cases: Sequence[Case]) -> Iterator[Examination]:
        """One examination for each case. Those that need a second look, or a build of their own, come last."""
        if self.observer.greeting.pack_size == 1:
            yield from self._together(cases, packed=False)
            return
        sharing = list(filter(may_be_packed, cases))
        yield from self._together(sharing, packed=len(sharing) > 1)
        for case in filterfalse(may_be_packed, cases):
            yield from self._together([case], packed=False)

    def _together(self, cases: Sequence[Case], *, packed: bool) -> Iterator[Examination]:
        doubtful = []
        observed = zip(cases, self.observer.observe(cases, self.library), strict=True)
        for examination in chain.from_iterable(list(starmap(self._examined, group)) for group in _at_hand(observed)):
            if (packed and self._may_be_the_packs_fault(examination)) or self._other_ops(examination):
                doubtful.append(examination)
            else:
                yield examination
        for doubted in doubtful:
            alone = self._again_alone(doubted) if packed and self._may_be_the_packs_fault(doubted) else doubted
            yield self._excused(alone) if self._other_ops(alone) else alone

    def _again_alone(self, in_pack: Examination) -> Examination:
        (observation,) = self.observer.observe([in_pack.case], self.library)
        if same_answers(observation, in_pack.observation):
            return replace(in_pack, observation=observation)
        alone = self._examined(in_pack.case, observation)
        if alone.verdict.failed or alone.verdict.outcome == in_pack.verdict.outcome:
            return alone
        trace = f"it was {in_pack.verdict.outcome} in a pack"
        return replace(alone, observation=replace(observation, retried=trace))

    def _examined(self, case: Case, observation: Observation) -> Examination:
        mapping = self.observer.greeting.mapping
        if verdict := self._last_pass.verdict_for(case, observation):
            return Examination(case, observation, verdict, self.library, mapping)
        examination = examine_observation(case, observation, self.library, mapping, is_stored=self._is_stored)
        self._last_pass.remember(case, observation, examination.verdict)
        return examination

    @staticmethod
    def _may_be_the_packs_fault(examination: Examination) -> bool:
        """An error counts even where the spec allows it, since it may be a neighbour's and hide a wrong answer."""
        observation = examination.observation
        if observation.built_alone or observation.status in ("crash", "timeout"):  # the driver has isolated those
            return False
        is_refused_in_a_run = (
            observation.status == "unsupported" and observation.attempted and not observation.while_compiling
        )
        return examination.verdict.failed or observation.status == "error" or is_refused_in_a_run

    @staticmethod
    def _other_ops(examination: Examination) -> list[Node]:
        """Those of a chain that the backend did not take."""
        case, verdict = examination.case, examination.verdict
        if verdict.allowed or verdict.outcome not in ("unsupported", "error"):
            return []
        return other_nodes(case)

    def _excused(self, examination: Examination) -> Examination:
        """Lacking one of a chain's other ops is an allowed refusal, so each is tried alone.
        An error in one is no fault of the op under test, and no excuse either."""
        assert examination.expectation
        mapping = examination.mapping
        for probe in probes(examination.case, examination.expectation):
            if mapping and not runs_version(mapping, probe.node, self.library):
                # Or it would be declined for its version, which says nothing of the op.
                newest = replace(probe.node, version=self.library[probe.op].versions[-1])
                probe = replace(probe, program=replace(probe.program, nodes=(newest,)))
            (observation,) = self.observer.observe([probe], self.library)
            if observation.status == "error":
                message = f"{probe.op} {BREAKS_A_CHAIN}: {observation.message}"
                examination = replace(examination, verdict=Verdict(outcome="unsupported", message=message))
            if observation.status == "unsupported":
                message = f"it lacks {probe.op}, which this chain needs: {observation.message}"
                verdict = Verdict(outcome="unsupported", allowed=True, message=message)
                return replace(examination, verdict=verdict, lacking=probe.op)
        return examination
