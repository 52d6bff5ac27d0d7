"""`opconform verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from opconform.cli import options
from opconform.limits import DEFAULT_TIMEOUT
from opconform.rules import NEWEST_RULES
from opconform.text import counted, printable

if TYPE_CHECKING:
    from opconform.api.certification import Certificate, NewestVerdicts, Replay

_CASES_SHOWN = 10


def _say(*lines: str) -> None:
    # A line break in a vendor's text must not pass for a line of ours.
    print("\n".join(printable(line).replace("\n", "\\n") for line in lines))


def _list_cases(cases: list[str]) -> None:
    more = [f"and {len(cases) - _CASES_SHOWN:,} more"] * (len(cases) > _CASES_SHOWN)
    _say(*(f"  {line}" for line in [*sorted(cases)[:_CASES_SHOWN], *more]))


def _show(certificate: "Certificate") -> None:
    claim, summary, backend = certificate.claim, certificate.summary, certificate.implementation
    total = summary.total
    stated = [claim.vendor, claim.product, backend.name, f"{backend.runtime} {backend.version}".strip(), backend.device]
    _say(
        f"Valid: {certificate.verdict}",
        f"  Signed by  key {certificate.key}",
        f"  Stated     {'; '.join(filter(None, stated))}",
        f"  Issued     {certificate.issued}, with seed {certificate.seed}",
        f"  Claimed    {total.claimed:,} of the profile's {counted(total.claimed + total.outside, 'case')}",
        f"  Passed     {counted(total.passed, 'case')}, judged again from the raw outputs by rules {certificate.rules}",
    )
    if total.unjudged:
        _say(f"  Unjudged   {counted(total.unjudged, 'case')}, with no element that the specs hold to anything")
    for refusal in summary.refusals:
        rests = "on the vendor's word" if refusal.declared else "as the specs allow"
        _say(f"  Refused    {counted(refusal.cases, 'case')}, {rests}: {refusal.reason}")
    for waiver, count in zip(claim.waivers, summary.waived, strict=True):
        _say(f"  Waived     {counted(count, 'case')} of {', '.join(waiver.cases)}: {waiver.reason}")
    if untested := [op for op, counts in summary.ops.items() if not counts.passed]:
        _say(f"  No pass in {', '.join(untested)}")
    _say("This shows that the signed outputs conform, and who signed them; not which hardware made them.")


def _show_newest(newest: "NewestVerdicts", passes: int) -> None:
    _say(
        f"Today's rules ({NEWEST_RULES}) reject {len(newest.rejected):,} of its {passes:,} passes, "
        f"and leave {len(newest.unjudged):,} unjudged."
    )
    for title, cases in (("Rejected today:", newest.rejected), ("opconform failed to judge again:", newest.not_run)):
        if cases:
            _say(title)
            _list_cases(cases)


def _show_replay(found: "Replay") -> None:
    info = found.backend
    if not info.usable:
        _say(f"Not replayed: {info.backend} is not usable: {info.reason}")
        return
    _say(
        f"Replayed {counted(found.cases, 'case')} on {info.backend} ({info.runtime} {info.version}, {info.device}): "
        f"{found.passed:,} passed, {found.identical:,} with the very outputs that were signed."
    )
    for title, cases in (
        ("The replay contradicts the certificate in", found.contradictions),
        ("Not run:", found.not_run),
    ):
        if cases:
            _say(f"{title} {counted(len(cases), 'case')}")
            _list_cases(cases)


def verify(
    bundle: Annotated[Path, typer.Argument(metavar="FILE.zip", help="The bundle that certify wrote.")],
    key: Annotated[Path, Option("--key", metavar="KEY.pub", help="The signer's public key.")],
    seed: Annotated[int | None, Option("--seed", metavar="N", help="Refuse a certificate with another seed.")] = None,
    backend: Annotated[
        str | None, Option("--replay", "-b", metavar="BACKEND", help="Also run a random sample on this backend.")
    ] = None,
    sample: Annotated[int, Option("--sample", metavar="N", min=1, help="How many cases to replay.")] = 200,
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    python: options.Python = None,
) -> None:
    """Check a certificate's signature and digests, and judge its raw outputs again. Needs no network or backend."""
    from opconform.api import certification
    from opconform.results.status import FAILED

    found = certification.verify(
        bundle, key, seed=seed, replay_on=backend, sample=sample, jobs=jobs, timeout=timeout, python=python
    )
    if verified := found.verified:
        _show(verified.certificate)
        if verified.newest:
            _show_newest(verified.newest, verified.certificate.summary.total.passed)
    else:
        _say(f"{'Not valid' if found.status == FAILED else 'Not verified'}: {found.cause}")
    if found.replayed:
        _show_replay(found.replayed)
    raise typer.Exit(found.status)


COMMANDS = {"verify": verify}
