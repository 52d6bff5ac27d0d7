"""Checks a bundle. Nothing in it is believed that can be worked out again."""

import json
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from typing import IO

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from pydantic import ConfigDict

from opconform.backends.observation import Observation
from opconform.certificate import archive, wording
from opconform.certificate.archive import Archive, open_archive
from opconform.certificate.claim import ClaimFile
from opconform.certificate.envelope import unseal
from opconform.certificate.evidence import Evidence, to_observation
from opconform.certificate.invalid import Invalid, parsed
from opconform.certificate.issue import Scope, scope_of
from opconform.certificate.keys import key_id
from opconform.certificate.published import read_record, spec_digest
from opconform.certificate.refusals import Ground, MappingFacts, ground_for_refusal
from opconform.certificate.statement import PREDICATE_TYPE, STATEMENT_TYPE, Certificate, Outline, Statement
from opconform.certificate.tally import Standing, Tally
from opconform.errors import InputError
from opconform.graph.case import Case
from opconform.graph.digest import case_digest, joint_digest
from opconform.oracle.answers import expect
from opconform.spec.library import Library
from opconform.spec.profiles import load_profile
from opconform.text import shorten
from opconform.verdict.judge import judge
from opconform.verdict.model import Outcome, Stored, Verdict
from opconform.yamlfile import read_yaml

_LINE_BYTES = 2**24


@dataclass(frozen=True)
class Judged:
    standing: Standing
    outcome: Outcome
    digest: str | None


@dataclass(frozen=True)
class Verified:
    certificate: Certificate
    scope: Scope
    cases: dict[str, Judged]


class _Line(Stored):
    """What matters here of any line of the results."""

    model_config = ConfigDict(strict=True)

    type: str
    backend: str = ""
    case: str = ""
    outcome: str = ""
    allowed: bool = False


def _signed_statement(bundle: Archive, key: Ed25519PublicKey) -> Statement:
    bundle.sha256(archive.ENVELOPE)  # reports damage
    payload = unseal(bundle.read(archive.ENVELOPE), key)
    outline = parsed(Outline, payload, "the statement")
    if (outline.statement_type, outline.predicate_type) != (STATEMENT_TYPE, PREDICATE_TYPE):
        kind = shorten(outline.predicate_type, 100)
        raise Invalid(f"the statement is of the type {kind}, which this release does not know. A later one may.")
    statement = parsed(Statement, payload, "the statement")
    if statement.predicate.key != key_id(key):
        raise Invalid("the certificate names another key than the one that signed it")
    return statement


def _check_files(bundle: Archive, statement: Statement) -> None:
    signed = {subject.name: subject for subject in statement.subject}
    if len(signed) < len(statement.subject):
        raise Invalid("the statement lists a file twice")
    for name in sorted(signed.keys() - bundle.sizes.keys()):
        raise Invalid(f"{shorten(name, 100)} was signed, and is missing from the bundle")
    for name in sorted(bundle.sizes.keys() - signed.keys() - {archive.ENVELOPE}):
        raise Invalid(f"{name} was added to the bundle: the signature does not cover it")
    for name, subject in signed.items():
        if bundle.sizes[name] != subject.annotations["size"] or bundle.sha256(name) != subject.digest["sha256"]:
            raise Invalid(f"{name} was changed after it was signed: its digest does not match")


def _published_scope(certificate: Certificate) -> Scope:
    try:
        if read_record(load_profile(certificate.profile).label).profile != certificate.profile:
            raise InputError("it must be written as NAME@VERSION")
    except InputError as error:
        named = shorten(certificate.profile, 80)
        raise Invalid(f"'{named}' is no profile that this release knows, though a later one may: {error}") from None
    return scope_of(certificate.profile, certificate.seed, ClaimFile(certificate.claim))


def _check_contents(bundle: Archive, certificate: Certificate, scope: Scope) -> None:
    record = scope.record
    wanted = {archive.ENVELOPE, archive.RESULTS, archive.OBSERVATIONS, archive.PAGE, archive.BADGE, *record.specs}
    wanted |= {archive.outputs_name(plan.spec.op) for plan in scope.inside.plans}
    wanted |= {archive.MAPPING} if certificate.implementation.route == "mapping" else set()
    for name in sorted(wanted - bundle.sizes.keys()):
        raise Invalid(f"{name} is missing from the bundle")
    for name in sorted(bundle.sizes.keys() - wanted):
        raise Invalid(f"{name} has no place in a bundle for this claim")
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "spec.yaml"
        for name, published in record.specs.items():
            copy.write_bytes(bundle.read(name))
            try:
                digest = spec_digest(read_yaml(copy))
            except InputError as error:
                raise Invalid(f"{name} is not the published spec of {record.profile}: {error.cause}") from None
            if digest != published:
                raise Invalid(f"{name} is not the published spec of {record.profile}")
    if certificate.specs != record.specs:
        raise Invalid(f"the statement's digests of specs are not the published ones of {record.profile}")


def _lines(file: IO[bytes], name: str) -> Iterator[bytes]:
    while line := file.readline(_LINE_BYTES):
        if len(line) == _LINE_BYTES:
            raise Invalid(f"{name} has a line past the limit of {_LINE_BYTES // 2**20} MiB")
        yield line


def _observed(bundle: Archive, scope: Scope) -> Iterator[tuple[Case, Evidence, Observation]]:
    """Each case of the claim as this release generates it, with what the bundle says came of it."""
    suite = scope.inside
    with bundle.open(archive.OBSERVATIONS) as file:
        lines = _lines(file, archive.OBSERVATIONS)
        for op, plans in groupby(suite.plans, lambda plan: plan.spec.op):
            with bundle.open(archive.outputs_name(op)) as tensors:
                for case in map(suite.build, plans):
                    line = next(lines, None)
                    evidence = parsed(Evidence, line, archive.OBSERVATIONS) if line else None
                    if evidence is None or evidence.case != case.id:
                        raise Invalid(f"the case {case.id} is inside the claim, and is missing or out of its place")
                    if evidence.digest != case_digest(case):
                        raise Invalid(f"the case {case.id} was run with another program, or other inputs or seed")
                    yield case, evidence, to_observation(evidence, case, tensors.read)
                if tensors.read(1):
                    raise Invalid(f"{archive.outputs_name(op)} holds more than the outputs of its cases")
        if next(lines, None):
            raise Invalid(f"{archive.OBSERVATIONS} has cases that are outside the claim")


def _judged_again(
    case: Case, evidence: Evidence, observation: Observation, library: Library, mapping: MappingFacts | None
) -> tuple[Verdict, Ground | None]:
    expectation = cache(partial(expect, case, library))
    records = mapping.records if mapping else None
    if observation.runs or observation.status != "unsupported":
        if case.watch and not records:
            raise Invalid(f"{case.id} judges what was printed, and no mapping says how to read that")
        if any(run.changed.keys() - inputs.keys() for run, inputs in zip(observation.runs, case.runs, strict=False)):
            raise Invalid(f"the outputs of {case.id} name an input that it does not have")
        verdict = judge(case, expectation(), replace(observation, allowed=False), library, records)
        if verdict.outcome not in ("unsupported", "error"):
            return verdict, None
    else:
        verdict = Verdict(outcome="unsupported", message=observation.message)
    ground = ground_for_refusal(case, observation, expectation, library, mapping, evidence.lacking)
    return verdict.model_copy(update={"outcome": "unsupported"} if ground else {}), ground


def _check_results(bundle: Archive, certificate: Certificate, cases: dict[str, Judged]) -> None:
    """A later release may name a waived failure otherwise, so only what a certificate rests on is compared."""
    unseen = dict(cases)
    with bundle.open(archive.RESULTS) as file:
        for line in (parsed(_Line, text, archive.RESULTS) for text in _lines(file, archive.RESULTS)):
            if line.type != "result":
                continue
            judged = unseen.pop(line.case, None)
            if judged is None or line.backend != certificate.implementation.name:
                raise Invalid(f"{archive.RESULTS} has a result that is not this claim's: {shorten(line.case, 200)}")
            refused = judged.standing in ("refused", "declared")
            if (line.outcome == "pass") != (judged.outcome == "pass") or (refused and not line.allowed):
                recorded = shorten(json.dumps(line.outcome), 40)
                raise Invalid(
                    f"{archive.RESULTS} records {recorded} for {line.case}, whose outputs give {judged.outcome}"
                )
    for case_id in unseen:
        raise Invalid(f"the case {case_id} is missing from {archive.RESULTS}")


def _check_words(bundle: Archive, certificate: Certificate, tally: Tally) -> None:
    if certificate.summary != tally.summary():
        raise Invalid("the statement's counts are not those that its raw outputs give")
    route = certificate.implementation.route
    due = wording.verdict_sentence(certificate.profile, certificate.claim, certificate.summary, route)
    if certificate.verdict != due:
        raise Invalid(f"the statement's verdict is not the one that its raw outputs give, which is: {due}")
    for name, write in ((archive.PAGE, wording.page), (archive.BADGE, wording.badge)):
        if bundle.read(name) != write(certificate):
            raise Invalid(f"{name} does not say what the statement says")


def verify_bundle(path: Path, key: Ed25519PublicKey) -> Verified:
    """Raises `Invalid`, with the first cause found."""
    with open_archive(path) as bundle:
        statement = _signed_statement(bundle, key)
        _check_files(bundle, statement)
        certificate = statement.predicate
        scope = _published_scope(certificate)
        _check_contents(bundle, certificate, scope)
        mapped = certificate.implementation.route == "mapping"
        mapping = parsed(MappingFacts, bundle.read(archive.MAPPING), archive.MAPPING) if mapped else None

        tally, cases, digests = Tally(scope.whole, scope.claim), {}, []
        for case, evidence, observation in _observed(bundle, scope):
            verdict, ground = _judged_again(case, evidence, observation, scope.inside.library, mapping)
            cases[case.id] = Judged(tally.add(case, verdict, ground), verdict.outcome, verdict.digest)
            digests.append(evidence.digest)
        for obstacle in tally.obstacles():
            raise Invalid(
                f"judged again, its raw outputs earn no certificate. {obstacle.text}. {obstacle.detail}".strip()
            )
        if certificate.cases != joint_digest(digests):
            raise Invalid("the statement's digest of cases is not that of the claim's cases")
        _check_results(bundle, certificate, cases)
        _check_words(bundle, certificate, tally)
    return Verified(certificate, scope, cases)
