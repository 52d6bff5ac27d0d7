"""`opconform verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from opconform.cli import options
from opconform.limits import DEFAULT_TIMEOUT
from opconform.text import counted, printable

if TYPE_CHECKING:
    from opconform.backends.registry import Backend
    from opconform.certificate.statement import Certificate
    from opconform.certificate.verify import Verified

_CASES_SHOWN = 10


def _say(*lines: str) -> None:
    # A line break in a vendor's text must not pass for a line of ours.
    print("\n".join(printable(line).replace("\n", "\\n") for line in lines))


def _show(certificate: "Certificate") -> None:
    claim, summary, it = certificate.claim, certificate.summary, certificate.implementation
    total = summary.total
    stated = [claim.vendor, claim.product, it.name, f"{it.runtime} {it.version}".strip(), it.device]
    _say(
        f"Valid: {certificate.verdict}",
        f"  Signed by  key {certificate.key}",
        f"  Stated     {'; '.join(filter(None, stated))}",
        f"  Issued     {certificate.issued}, with seed {certificate.seed}",
        f"  Claimed    {total.claimed:,} of the profile's {counted(total.claimed + total.outside, 'case')}",
        f"  Passed     {counted(total.passed, 'case')}, judged again from the raw outputs",
    )
    for each in summary.refusals:
        rests = "on the vendor's word" if each.declared else "as the specs allow"
        _say(f"  Refused    {counted(each.cases, 'case')}, {rests}: {each.reason}")
    for waiver, count in zip(claim.waivers, summary.waived, strict=True):
        _say(f"  Waived     {counted(count, 'case')} of {', '.join(waiver.cases)}: {waiver.reason}")
    if untested := [op for op, each in summary.ops.items() if not each.passed]:
        _say(f"  No pass in {', '.join(untested)}")
    _say("This shows that the signed outputs conform, and who signed them; not which hardware made them.")


def _replay(verified: "Verified", backends: "list[Backend]", size: int, timeout: float) -> int:
    from opconform.certificate.replay import replay
    from opconform.engine.startup import start_backends
    from opconform.exchange.examine import dies_everywhere
    from opconform.results.status import FAILED, INCOMPLETE, OK

    with start_backends(backends, requested=True, timeout=timeout) as (started,):
        info = started.info
        hopeless = dies_everywhere(verified.scope.inside, started.driver) if started.driver else info.reason
        if hopeless or not started.driver:
            _say(f"Not replayed: {info.backend} is not usable: {hopeless}")
            return INCOMPLETE
        found = replay(verified, started.driver, size)
    _say(
        f"Replayed {counted(found.cases, 'case')} on {info.backend} ({info.runtime} {info.version}, {info.device}): "
        f"{found.passed:,} passed, {found.identical:,} with the very outputs that were signed."
    )
    for title, cases in (
        ("The replay contradicts the certificate in", found.contradictions),
        ("Not run:", found.not_run),
    ):
        if cases:
            _say(f"{title} {counted(len(cases), 'case')}", *(f"  {each}" for each in sorted(cases)[:_CASES_SHOWN]))
    return INCOMPLETE if found.not_run else FAILED if found.contradictions else OK


def verify(
    bundle: Annotated[Path, typer.Argument(metavar="FILE.zip", help="The bundle that certify wrote.")],
    key: Annotated[Path, Option("--key", metavar="KEY.pub", help="The signer's public key.")],
    seed: Annotated[int | None, Option("--seed", metavar="N", help="Refuse a certificate with another seed.")] = None,
    backend: Annotated[
        str | None, Option("--replay", "-b", metavar="BACKEND", help="Also run a random sample on this backend.")
    ] = None,
    sample: Annotated[int, Option("--sample", metavar="N", min=1, help="How many cases to replay.")] = 200,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    python: options.Python = None,
) -> None:
    """Check a certificate's signature and digests, and judge its raw outputs again. Needs no network or backend."""
    from opconform.certificate.invalid import Invalid
    from opconform.certificate.keys import read_public_key
    from opconform.certificate.verify import verify_bundle
    from opconform.engine.startup import choose_backends
    from opconform.results.status import FAILED

    public_key = read_public_key(key)
    backends = choose_backends([backend], python) if backend is not None else []
    try:
        verified = verify_bundle(bundle, public_key)
        if seed is not None and seed != verified.certificate.seed:
            raise Invalid(f"it was run with seed {verified.certificate.seed}, not {seed}")
    except Invalid as cause:
        _say(f"Not valid: {cause}")
        raise typer.Exit(FAILED) from None
    _show(verified.certificate)
    if backends:
        raise typer.Exit(_replay(verified, backends, sample, timeout))


COMMANDS = {"verify": verify}
