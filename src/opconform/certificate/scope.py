"""The cases that a claim covers."""

from dataclasses import dataclass, replace

from opconform.certificate.claim import Claim, ClaimFile
from opconform.certificate.published import Published, published_suite
from opconform.rules import NEWEST_RULES
from opconform.sources.catalogue.selection import Suite


@dataclass(frozen=True)
class Scope:
    """A claim on a published profile."""

    record: Published
    claim: Claim
    whole: Suite
    inside: Suite
    """The claim's cases, in the order of their ids, as a bundle has them."""


def scope_of(profile: str, seed: int, claim_file: ClaimFile, rules: int = NEWEST_RULES) -> Scope:
    """Its suites are judged by these rules."""
    whole, record = published_suite(profile, seed, rules)
    inside = claim_file.cases_of(replace(whole, plans=sorted(whole.plans, key=lambda plan: plan.id.split("/"))))
    claim_file.check_waivers(inside)
    return Scope(record, claim_file.claim, whole, inside)
