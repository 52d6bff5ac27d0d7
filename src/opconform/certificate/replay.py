"""Runs a sample of a verified certificate's cases again, on the certifier's own device."""

import random
from dataclasses import dataclass, field, replace

from opconform.backends.registry import Backend
from opconform.certificate.grounds import require_ground
from opconform.certificate.verify import Verified
from opconform.engine.local import local_scheduler
from opconform.engine.runner import Workload
from opconform.results.model import BackendInfo, ResultLine
from opconform.sources.catalogue.plan import Plan
from opconform.sources.graph_plan import GraphPlan


@dataclass
class Replay:
    backend: BackendInfo
    """If it is not usable, nothing ran."""
    cases: int = 0
    passed: int = 0
    identical: int = 0
    """Passes whose outputs are the signed ones bit for bit, apart from the payloads of NaNs."""
    contradictions: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)


def _sample(verified: Verified, size: int) -> list[Plan | GraphPlan]:
    """Refusals are drawn too: one that hides a wrong answer shows only when the case is run."""
    plans, signed = verified.scope.inside.plans, verified.cases
    passes = [plan for plan in plans if signed[plan.id].standing == "passed"]
    refusals = [plan for plan in plans if signed[plan.id].standing in ("refused", "declared")]
    draw = random.SystemRandom()  # the vendor must not be able to foresee the sample
    sample = draw.sample(refusals, min(len(refusals), max(size // 4, size - len(passes))))
    return sample + draw.sample(passes, min(len(passes), size - len(sample)))


def _compare(found: Replay, result: ResultLine, verified: Verified) -> None:
    signed = verified.cases[result.case]
    found.cases += 1
    if result.outcome == "pass":
        found.passed += 1
        found.identical += result.digest is not None and result.digest == signed.output_digest
    elif result.outcome == "not-run":
        found.not_run.append(f"{result.case}: {result.message}")
    elif signed.standing == "passed":
        found.contradictions.append(f"{result.case} is certified as a pass, and here is {result.outcome}")
    elif not result.allowed and result.outcome != "unjudged":
        found.contradictions.append(f"{result.case} is certified as an allowed refusal, and here is {result.outcome}")


def replay(verified: Verified, backend: Backend, size: int, jobs: int | None, timeout: float) -> Replay:
    """The sample is judged by the certificate's own rules."""
    suite = replace(verified.scope.inside, plans=_sample(verified, size))
    with local_scheduler(Workload[None](suite, timeout, require_ground), [backend], jobs) as scheduler:
        (info,) = scheduler.start()
        found = Replay(info)
        for judged in scheduler.results({info.backend: suite.entries()}):
            _compare(found, judged.result, verified)
    return found
