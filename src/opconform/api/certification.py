"""Issues and verifies certificates, and exports cases for a device that cannot run Python."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from opconform.api.report import Report
from opconform.api.running import Diagnosis, conclude, working_in
from opconform.backends.exported.manifest import DEVICE
from opconform.certificate.archive import PAGE
from opconform.certificate.claim import read_claim
from opconform.certificate.destination import check_replaceable
from opconform.certificate.invalid import InvalidBundle
from opconform.certificate.issue import Certification
from opconform.certificate.keys import key_id, public_path, read_private_key, read_public_key, write_key_pair
from opconform.certificate.replay import Replay, replay
from opconform.certificate.scope import scope_of
from opconform.certificate.statement import Certificate
from opconform.certificate.tally import Obstacle
from opconform.certificate.verify import CannotJudge, NewestVerdicts, Verified, verify_bundle
from opconform.engine.run import RunOptions
from opconform.engine.startup import choose_backends
from opconform.errors import InputError
from opconform.exchange.export import export_suite
from opconform.exchange.returned import open_export
from opconform.floating_point import standard_floating_point
from opconform.limits import DEFAULT_DIAGNOSIS_SECONDS, DEFAULT_TIMEOUT
from opconform.results.listener import SILENT, Listener
from opconform.results.status import FAILED, INCOMPLETE, OK
from opconform.sources.catalogue.selection import Suite

__all__ = [
    "Certificate",
    "Decision",
    "ExportCounts",
    "NewestVerdicts",
    "Replay",
    "Verification",
    "certify",
    "export_cases",
    "make_key",
    "verify",
]


def make_key(path: Path) -> tuple[Path, str]:
    """Writes a private key and its public half, never over a file. Returns the latter's path, and the key's id."""
    return public_path(path), key_id(write_key_pair(path))


@dataclass(frozen=True)
class Decision:
    """What came of `certify`: a certificate, or the obstacles to one."""

    report: Report
    page: Path
    """Where a copy of the certificate's printable page is, if there is one."""
    certificate: Certificate | None = None
    obstacles: Sequence[Obstacle] = ()

    @property
    def status(self) -> int:
        return OK if self.certificate else INCOMPLETE if self.report.why_incomplete else FAILED


def certify(
    key: Path,
    out: Path,
    *,
    backends: Sequence[str] = (),
    export: Path | None = None,
    profile: str | None = None,
    claim: Path | None = None,
    seed: int | None = None,
    report: Path | None = None,
    jobs: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    python: str | None = None,
    diagnosis_time: float = DEFAULT_DIAGNOSIS_SECONDS,
    listener: Listener = SILENT,
) -> Decision:
    """Runs a whole claim on one backend, or takes its outputs from an export, and writes the bundle if they conform.

    The reports go to the folder `report` either way.
    """
    if len(backends) + (export is not None) != 1:
        raise InputError("a certificate is for one backend: give either one -b BACKEND, or --from DIR")
    check_replaceable(out)
    with working_in(report or out.parent / f"{out.stem}-report", certifying=True) as folder:
        assert folder
        private_key, claim_file = read_private_key(key), read_claim(claim)
        options = RunOptions(tuple(backends), jobs, timeout, python, diagnosis_time=diagnosis_time)
        if export:
            returned = open_export(export)
            profile, seed = returned.profile_and_seed(profile, seed)
            options = replace(options, backends=[returned.backend], export=str(export))
        if profile is None:
            raise InputError("name the profile that is claimed, as in --profile onnx-core")
        scope = scope_of(profile, seed or 0, claim_file)
        ending = Certification(scope, private_key).run(out, folder, options, listener)
        decision = Decision(conclude(Diagnosis(scope.inside, options), folder, None, listener), folder.path / PAGE)
    return replace(decision, obstacles=ending) if isinstance(ending, list) else replace(decision, certificate=ending)


@dataclass(frozen=True)
class Verification:
    """What came of `verify`."""

    status: int
    verified: Verified | None = None
    cause: str = ""
    """Why there is no `verified`: the bundle's fault with status 1, and opconform's with status 3."""
    replayed: Replay | None = None


@standard_floating_point()
def verify(
    bundle: Path,
    key: Path,
    *,
    seed: int | None = None,
    replay_on: str | None = None,
    sample: int = 200,
    jobs: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    python: str | None = None,
) -> Verification:
    """Checks a bundle against a public key, and judges its outputs again. `replay_on` also runs a sample of it."""
    public_key = read_public_key(key)
    backends = [] if replay_on is None else choose_backends([replay_on], python)
    try:
        verified = verify_bundle(bundle, public_key, seed, jobs)
    except InvalidBundle as cause:
        return Verification(FAILED, cause=str(cause))
    except CannotJudge as cause:
        return Verification(INCOMPLETE, cause=str(cause))
    if not backends:
        return Verification(OK, verified)
    replayed = replay(verified, backends[0], sample, jobs, timeout)
    incomplete = replayed.not_run or not replayed.backend.usable
    return Verification(INCOMPLETE if incomplete else FAILED if replayed.contradictions else OK, verified, "", replayed)


@dataclass(frozen=True)
class ExportCounts:
    cases: int
    probes: int
    outside_onnx: int
    """Cases that were left out."""
    device_file: Path
    """The one in which the vendor describes the device."""


@standard_floating_point()
def export_cases(suite: Suite, out: Path, claim: Path | None = None, extensions: Sequence[str] = ()) -> ExportCounts:
    """Writes the suite's cases that are inside the claim to a new or empty folder."""
    manifest = export_suite(read_claim(claim).cases_of(suite), out, [name.strip().lower() for name in extensions])
    written = sum(exported is not None for exported in manifest.cases.values())
    return ExportCounts(written, len(manifest.probes), len(manifest.cases) - written, out / DEVICE)
