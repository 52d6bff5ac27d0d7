"""Runs a claim, and writes the bundle if nothing denies it."""

import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final, Protocol

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from opconform.backends.mapping import MappingFile
from opconform.backends.registry import Backend
from opconform.certificate import archive, wording
from opconform.certificate.archive import ArchiveWriter
from opconform.certificate.destination import draft_folder, put_in_place
from opconform.certificate.envelope import seal
from opconform.certificate.grounds import require_ground
from opconform.certificate.keys import key_id
from opconform.certificate.observations import StoredObservation, store_observation
from opconform.certificate.published import judging_documents, spec_digests, spec_documents
from opconform.certificate.scope import Scope
from opconform.certificate.statement import (
    PREDICATE_TYPES,
    Certificate,
    Implementation,
    Route,
    Statement,
    Subject,
)
from opconform.certificate.tally import CaseFacts, Obstacle, Tally
from opconform.diagnosis.fitting import with_hypotheses
from opconform.engine.examiner import Examination
from opconform.engine.local import local_scheduler
from opconform.engine.runner import AnyBackend, Judged, Workload
from opconform.engine.startup import run_header
from opconform.graph.digest import joint_digest
from opconform.results.file import FILE_NAME, ResultsWriter, read_run, write_run
from opconform.results.folder import clear_reports
from opconform.results.model import ResultLine, RunLine

_FORMAT: Final = 2


class Progress(Protocol):
    def start(self, header: RunLine) -> None: ...

    def advance(self, result: ResultLine) -> None: ...


@dataclass(frozen=True)
class _Record:
    """What comes back from beside the backend, for one case."""

    facts: CaseFacts
    observation: StoredObservation
    tensors: bytes


def _review(examination: Examination) -> Examination:
    return with_hypotheses(require_ground(examination))


def _record(examination: Examination) -> _Record:
    return _Record(CaseFacts.of(examination), *store_observation(examination))


def _results_without_timings(report: Path, scratch: Path) -> bytes:
    """How long a case took depends on how many ran at once, and a bundle must not."""
    run = read_run(report)
    write_run(replace(run, results=[result.model_copy(update={"seconds": 0.0}) for result in run.results]), scratch)
    return (scratch / FILE_NAME).read_bytes()


class Certification:
    """One attempt at a certificate."""

    def __init__(self, scope: Scope, backend: AnyBackend, key: Ed25519PrivateKey) -> None:
        self._scope, self._backend, self._key = scope, backend, key
        self._tally = Tally(scope)
        self._case_digests: list[str] = []

    def run(
        self, bundle: Path, report: Path, jobs: int | None, timeout: float, progress: Progress
    ) -> Certificate | list[Obstacle]:
        """The report's folder gets the results either way. A denial leaves the bundle's path untouched."""
        with draft_folder(bundle) as scratch:
            draft = scratch / "bundle.zip"
            with zipfile.ZipFile(draft, "w") as target, closing(ArchiveWriter(target)) as writer:
                header, mapping = self._run_claim(writer, report, jobs, timeout, progress)
                (info,) = header.backends
                if not info.usable:
                    return [Obstacle(f"{info.backend} is not usable", info.reason, claim_can_help=False)]
                if obstacles := self._tally.obstacles():
                    return obstacles
                certificate = self._certificate(header)
                shown = {archive.PAGE: wording.page(certificate), archive.BADGE: wording.badge(certificate)}
                files = {archive.RESULTS: _results_without_timings(report, scratch), **shown, **self._sources(mapping)}
                self._sign(writer, certificate, files)
            put_in_place(draft, bundle)
        for name, content in shown.items():
            (report / name).write_bytes(content)
        return certificate

    def _run_claim(
        self, writer: ArchiveWriter, report: Path, jobs: int | None, timeout: float, progress: Progress
    ) -> tuple[RunLine, MappingFile | None]:
        suite = self._scope.inside
        with local_scheduler(Workload(suite, timeout, _review, _record), [self._backend], jobs) as scheduler:
            (info,) = scheduler.start()
            header = run_header(suite, [info])
            clear_reports(report)
            with ResultsWriter(report, header) as results:
                progress.start(header)
                for judged in self._stored(scheduler.results({info.backend: suite.entries()}, in_order=True), writer):
                    self._tally.add(judged.result, judged.kept.facts if judged.kept else None)
                    results.write(judged.result)
                    progress.advance(judged.result)
                results.finish()
            return header, scheduler.greeting(info.backend).mapping if info.usable else None

    def _stored(self, stream: Iterable[Judged[_Record]], writer: ArchiveWriter) -> Iterator[Judged[_Record]]:
        """Passes the stream on, and writes its raw outputs. A zip takes one file at a time, so the lines wait."""
        with tempfile.TemporaryFile() as lines:
            for judged in stream:
                if record := judged.kept:
                    writer.append(archive.outputs_name(judged.result.op), record.tensors)
                    lines.write(record.observation.model_dump_json(exclude_defaults=True).encode() + b"\n")
                    self._case_digests.append(record.observation.digest)
                yield judged
            lines.seek(0)
            for line in lines:
                writer.append(archive.OBSERVATIONS, line)

    def _certificate(self, header: RunLine) -> Certificate:
        (info,), scope = header.backends, self._scope
        route: Route = "files" if not isinstance(self._backend, Backend) else "onnx" if info.reads_onnx else "mapping"
        summary = self._tally.summary(_FORMAT)
        certificate = Certificate(
            format=_FORMAT,
            rules=scope.inside.library.rules,
            verdict=wording.verdict_sentence(scope.record.profile, scope.claim, summary, route),
            suite_version=header.suite_version,
            issued=header.started,
            key=key_id(self._key.public_key()),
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
            environment=header.environment,
            specs=scope.record.specs,
            judging_specs=spec_digests(judging_documents(scope.inside)),
            cases=joint_digest(self._case_digests),
            summary=summary,
        )
        # The page is made from what `verify` will read.
        return Certificate.model_validate_json(certificate.model_dump_json())

    def _sources(self, mapping: MappingFile | None) -> dict[str, bytes]:
        """The specs that made the cases, those that judged them, and the backend's mapping."""
        documents = spec_documents(self._scope.whole) | judging_documents(self._scope.inside)
        files = {name: document.path.read_bytes() for name, document in documents.items()}
        if mapping:
            files[archive.MAPPING] = mapping.model_dump_json(indent=1, exclude_defaults=True).encode()
        return files

    def _sign(self, writer: ArchiveWriter, certificate: Certificate, files: dict[str, bytes]) -> None:
        """Adds the last files, and then the statement that lists them all."""
        for name, content in files.items():
            writer.append(name, content)
        subjects = [
            Subject(name=name, digest={"sha256": digest}, annotations={"size": size})
            for name, (digest, size) in writer.written().items()
        ]
        statement = Statement(predicateType=PREDICATE_TYPES[_FORMAT], subject=subjects, predicate=certificate)
        writer.append(archive.ENVELOPE, seal(statement.model_dump_json(by_alias=True).encode(), self._key))
