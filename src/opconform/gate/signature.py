"""How a case fails, in a few characters that stay the same from run to run."""

import hashlib
import re

from opconform.results.model import ResultLine

# Addresses, folders and line numbers differ between runs and builds of the same failure.
_INCIDENTAL = re.compile(r"0x[0-9a-fA-F]{6,}|(?:/[\w.+-]+)+/|(?<=[a-z]):\d+\b|(?<=line )\d+|\b\d{5,}\b")


def _short(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def signature(result: ResultLine) -> str:
    """The outcome, then for a failure a digest of what went wrong."""
    if result.outcome == "unsupported":
        return "unsupported allowed" if result.allowed else "unsupported"
    if result.outcome in ("pass", "timeout", "not-run"):
        return result.outcome
    if result.sweep:
        how = result.sweep.model_dump_json()
    elif result.mismatch:
        how = result.mismatch.digest
    elif result.outcome == "crash":
        how = result.message.partition("\n")[0]
    elif result.outcome == "error":
        how = _INCIDENTAL.sub("", result.message)
    else:
        how = f"{result.message}{result.digest}"
    return f"{result.outcome} {_short(how)}"
