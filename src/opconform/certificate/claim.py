"""A claim: the part of a profile that a vendor stands behind, and the waivers inside it."""

import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from opconform import dtypes
from opconform.sources.catalogue.narrowing import is_within, opset_of
from opconform.sources.catalogue.selection import Suite
from opconform.spec.library import fold
from opconform.spec.model import Dtypes, Version
from opconform.yamlfile import Document, Section, read_yaml


def _listed(written: Any) -> Any:
    return written if written is None or isinstance(written, list | tuple) else [written]


def _spelt_out(written: Any) -> Any:
    """`13-15` is 13, 14 and 15."""
    opsets: list[Any] = []
    for item in _listed(written):
        span = re.fullmatch(r"\s*(\d{1,3})\s*-\s*(\d{1,3})\s*", str(item))
        opsets += range(int(span[1]), int(span[2]) + 1) if span else [item]
    return opsets


def _names_its_op(glob: str) -> str:
    if not re.match(r"[\w -]+(/|$)", glob):
        raise ValueError(f"a waiver must name its op, as in Clip/*/int64, not '{glob}'")
    return glob


Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
Glob = Annotated[Line, AfterValidator(_names_its_op)]
Opsets = Annotated[
    list[Version], Field(min_length=1), BeforeValidator(_spelt_out), AfterValidator(lambda listed: sorted(set(listed)))
]


def _matches(case_id: str, glob: str) -> bool:
    """As `--case` does. Certificates store globs, so their meaning is fixed here."""
    (op, *parts), (named, *wanted) = case_id.lower().split("/"), glob.lower().rstrip("/").split("/")
    pattern = "/".join(dtypes.SPELLINGS.get(part, part) for part in wanted) or "*"
    return fold(op) == fold(named) and any(fnmatchcase("/".join(parts), whole) for whole in (pattern, f"{pattern}/*"))


class Waiver(Section):
    cases: Annotated[list[Glob], Field(min_length=1, max_length=100), BeforeValidator(_listed)]
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1_000)]

    def covers(self, case_id: str) -> bool:
        return any(_matches(case_id, glob) for glob in self.cases)


class Claim(Section):
    """As the vendor writes it, and as a certificate stores it."""

    format: Literal[1]
    vendor: Line = ""
    product: Line = ""
    dtypes: Annotated[Dtypes | None, BeforeValidator(_listed)] = None
    """By default, all that the profile has."""
    opsets: Opsets | None = None
    """The opsets that the models import. By default, all that the profile has."""
    waivers: list[Waiver] = Field(default=[], max_length=200)


WHOLE = Claim(format=1)


@dataclass(frozen=True)
class ClaimFile:
    """A claim, with the file to which errors point. One that comes from a certificate has none."""

    claim: Claim = WHOLE
    document: Document | None = None

    def cases_of(self, suite: Suite) -> Suite:
        """The suite, narrowed to the claim's dtypes and opsets."""
        limits = self.claim.dtypes, self.claim.opsets
        inside = replace(suite, plans=[plan for plan in suite.plans if is_within(plan, suite.library, *limits)])
        if self.document and not inside.plans:
            opsets = sorted({opset_of(plan, suite.library) for plan in suite.plans})
            kinds = [dtype for dtype in dtypes.ALL if any(plan.dtype == dtype for plan in suite.plans)]
            has = f"the opsets {', '.join(map(str, opsets))} and the dtypes {', '.join(kinds)}"
            raise self.document.error(f"the claim leaves no case. The cases have {has}.", "opsets")
        return inside

    def check_waivers(self, inside: Suite) -> None:
        """A glob that matches nothing is likely a slip."""
        for place, waiver in enumerate(self.claim.waivers):
            for glob in waiver.cases:
                if self.document and not any(_matches(plan.id, glob) for plan in inside.plans):
                    cause = f"no case inside the claim matches '{glob}'. `opconform list` shows the ids."
                    raise self.document.error(cause, "waivers", place, "cases")


def read_claim(path: Path | None) -> ClaimFile:
    if path is None:
        return ClaimFile()
    document = read_yaml(path)
    return ClaimFile(document.parse(Claim), document)
