"""Runs a claim, and writes the bundle if nothing denies it."""

import re
import tempfile
import zipfile
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Final

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from opconform.backends.driver import Greeting
from opconform.backends.mapping import MappingFile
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
from opconform.engine.run import RunOptions, run_to_folder
from opconform.engine.runner import Judged
from opconform.graph.digest import joint_digest
from opconform.results.file import FILE_NAME, Run, write_run
from opconform.results.folder import HeldFolder
from opconform.results.listener import Listener
from opconform.results.model import BackendInfo, RunLine

_FORMAT: Final = 2
# Of an absolute path that starts a text or follows `=`. A device's name is kept.
_FOLDERS = re.compile(r"(?<![^=])~?/(?!dev/)(?:[^,/]+/)*(?=[^,/])")


@dataclass(frozen=True)
class _Record:
    """What comes back from beside the backend, for one case."""

    facts: CaseFacts
    observation: StoredObservation
    tensors: bytes


def _review(examination: Examination) -> Examination:
    return with_hypotheses(require_ground(examination))


class _OutputCollector:
    """Writes each case's tensors and tallies its result. A zip takes one file at a time, so the lines wait."""

    def __init__(self, tally: Tally, writer: ArchiveWriter, lines: IO[bytes]) -> None:
        self._tally, self._writer, self._lines = tally, writer, lines
        self.case_digests: list[str] = []
        self.mapping: MappingFile | None = None

    def keep(self, examination: Examination) -> _Record:
        return _Record(CaseFacts.of(examination), *store_observation(examination))

    def collect(self, judged: Judged[_Record], greeting: Greeting) -> None:
        self.mapping = greeting.mapping
        record = judged.kept
        self._tally.add(judged.result, record.facts if record else None)
        if record:
            self._writer.append(archive.outputs_name(judged.result.op), record.tensors)
            self._lines.write(record.observation.model_dump_json(exclude_defaults=True).encode() + b"\n")
            self.case_digests.append(record.observation.digest)

    def write_lines(self) -> None:
        self._lines.seek(0)
        for line in self._lines:
            self._writer.append(archive.OBSERVATIONS, line)


def _without_folders(text: str) -> str:
    return _FOLDERS.sub("", text)


def _to_sign(info: BackendInfo) -> BackendInfo:
    """An adapter and its options may be given by their paths, which are the signer's own business."""
    update: dict[str, object] = {"python": None, "export": None}
    update |= {field: _without_folders(getattr(info, field)) for field in ("backend", "name")}
    for field in ("options", "settings"):
        values = getattr(info, field).items()
        update[field] = {name: _without_folders(value) if isinstance(value, str) else value for name, value in values}
    return info.model_copy(update=update)


def _results_to_sign(run: Run, scratch: Path) -> bytes:
    """Without timings, which depend on how many cases ran at once, or the paths of the signer's machine."""
    (info,) = backends = [_to_sign(info) for info in run.header.backends]
    results = [result.model_copy(update={"seconds": 0.0, "backend": info.backend}) for result in run.results]
    write_run(replace(run, header=run.header.model_copy(update={"backends": backends}), results=results), scratch)
    return (scratch / FILE_NAME).read_bytes()


class Certification:
    """One attempt at a certificate."""

    def __init__(self, scope: Scope, key: Ed25519PrivateKey) -> None:
        self._scope, self._key = scope, key
        self._tally = Tally(scope)

    def run(
        self, bundle: Path, report: HeldFolder, options: RunOptions, listener: Listener
    ) -> Certificate | list[Obstacle]:
        """The report's folder gets the results either way. A denial leaves the bundle's path untouched."""
        with draft_folder(bundle) as scratch, tempfile.TemporaryFile() as lines:
            draft = scratch / "bundle.zip"
            with zipfile.ZipFile(draft, "w") as target, closing(ArchiveWriter(target)) as writer:
                collector = _OutputCollector(self._tally, writer, lines)
                run_to_folder(self._scope.inside, options, report.path, listener, _review, collector)
                run = report.read_run()
                (info,) = run.header.backends
                if not info.usable:
                    return [Obstacle(f"{info.backend} is not usable", info.reason, claim_can_help=False)]
                if obstacles := self._tally.obstacles():
                    return obstacles
                collector.write_lines()
                certificate = self._certificate(run.header, collector.case_digests)
                shown = {archive.PAGE: wording.page(certificate), archive.BADGE: wording.badge(certificate)}
                files = {archive.RESULTS: _results_to_sign(run, scratch), **shown, **self._sources(collector.mapping)}
                self._sign(writer, certificate, files)
            put_in_place(draft, bundle)
        for name, content in shown.items():
            (report.path / name).write_bytes(content)
        return certificate

    def _certificate(self, header: RunLine, case_digests: list[str]) -> Certificate:
        (info,), scope = header.backends, self._scope
        route: Route = "files" if info.export else "onnx" if info.reads_onnx else "mapping"
        info = _to_sign(info)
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
            cases=joint_digest(case_digests),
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
