"""`opconform keygen` and `opconform certify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from opconform.cli import options, running
from opconform.limits import DEFAULT_DIAGNOSIS_SECONDS, DEFAULT_TIMEOUT
from opconform.text import counted, printable

if TYPE_CHECKING:
    from opconform.api.certification import Decision

_OBSTACLES_SHOWN = 20


def keygen(out: Annotated[Path, Option("--out", metavar="KEY", help="The private key's file.")]) -> None:
    """Make a signing key, KEY, and its public half, KEY.pub. Neither is ever overwritten."""
    from opconform.api.certification import make_key

    public, key_id = make_key(out)
    print(printable(f"Private key: {out} (keep it secret)\nPublic key:  {public} (give it to verifiers)"))
    print(f"Key id:      {key_id}")


def _denial(decision: "Decision", bundle: Path) -> list[str]:
    obstacles, lines = decision.obstacles, ["Certificate denied. To fix:"]
    for obstacle in obstacles[:_OBSTACLES_SHOWN]:
        lines += [f"  - {obstacle.text}", *([f"      {obstacle.detail}"] if obstacle.detail else [])]
    if len(obstacles) > _OBSTACLES_SHOWN:
        lines.append(f"  - and {len(obstacles) - _OBSTACLES_SHOWN} more, which the report shows")
    if any(obstacle.claim_can_help for obstacle in obstacles):
        lines.append("A claim file (--claim) can narrow dtypes and opsets, and waive cases that ran or were refused.")
    if bundle.exists():
        lines.append(f"{bundle} is from an earlier run, and was left as it was.")
    return lines


def _grant(decision: "Decision", bundle: Path) -> list[str]:
    assert decision.certificate
    claim, summary = decision.certificate.claim, decision.certificate.summary
    lines = [f"Certified: {decision.certificate.verdict}"]
    if summary.total.unjudged:
        lines.append(f"It lists {counted(summary.total.unjudged, 'unjudged case')} apart from the passes.")
    for waiver, needed in zip(claim.waivers, summary.waived, strict=True):
        if not needed:
            lines.append(f"No case needed the waiver for {', '.join(waiver.cases)}, so it can be removed.")
    return [*lines, f"Bundle: {bundle} ({bundle.stat().st_size / 1e6:.1f} MB)", f"To print: {decision.page}"]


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
    diagnosis_time: running.DiagnosisTime = DEFAULT_DIAGNOSIS_SECONDS,
) -> None:
    """Run a whole claim and, if it conforms, write a signed bundle that anyone can verify."""
    from opconform.api import certification
    from opconform.cli.progress import RunProgress
    from opconform.reports.publish import print_summary

    with RunProgress() as progress:
        decision = certification.certify(
            key,
            out,
            backends=backend or (),
            export=folder,
            profile=profile,
            claim=claim,
            seed=seed,
            report=report,
            jobs=jobs,
            timeout=timeout,
            python=python,
            diagnosis_time=diagnosis_time,
            listener=progress,
        )
    print_summary(decision.report.overview, decision.page.parent, decision.report.kept_files)
    print(printable("\n".join(["", *(_grant if decision.certificate else _denial)(decision, out)])))
    raise typer.Exit(decision.status)


COMMANDS = {"keygen": keygen, "certify": certify}
