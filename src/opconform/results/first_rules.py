"""What rules 1 say of a case, for the baselines and runs that were stored under them."""

from functools import lru_cache

from opconform.backends.mapping import MappingFile, RecordFormat
from opconform.backends.observation import Observation
from opconform.errors import InputError
from opconform.graph.case import Case
from opconform.oracle.answers import Expectation, expect
from opconform.results.model import FirstVerdict
from opconform.rules import FIRST_RULES
from opconform.sources.catalogue.selection import plans_of
from opconform.sources.sweep.parts import PART, WHOLE
from opconform.spec.library import Library
from opconform.verdict.judge import judge
from opconform.verdict.model import Verdict


@lru_cache(maxsize=256)
def _first_ids(op: str, library: Library) -> frozenset[str]:
    first = library.under(FIRST_RULES)
    try:
        return frozenset(plan.id for plan in plans_of(first[op], first))
    except InputError:  # a user's spec that needs a later one
        return frozenset()


def is_first_case(case_id: str, op: str, library: Library) -> bool:
    """Whether rules 1 have this case: the kept specs or the user's make its id, or it sweeps one of their ops."""
    first = library.under(FIRST_RULES)
    if op not in first:
        return False
    if case_id.endswith(f"/{WHOLE}") or PART.fullmatch(case_id):
        return case_id.split("/")[1] in map(str, first[op].versions)
    return case_id in _first_ids(op, library)


def withheld_by_first_rules(case: Case, library: Library, mapping: MappingFile | None) -> bool:
    """They gave a backend with a mapping only the newest version of an op."""
    node = case.tested_node
    if mapping is None or mapping.exports_onnx or node is None or case.nodes or library.rules == FIRST_RULES:
        return False
    return node.version != library[node.op].versions[-1] and is_first_case(case.id, case.op, library)


def judge_by_first_rules(
    case: Case, observation: Observation, library: Library, records: RecordFormat | None = None
) -> tuple[Verdict, Expectation] | None:
    """None where `library` is itself of rules 1, or they do not have the case."""
    if library.rules == FIRST_RULES or not is_first_case(case.id, case.op, library):
        return None
    first = library.under(FIRST_RULES)
    try:
        expectation = expect(case, first)
        return judge(case, expectation, observation, first, records), expectation
    except Exception:  # a user's spec may say more than rules 1 can judge. The newer verdict stands.
        return None


def first_verdict(
    case: Case, observation: Observation, library: Library, records: RecordFormat | None = None
) -> FirstVerdict | None:
    """For `ResultLine.first_verdict`. It takes as long as judging did, so it is kept for outputs that need it."""
    if not observation.runs:
        return None
    if not (judged := judge_by_first_rules(case, observation, library, records)):
        return None
    first, _ = judged
    wrong_elements = first.mismatch.digest if first.mismatch else ""
    return FirstVerdict(outcome=first.outcome, message=first.message, wrong_elements=wrong_elements)
