"""`opconform keygen` and `opconform certify`."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from opconform.cli import options
from opconform.errors import InputError
from opconform.limits import DEFAULT_TIMEOUT
from opconform.text import printable

if TYPE_CHECKING:
    from opconform.certificate.tally import Obstacle
    from opconform.exchange.returned import ReturnedFolder

_OBSTACLES_SHOWN = 20


def keygen(out: Annotated[Path, Option("--out", metavar="KEY", help="The private key's file.")]) -> None:
    """Make a signing key, KEY, and its public half, KEY.pub. Neither is ever overwritten."""
    from opconform.certificate.keys import key_id, public_path, write_key_pair

    key = write_key_pair(out)
    print(printable(f"Private key: {out} (keep it secret)\nPublic key:  {public_path(out)} (give it to verifiers)"))
    print(f"Key id:      {key_id(key)}")


def _as_exported(returned: "ReturnedFolder", profile: str | None, seed: int | None) -> tuple[str, int]:
    """The profile and the seed, which default to the export's."""
    exported = returned.manifest.selection
    if seed is not None and seed != exported.seed:
        raise InputError(f"it was exported with seed {exported.seed}, not {seed}", returned.folder)
    if exported.profile and (profile is None or profile.strip().lower() == exported.profile.partition("@")[0]):
        profile = exported.profile
    if profile is None:
        raise InputError("it was not exported from a profile, so name one with --profile", returned.folder)
    return profile, exported.seed


def _deny(obstacles: "list[Obstacle]", bundle: Path) -> None:
    lines = ["", "Certificate denied. To fix:"]
    for obstacle in obstacles[:_OBSTACLES_SHOWN]:
        lines += [f"  - {obstacle.text}", *([f"      {obstacle.detail}"] if obstacle.detail else [])]
    if len(obstacles) > _OBSTACLES_SHOWN:
        lines.append(f"  - and {len(obstacles) - _OBSTACLES_SHOWN} more, which the report shows")
    lines.append(
        "A claim file (--claim) can narrow the dtypes and opsets, and can waive cases that ran or were refused."
    )
    if bundle.exists():
        lines.append(f"{bundle} is from an earlier run, and was left as it was.")
    print(printable("\n".join(lines)))


def certify(
    key: Annotated[Path, Option("--key", metavar="KEY", help="The private key that signs.")],
    out: Annotated[Path, Option("--out", metavar="FILE.zip", help="The bundle to write.")],
    backend: Annotated[list[str] | None, Option("--backend", "-b", metavar="BACKEND", help="As for run.")] = None,
    folder: Annotated[
        Path | None, Option("--from", metavar="DIR", help="Instead of -b: an export, with a device's outputs.")
    ] = None,
    profile: Annotated[str | None, Option("--profile", metavar="NAME", help="The profile that is claimed.")] = None,
    claim: Annotated[
        Path | None, Option("--claim", metavar="FILE", help="Narrows the profile, and lists waivers.")
    ] = None,
    seed: Annotated[int | None, Option("--seed", metavar="N", help="As the certifier chose it: 0 by default.")] = None,
    report: Annotated[
        Path | None, Option("--report", metavar="DIR", help="The folder for reports: FILE-report by default.")
    ] = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    python: options.Python = None,
) -> None:
    """Run a whole claim and, if it conforms, write a signed bundle that anyone can verify."""
    from opconform.certificate.archive import PAGE
    from opconform.certificate.claim import read_claim
    from opconform.certificate.issue import Certification, prepare_outputs, scope_of
    from opconform.certificate.keys import read_private_key
    from opconform.cli.progress import RunProgress
    from opconform.diagnosis.placement import diagnosed
    from opconform.engine.run import RunOptions
    from opconform.engine.startup import choose_backends, start_backends
    from opconform.exchange.examine import dies_everywhere
    from opconform.exchange.returned import ReturnedFolder
    from opconform.reports.publish import publish
    from opconform.results.file import read_run, write_run
    from opconform.results.status import FAILED, INCOMPLETE, why_incomplete

    if len(backend or ()) + (folder is not None) != 1:
        raise InputError("a certificate is for one backend: give either one -b BACKEND, or --from DIR")
    private_key, claim_file = read_private_key(key), read_claim(claim)
    returned = ReturnedFolder(folder) if folder else None
    if returned:
        profile, seed = _as_exported(returned, profile, seed)
    if profile is None:
        raise InputError("name the profile that is claimed, as in --profile onnx-core")
    scope = scope_of(profile, seed or 0, claim_file)
    chosen = [] if returned else choose_backends(backend or (), python)
    report = report or out.parent / f"{out.stem}-report"
    prepare_outputs(out, report)

    with ExitStack() as stack:
        if returned:
            certification = Certification(scope, returned, returned.info, private_key)
        else:
            (started,) = stack.enter_context(start_backends(chosen, requested=True, timeout=timeout))
            hopeless = dies_everywhere(scope.inside, started.driver) if started.driver else started.info.reason
            if hopeless or not started.driver:
                print(printable(f"Certificate denied: {started.info.backend} is not usable: {hopeless}"))
                raise typer.Exit(INCOMPLETE)
            certification = Certification(scope, started.driver, started.info, private_key)
        progress = stack.enter_context(RunProgress())
        progress.start(certification.header)
        ending = certification.run(out, report, progress.advance)
    rerun = None if returned else RunOptions(backend or (), timeout=timeout, python=python)
    run = diagnosed(read_run(report), scope.inside, rerun)
    write_run(run, report)
    publish(run, report)
    if isinstance(ending, list):
        _deny(ending, out)
        raise typer.Exit(INCOMPLETE if why_incomplete(run) else FAILED)
    print(printable(f"\nCertified: {ending.verdict}"))
    for waiver, needed in zip(ending.claim.waivers, ending.summary.waived, strict=True):
        if not needed:
            print(printable(f"No case needed the waiver for {', '.join(waiver.cases)}, so it can be removed."))
    print(printable(f"Bundle: {out} ({out.stat().st_size / 1e6:.1f} MB)\nTo print: {report / PAGE}"))


COMMANDS = {"keygen": keygen, "certify": certify}
