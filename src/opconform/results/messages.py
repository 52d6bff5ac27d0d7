"""What a backend's message has in common with others of its kind, and the part of it that a reader needs."""

import hashlib
import re

from opconform.text import shorten
from opconform.verdict.model import Verdict

BREAKS_A_CHAIN = "raises an error even alone"
"""Follows the name of another op of a chain, in the message of a case that it kept from running."""
HOLDS_USER_DATA = "This reproduction holds weights and activations of your model. Look before you share it."
_GIST, _POINT = 160, 30
# What differs between two reports of one fault: folders, lists, numbers, addresses, and the names of dtypes.
_INCIDENTAL = re.compile(
    r"(?:/[\w.+-]+)+/|[\[({<][-\w\s,.?]*[\])}>]|[-+]?\b(?:inf|nan)\b|[-+]?(?<![\w.])[\w.]*\d[\w.+-]*"
    r"|\b(?:b?float|double|half|bool|u?int|long|short|char|byte)\b|\s+",
    re.IGNORECASE,
)
_SOURCE_PLACE = re.compile(r"(?<![\w./+-])[\w./+-]+\.(?:cc|cpp|cxx|cuh?|h|hpp|py):\d+:?")
# As __PRETTY_FUNCTION__ spells one, up to the text that follows it.
_SIGNATURE = re.compile(r"^.*::[\w~<>]+\((?:[^()]|\([^()]*\))*\)(?: const)?(?: \[with [^\]]*\])? (?=\w)")


def is_read_back(verdict: Verdict) -> bool:
    """Whether it was seen in the compiled program, with nothing run."""
    return verdict.outcome.startswith("wrong") and not (verdict.elements or verdict.digest or verdict.mismatch)


def lasting_part(message: str) -> bytes:
    return _INCIDENTAL.sub("", message).encode(errors="backslashreplace")


def symptom(verdict: Verdict) -> str:
    """The outcome, and for one that is known by its message, a digest of the message's lasting part."""
    outcome, message = verdict.outcome, verdict.message
    if outcome == "crash":
        message = message.partition("\n")[0]
    elif outcome == "wrong-effect":
        message = re.sub(r"'.*'|\".*\"", "", message)
    elif outcome == "wrong-value" and is_read_back(verdict):
        # Without the parameter's name. Losing an infinity or a NaN is another fault than losing a number.
        given, _, found = message.rpartition(", and ")
        message = f"{found} special" if re.search(r"\b(inf|nan)$", given) else found
    elif outcome != "error":
        return outcome
    return f"{outcome}-{hashlib.sha256(lasting_part(message)).hexdigest()[:6]}"


def _without_places(line: str) -> str:
    """Runtimes put the place in their source before their point, or in brackets after it."""
    line = re.sub(rf"\((?:at )?{_SOURCE_PLACE.pattern}\)", "", line)
    return _SIGNATURE.sub("", _SOURCE_PLACE.split(line)[-1]).strip()


def _after_the_last_place(lines: list[str]) -> str:
    """Where each layer ends a line with its place and a colon, the innermost has the point, after any that lead in."""
    ends = [number for number, line in enumerate(lines) if re.search(rf"{_SOURCE_PLACE.pattern}(?<=:)$", line)]
    following = lines[ends[-1] + 1 :] if ends else []
    return next((_without_places(line) for line in following if line and not line.endswith(":")), "")


def gist(message: str) -> str:
    """An error in one line, mostly its longest, without places in the runtime's source and C++ signatures."""
    lines = [" ".join(line.split()) for line in message.splitlines()] or [""]
    line = _after_the_last_place(lines) or max(map(_without_places, lines), key=len) or max(lines, key=len)
    line = line.rstrip(".")
    # Each layer of a runtime puts its own words and a colon before the point.
    if len(line) > _GIST and (colon := line.rfind(": ", 0, -_POINT)) >= 0:
        line = line[colon + 2 :]
    return shorten(line, _GIST)


def is_a_wrong_draw(verdict: Verdict) -> bool:
    """A random op's output broke an invariant. Only such an output has no digest."""
    return verdict.outcome == "wrong-value" and verdict.elements > 0 and not (verdict.digest or verdict.mismatch)
