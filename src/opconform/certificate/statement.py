"""What is signed: an in-toto statement whose subjects are the bundle's other files.

Format 2 adds `rules`, `judging_specs` and the count of unjudged cases. Their defaults are what format 1 means.
"""

from typing import Any, Literal

from pydantic import ConfigDict, Field

from opconform.certificate.claim import Claim
from opconform.rules import FIRST_RULES
from opconform.verdict.model import Stored

STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPES = {1: "urn:opconform:certificate:1", 2: "urn:opconform:certificate:2"}
"""By format."""

Route = Literal["onnx", "mapping", "files"]


class Counts(Stored):
    passed: int = 0
    unjudged: int = 0
    """They ran, and no element of theirs could be held to anything."""
    refused: int = 0
    """On grounds that follow from the specs."""
    declared: int = 0
    """Refused on the vendor's word."""
    waived: int = 0
    outside: int = 0
    """In the profile, and not in the claim."""

    @property
    def claimed(self) -> int:
        return self.passed + self.unjudged + self.refused + self.declared + self.waived


class OpSummary(Counts):
    opsets: tuple[int, ...]
    dtypes: tuple[str, ...]
    """These two are those of the cases that passed."""


class Refusal(Stored):
    reason: str
    declared: bool
    cases: int


class Summary(Stored):
    """What the raw outputs amount to. `verify` works all of it out again."""

    total: Counts
    elements: int
    ops: dict[str, OpSummary]
    refusals: tuple[Refusal, ...]
    waived: tuple[int, ...]
    """For each waiver, the cases that needed it."""


class Implementation(Stored):
    name: str
    runtime: str
    version: str
    device: str
    details: dict[str, str]
    options: dict[str, Any]
    route: Route
    """How it got the cases: as ONNX through an adapter, as calls written in a mapping, or as exported files."""


class Certificate(Stored):
    format: Literal[1, 2] = 1
    rules: int = FIRST_RULES
    """The numbered rules by which the outputs were judged."""
    verdict: str
    suite_version: str
    issued: str
    key: str
    profile: str
    """As `NAME@VERSION`."""
    claim: Claim
    seed: int
    implementation: Implementation
    environment: dict[str, str]
    specs: dict[str, str]
    """Digests of the specs that made the cases, as in the profile's published record."""
    judging_specs: dict[str, str] = {}
    """Digests of those that judged them. Format 1 has none, because `specs` did both."""
    cases: str
    """The digest of the claim's cases at this seed."""
    summary: Summary


class Subject(Stored):
    name: str
    digest: dict[Literal["sha256"], str] = Field(min_length=1)
    annotations: dict[Literal["size"], int] = Field(min_length=1)


class Outline(Stored):
    """Enough of a statement to tell whether this release can read the rest."""

    model_config = ConfigDict(populate_by_name=True)

    statement_type: str = Field(default=STATEMENT_TYPE, alias="_type")
    predicate_type: str = Field(default=PREDICATE_TYPES[1], alias="predicateType")


class Statement(Outline):
    subject: list[Subject]
    predicate: Certificate
