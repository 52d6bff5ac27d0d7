"""A certificate in words, as a page and as a badge.

`verify` writes all three again and compares, so that none can say more than the outputs show. Any change to
them therefore needs a new format, with this one kept.
"""

from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from opconform.certificate.claim import Claim
from opconform.certificate.refusals import NEWEST_ONLY
from opconform.certificate.statement import Certificate, Summary
from opconform.text import counted, printable


def spans(numbers: list[int] | tuple[int, ...]) -> str:
    """`6, 11-13`."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0])]
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def narrowing(claim: Claim, summary: Summary) -> list[str]:
    if not summary.total.outside:
        return []
    limits = [f"dtypes {', '.join(claim.dtypes)}"] if claim.dtypes else []
    return limits + ([f"opsets {spans(claim.opsets)}"] if claim.opsets else [])


def _reservations(claim: Claim, summary: Summary) -> list[str]:
    waivers = f"{counted(len(claim.waivers), 'waiver')} ({counted(summary.total.waived, 'case')})"
    declared = counted(summary.total.declared, "declared refusal")
    return [waivers] * bool(claim.waivers) + [declared] * bool(summary.total.declared)


def verdict_sentence(profile: str, claim: Claim, summary: Summary, route: str) -> str:
    parts = [f"Conforms with waivers to {profile}" if claim.waivers else f"Conforms to {profile}"]
    if limits := narrowing(claim, summary):
        parts.append(f"narrowed to {' and '.join(limits)}")
    if route == "mapping":
        parts.append("through its own API and not as ONNX")
    if reservations := _reservations(claim, summary):
        parts.append(f"except for {' and '.join(reservations)}")
    return ", ".join(parts) + "."


def _render(template: str, **values: object) -> bytes:
    environment = Environment(
        loader=PackageLoader("opconform.certificate", "format1"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: f"{value:,}" if isinstance(value, int) else printable(str(value)),
    )
    environment.globals |= {"spans": spans, "counted": counted}
    return environment.get_template(template).render(values).encode()


def page(certificate: Certificate) -> bytes:
    summary = certificate.summary
    newest_only = any(each.reason == NEWEST_ONLY for each in summary.refusals)
    return _render("certificate.html", c=certificate, narrowed=summary.total.outside, newest_only=newest_only)


def badge(certificate: Certificate) -> bytes:
    claim, total = certificate.claim, certificate.summary.total
    limits = {
        "narrowed": total.outside,
        "mapped": certificate.implementation.route == "mapping",
        "with waivers": claim.waivers,
        "declared refusals": total.declared,
    }
    label = f"opconform {certificate.profile}"
    message = ", ".join(["conforms", *(name for name, applies in limits.items() if applies)])
    colour = "#9a6700" if claim.waivers or total.declared else "#0b62b3" if any(limits.values()) else "#1a7f37"
    left, right = (round(6.3 * len(text)) + 12 for text in (label, message))
    return _render("badge.svg", c=certificate, label=label, message=message, colour=colour, left=left, right=right)
