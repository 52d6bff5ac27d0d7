"""Runs a sample of a verified certificate's cases again, on the certifier's own device."""

import random
from dataclasses import dataclass, field, replace

from opconform.backends.driver import Driver
from opconform.certificate.issue import ruled
from opconform.certificate.verify import Verified
from opconform.exchange.examine import examine_in_order


@dataclass
class Replay:
    cases: int = 0
    passed: int = 0
    identical: int = 0
    """Passes whose outputs are the signed ones bit for bit, apart from the payloads of NaNs."""
    contradictions: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)


def replay(verified: Verified, driver: Driver, size: int) -> Replay:
    """Refusals are drawn too: one that hides a wrong answer shows only when the case is run."""
    suite, signed = verified.scope.inside, verified.cases
    passes = [plan for plan in suite.plans if signed[plan.id].standing == "passed"]
    refusals = [plan for plan in suite.plans if signed[plan.id].standing in ("refused", "declared")]
    draw = random.SystemRandom()  # the vendor must not be able to foresee the sample
    sample = draw.sample(refusals, min(len(refusals), max(size // 4, size - len(passes))))
    sample += draw.sample(passes, min(len(passes), size - len(sample)))

    found = Replay(cases=len(sample))
    for examined in examine_in_order(replace(suite, plans=sample), driver):
        examination, ground = ruled(examined, suite.library, driver)
        case_id, verdict = examination.case.id, examination.verdict
        if verdict.outcome == "pass":
            found.passed += 1
            found.identical += verdict.digest == signed[case_id].digest
        elif verdict.outcome == "not-run":
            found.not_run.append(f"{case_id}: {verdict.message}")
        elif signed[case_id].standing == "passed":
            found.contradictions.append(f"{case_id} is certified as a pass, and here is {verdict.outcome}")
        elif ground is None:
            found.contradictions.append(f"{case_id} is certified as an allowed refusal, and here is {verdict.outcome}")
    return found
