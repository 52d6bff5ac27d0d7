"""Runs a claim, and writes the bundle if nothing denies it."""

import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from opconform.backends.driver import Driver
from opconform.certificate import archive, wording
from opconform.certificate.archive import ArchiveWriter
from opconform.certificate.claim import Claim, ClaimFile
from opconform.certificate.envelope import seal
from opconform.certificate.evidence import to_evidence
from opconform.certificate.keys import key_id
from opconform.certificate.published import Published, published_suite, spec_documents
from opconform.certificate.refusals import Ground, ground_for_refusal
from opconform.certificate.statement import Certificate, Implementation, Statement, Subject, Summary
from opconform.certificate.tally import Obstacle, Tally
from opconform.engine.examiner import Examination, result_line
from opconform.engine.startup import run_header
from opconform.errors import InputError
from opconform.exchange.examine import examine_in_order
from opconform.exchange.returned import ReturnedFolder
from opconform.files import prepare_folder
from opconform.graph.digest import joint_digest
from opconform.oracle.answers import expect
from opconform.results.file import FILE_NAME, ResultsWriter
from opconform.results.folder import clear_reports
from opconform.results.model import BackendInfo, ResultLine, RunLine
from opconform.sources.catalogue.selection import Suite
from opconform.spec.library import Library


@dataclass(frozen=True)
class Scope:
    """A claim on a published profile. The cases are in the order of their ids, as a bundle has them."""

    record: Published
    claim: Claim
    whole: Suite
    inside: Suite


def scope_of(profile: str, seed: int, claim_file: ClaimFile) -> Scope:
    whole, record = published_suite(profile, seed)
    inside = claim_file.cases_of(replace(whole, plans=sorted(whole.plans, key=lambda plan: plan.id.split("/"))))
    claim_file.check_waivers(inside)
    return Scope(record, claim_file.claim, whole, inside)


def prepare_outputs(bundle: Path, report: Path) -> None:
    if bundle.exists() and not (bundle.is_file() and (zipfile.is_zipfile(bundle) or not bundle.stat().st_size)):
        raise InputError("it exists and is not a zip, so it will not be replaced", bundle)
    prepare_folder(bundle.parent)
    prepare_folder(report)


def _lacking(examination: Examination) -> str | None:
    ops = (node.op for node in examination.case.program.nodes)
    return next((op for op in ops if examination.verdict.message.startswith(f"it lacks {op},")), None)


def ruled(examination: Examination, library: Library, driver: Driver) -> tuple[Examination, Ground | None]:
    """With a refusal allowed only on a ground that `verify` will accept."""
    case, verdict = examination.case, examination.verdict
    if not verdict.allowed:
        return examination, None
    expectation, mapping = partial(expect, case, library), driver.greeting.mapping
    ground = ground_for_refusal(case, examination.observation, expectation, library, mapping, _lacking(examination))
    return replace(examination, verdict=verdict.model_copy(update={"allowed": ground is not None})), ground


@contextmanager
def _draft(bundle: Path) -> Iterator[Path]:
    """Beside the bundle, so that it can take its place in one step."""
    with tempfile.TemporaryDirectory(dir=bundle.parent, prefix=f".{bundle.name}.") as folder:
        yield Path(folder) / "draft.zip"


class Certification:
    def __init__(self, scope: Scope, driver: Driver, info: BackendInfo, key: Ed25519PrivateKey) -> None:
        self.scope, self.driver, self.info, self.key = scope, driver, info, key
        self.header: RunLine = run_header(scope.inside, [info])
        self._tally = Tally(scope.whole, scope.claim)
        self._digests: list[str] = []

    def run(self, bundle: Path, report: Path, on_result: Callable[[ResultLine], None]) -> Certificate | list[Obstacle]:
        """The report's folder gets the results either way. A denial leaves the bundle's path untouched."""
        clear_reports(report)
        with _draft(bundle) as draft:
            with zipfile.ZipFile(draft, "w") as target, closing(ArchiveWriter(target)) as writer:
                self._examine(writer, report, on_result)
                if obstacles := self._tally.obstacles():
                    return obstacles
                certificate = self._certificate(self._tally.summary())
                shown = {archive.PAGE: wording.page(certificate), archive.BADGE: wording.badge(certificate)}
                self._finish(writer, certificate, {archive.RESULTS: (report / FILE_NAME).read_bytes(), **shown})
            draft.replace(bundle)
        for name, content in shown.items():
            (report / name).write_bytes(content)
        return certificate

    def _examine(self, writer: ArchiveWriter, report: Path, on_result: Callable[[ResultLine], None]) -> None:
        suite = self.scope.inside
        with ResultsWriter(report, self.header) as results, tempfile.TemporaryFile() as lines:
            for examined in examine_in_order(suite, self.driver):
                examination, ground = ruled(examined, suite.library, self.driver)
                case = examination.case
                self._tally.add(case, examination.verdict, ground)
                evidence, tensors = to_evidence(case, examination.observation, _lacking(examination))
                writer.append(archive.outputs_name(case.op), b"".join(tensors))
                lines.write(evidence.model_dump_json(exclude_defaults=True).encode() + b"\n")
                self._digests.append(evidence.digest)
                results.write(result := result_line(self.info.backend, examination))
                on_result(result)
            results.finish()
            lines.seek(0)
            for line in lines:
                writer.append(archive.OBSERVATIONS, line)

    def _certificate(self, summary: Summary) -> Certificate:
        info, scope = self.info, self.scope
        route: Literal["onnx", "mapping", "files"] = "onnx" if info.reads_onnx else "mapping"
        route = "files" if isinstance(self.driver, ReturnedFolder) else route
        certificate = Certificate(
            verdict=wording.verdict_sentence(scope.record.profile, scope.claim, summary, route),
            suite_version=self.header.suite_version,
            issued=self.header.started,
            key=key_id(self.key.public_key()),
            profile=scope.record.profile,
            claim=scope.claim,
            seed=scope.inside.selection.seed,
            implementation=Implementation(
                name=info.backend,
                runtime=info.runtime,
                version=info.version,
                device=info.device,
                details=info.details,
                options=info.settings,
                route=route,
            ),
            environment=self.header.environment,
            specs=scope.record.specs,
            cases=joint_digest(self._digests),
            summary=summary,
        )
        # The page is made from what `verify` will read.
        return Certificate.model_validate_json(certificate.model_dump_json())

    def _finish(self, writer: ArchiveWriter, certificate: Certificate, files: dict[str, bytes]) -> None:
        files = files | {name: each.path.read_bytes() for name, each in spec_documents(self.scope.whole).items()}
        if mapping := self.driver.greeting.mapping:
            files[archive.MAPPING] = mapping.model_dump_json(indent=1, exclude_defaults=True).encode()
        for name, content in files.items():
            writer.append(name, content)
        subjects = [
            Subject(name=name, digest={"sha256": digest}, annotations={"size": size})
            for name, (digest, size) in writer.written().items()
        ]
        statement = Statement(subject=subjects, predicate=certificate)
        writer.append(archive.ENVELOPE, seal(statement.model_dump_json(by_alias=True).encode(), self.key))
