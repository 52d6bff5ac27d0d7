"""Checks a stranger's bundle. Nothing in it is believed that can be worked out again."""

import json
import tempfile
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from pydantic import ConfigDict

from opconform.certificate import archive, wording
from opconform.certificate.archive import Archive, open_archive
from opconform.certificate.contents import check_contents, published_scope, signed_certificate
from opconform.certificate.grounds import require_ground
from opconform.certificate.invalid import InvalidBundle, parsed
from opconform.certificate.scope import Scope
from opconform.certificate.signed_outputs import SignedOutputs
from opconform.certificate.statement import Certificate
from opconform.certificate.tally import CaseFacts, Standing, Tally
from opconform.engine.local import local_scheduler
from opconform.engine.runner import Judged, Workload
from opconform.graph.digest import joint_digest
from opconform.rules import NEWEST_RULES
from opconform.sources.catalogue.selection import Suite
from opconform.text import shorten
from opconform.verdict.model import Outcome, Stored


class CannotJudge(Exception):
    """opconform failed on a case. That says nothing of the bundle, so the exit status is 3."""


@dataclass(frozen=True)
class CertifiedCase:
    """What a case's signed outputs amount to, by the certificate's rules."""

    standing: Standing
    outcome: Outcome
    output_digest: str | None


@dataclass(frozen=True)
class NewestVerdicts:
    """What the newest rules make of the passes of a certificate that earlier rules judged. Each lists case ids."""

    rejected: list[str] = field(default_factory=list)
    unjudged: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)
    """Those on which opconform itself failed."""


@dataclass(frozen=True)
class Verified:
    certificate: Certificate
    scope: Scope
    cases: dict[str, CertifiedCase]
    newest: NewestVerdicts | None
    """None if the certificate's own rules are the newest."""


class _ResultsLine(Stored):
    """What matters here of any line of the results."""

    model_config = ConfigDict(strict=True)

    type: str
    backend: str = ""
    case: str = ""
    outcome: str = ""
    allowed: bool = False


def _judge_again(suite: Suite, outputs: SignedOutputs, jobs: int | None) -> Generator[Judged[CaseFacts], None, None]:
    with local_scheduler(Workload(suite, review=require_ground, keep=CaseFacts.of), [outputs], jobs) as scheduler:
        scheduler.start()
        yield from scheduler.results({outputs.label: suite.entries()}, in_order=True)


def _earned(scope: Scope, outputs: SignedOutputs, jobs: int | None) -> tuple[Tally, dict[str, CertifiedCase]]:
    """Raises unless the outputs earn a certificate."""
    tally, cases = Tally(scope), {}
    with closing(_judge_again(scope.inside, outputs, jobs)) as stream:
        for judged in stream:
            result = judged.result
            if result.outcome == "not-run" and outputs.stored(result.case).status != "not-run":
                raise CannotJudge(f"{result.case}: {result.message}")
            cases[result.case] = CertifiedCase(tally.add(result, judged.kept), result.outcome, result.digest)
    for obstacle in tally.obstacles():
        cause = f"judged again, its raw outputs earn no certificate. {obstacle.text}. {obstacle.detail}"
        raise InvalidBundle(cause.strip())
    return tally, cases


def _check_results(bundle: Archive, certificate: Certificate, cases: dict[str, CertifiedCase]) -> None:
    """A later release may name a waived failure otherwise, so only what a certificate rests on is compared."""
    unseen = dict(cases)
    for line in (parsed(_ResultsLine, text, archive.RESULTS) for text in bundle.lines(archive.RESULTS)):
        if line.type != "result":
            continue
        case = unseen.pop(line.case, None)
        if case is None or line.backend != certificate.implementation.name:
            raise InvalidBundle(f"{archive.RESULTS} has a result that is not this claim's: {shorten(line.case, 200)}")
        differs = line.outcome != case.outcome and {line.outcome, case.outcome} & {"pass", "unjudged"}
        if differs or (case.standing in ("refused", "declared") and not line.allowed):
            recorded = f"{archive.RESULTS} records {shorten(json.dumps(line.outcome), 40)} for {line.case}"
            raise InvalidBundle(f"{recorded}, whose outputs give {case.outcome}")
    for case_id in unseen:
        raise InvalidBundle(f"the case {case_id} is missing from {archive.RESULTS}")


def _check_words(bundle: Archive, certificate: Certificate, tally: Tally) -> None:
    if certificate.summary != tally.summary(certificate.format):
        raise InvalidBundle("the statement's counts are not those that its raw outputs give")
    route = certificate.implementation.route
    due = wording.verdict_sentence(certificate.profile, certificate.claim, certificate.summary, route)
    if certificate.verdict != due:
        raise InvalidBundle(f"the statement's verdict is not the one that its raw outputs give, which is: {due}")
    for name, write in ((archive.PAGE, wording.page), (archive.BADGE, wording.badge)):
        if bundle.read(name) != write(certificate):
            raise InvalidBundle(f"{name} does not say what the statement says")


def _by_newest_rules(
    suite: Suite, cases: dict[str, CertifiedCase], outputs: SignedOutputs, jobs: int | None
) -> NewestVerdicts:
    passes = [plan for plan in suite.plans if cases[plan.id].standing == "passed"]
    verdicts = NewestVerdicts()
    for judged in _judge_again(replace(suite, library=suite.library.under(NEWEST_RULES), plans=passes), outputs, jobs):
        if (outcome := judged.result.outcome) != "pass":
            kinds = {"unjudged": verdicts.unjudged, "not-run": verdicts.not_run}
            kinds.get(outcome, verdicts.rejected).append(judged.result.case)
    return verdicts


def verify_bundle(path: Path, key: Ed25519PublicKey, seed: int | None = None, jobs: int | None = None) -> Verified:
    """Judges a bundle again by its own rules, and raises `InvalidBundle` with the first cause found.

    With `seed`, a certificate of any other is not valid.
    """
    with open_archive(path) as bundle, tempfile.TemporaryFile() as scratch:
        certificate = signed_certificate(bundle, key)
        if seed is not None and seed != certificate.seed:
            raise InvalidBundle(f"it was run with seed {certificate.seed}, not {seed}")
        scope = published_scope(certificate)
        check_contents(bundle, certificate, scope)
        outputs = SignedOutputs(bundle, certificate.implementation, scope.inside, scratch)
        tally, cases = _earned(scope, outputs, jobs)
        if certificate.cases != joint_digest(outputs.case_digests):
            raise InvalidBundle("the statement's digest of cases is not that of the claim's cases")
        _check_results(bundle, certificate, cases)
        _check_words(bundle, certificate, tally)
        newest = None if certificate.rules == NEWEST_RULES else _by_newest_rules(scope.inside, cases, outputs, jobs)
    return Verified(certificate, scope, cases, newest)
