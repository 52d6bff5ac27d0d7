"""A certificate in words, as a page and as a badge.

`verify` writes all three again and compares, so that none can say more than the outputs show. So the words belong to
the certificate's format, and never change. The folder `formatN` holds the files in which format N differs from the one
before it.
"""

from functools import cache
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from opconform.certificate.claim import Claim
from opconform.certificate.grounds import Ground
from opconform.certificate.statement import Certificate, Summary
from opconform.text import counted, printable, shorten
from opconform.yamlfile import read_yaml


def _file_of(certificate_format: int, name: str) -> Path:
    paths = (Path(__file__).parent / f"format{number}" / name for number in range(certificate_format, 0, -1))
    return next(path for path in paths if path.exists())


@cache
def _ground_sentences(certificate_format: int) -> dict[str, str]:
    earlier = _ground_sentences(certificate_format - 1) if certificate_format > 1 else {}
    return {**earlier, **read_yaml(_file_of(certificate_format, "grounds.yaml")).data}


def ground_sentence(ground: Ground, certificate_format: int) -> str:
    sentence = _ground_sentences(certificate_format)[ground.kind]
    return sentence.format(name=ground.name, message=shorten(ground.message, 200))


def spans(numbers: list[int] | tuple[int, ...]) -> str:
    """`6, 11-13`."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def _limits(claim: Claim, summary: Summary) -> list[str]:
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
    if limits := _limits(claim, summary):
        parts.append(f"narrowed to {' and '.join(limits)}")
    if route == "mapping":
        parts.append("through its own API and not as ONNX")
    if reservations := _reservations(claim, summary):
        parts.append(f"except for {' and '.join(reservations)}")
    return ", ".join(parts) + "."


def _render(name: str, certificate: Certificate, **values: object) -> bytes:
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: f"{value:,}" if isinstance(value, int) else printable(str(value)),
    )
    environment.globals |= {"spans": spans, "counted": counted}
    template = environment.from_string(_file_of(certificate.format, name).read_text(encoding="utf-8"))
    return template.render(values, c=certificate).encode()


def page(certificate: Certificate) -> bytes:
    summary = certificate.summary
    old_version = ground_sentence(Ground("old-version"), certificate.format)
    newest_only = any(refusal.reason == old_version for refusal in summary.refusals)
    return _render("certificate.html", certificate, narrowed=summary.total.outside, newest_only=newest_only)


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
    return _render("badge.svg", certificate, label=label, message=message, colour=colour, left=left, right=right)
