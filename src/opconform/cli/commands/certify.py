"""`opconform keygen` and `opconform certify`."""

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

_OBSTACLES_SHOWN = 20


def keygen(out: Annotated[Path, Option("--out", metavar="KEY", help="The private key's file.")]) -> None:
    """Make a signing key, KEY, and its public half, KEY.pub. Neither is ever overwritten."""
    from opconform.certificate.keys import key_id, public_path, write_key_pair

    key = write_key_pair(out)
    print(printable(f"Private key: {out} (keep it secret)\nPublic key:  {public_path(out)} (give it to verifiers)"))
    print(f"Key id:      {key_id(key)}")


def _deny(obstacles: "list[Obstacle]", bundle: Path) -> None:
    lines = ["", "Certificate denied. To fix:"]
    for obstacle in obstacles[:_OBSTACLES_SHOWN]:
        lines += [f"  - {obstacle.text}", *([f"      {obstacle.detail}"] if obstacle.detail else [])]
    if len(obstacles) > _OBSTACLES_SHOWN:
        lines.append(f"  - and {len(obstacles) - _OBSTACLES_SHOWN} more, which the report shows")
    if any(obstacle.claim_can_help for obstacle in obstacles):
        lines.append("A claim file (--claim) can narrow dtypes and opsets, and waive cases that ran or were refused.")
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
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    python: options.Python = None,
) -> None:
    """Run a whole claim and, if it conforms, write a signed bundle that anyone can verify."""
    from opconform.certificate.archive import PAGE
    from opconform.certificate.claim import read_claim
    from opconform.certificate.destination import check_replaceable
    from opconform.certificate.issue import Certification
    from opconform.certificate.keys import read_private_key
    from opconform.certificate.scope import scope_of
    from opconform.cli.progress import RunProgress
    from opconform.diagnosis.placement import diagnosed
    from opconform.engine.run import RunOptions
    from opconform.engine.startup import choose_backends
    from opconform.exchange.returned import open_export
    from opconform.reports.publish import publish
    from opconform.results.file import write_run
    from opconform.results.folder import hold_folder
    from opconform.results.status import FAILED, INCOMPLETE, why_incomplete

    if len(backend or ()) + (folder is not None) != 1:
        raise InputError("a certificate is for one backend: give either one -b BACKEND, or --from DIR")
    private_key, claim_file = read_private_key(key), read_claim(claim)
    returned = open_export(folder) if folder else None
    if returned:
        profile, seed = returned.profile_and_seed(profile, seed)
    if profile is None:
        raise InputError("name the profile that is claimed, as in --profile onnx-core")
    scope = scope_of(profile, seed or 0, claim_file)
    chosen = returned.backend if returned else choose_backends(backend or (), python)[0]
    report = report or out.parent / f"{out.stem}-report"
    check_replaceable(out)
    with hold_folder(report, certifying=True) as held:
        with RunProgress() as progress:
            ending = Certification(scope, chosen, private_key).run(out, report, jobs, timeout, progress)
        rerun = None if returned else RunOptions(backend or (), timeout=timeout, python=python)
        run = diagnosed(held.read_run(), scope.inside, rerun)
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
