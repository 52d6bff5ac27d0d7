"""Counts of results by what became of them."""

from dataclasses import dataclass
from typing import Literal

from opconform.verdict.model import FAILURES, Outcome

Tone = Literal["pass", "unjudged", "fail", "known", "unsupported", "not-run"]
"""The colour and the sign in which a report shows something."""

_FIELDS = {"pass": "passed", "unjudged": "unjudged", "unsupported": "unsupported", "not-run": "not_run"}


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    unjudged: int = 0
    unsupported: int = 0
    not_run: int = 0
    known: int = 0
    """Those among the failed that the baseline expects."""
    uncovered: int = 0
    """Those among the failed of which the baseline says nothing. They do not fail the gate."""
    refused: int = 0
    """Those among the unsupported that the runtime was given."""
    not_attempted: int = 0
    """Those among the unsupported that its adapter kept from it. Earlier results count in neither."""

    @classmethod
    def of(cls, outcome: Outcome, count: int = 1) -> "Tally":
        return cls(**{"failed" if outcome in FAILURES else _FIELDS[outcome]: count})

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(**{name: count + getattr(other, name) for name, count in vars(self).items()})

    @property
    def executed(self) -> int:
        return self.passed + self.failed + self.unjudged

    @property
    def unexcused(self) -> int:
        """The failures that fail the run."""
        return self.failed - self.known - self.uncovered

    @property
    def tone(self) -> Tone:
        if self.failed > self.known:
            return "fail"
        if self.not_run:
            return "not-run"
        if self.failed:
            return "known"
        return "pass" if self.passed else "unjudged" if self.unjudged else "unsupported"

    @property
    def counts(self) -> dict[str, int]:
        """By the words for them."""
        return {
            "passed": self.passed,
            "failed": self.failed,
            "unjudged": self.unjudged,
            "unsupported": self.unsupported,
            "not run": self.not_run,
        }

    @property
    def declines(self) -> dict[str, int]:
        """The parts of the unsupported, by the words for them."""
        return {"refused": self.refused, "not attempted": self.not_attempted}

    def __str__(self) -> str:
        """Its most important fact, for a table's cell."""
        if self.tone in ("fail", "known"):
            return f"{self.failed:,} of {self.executed:,} {self.tone}"
        if self.not_run:
            return f"{self.not_run:,} not run"
        counts = {"pass": self.passed, "unjudged": self.unjudged}
        executed = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
        return executed or ("unsupported" if self.unsupported else "-")
