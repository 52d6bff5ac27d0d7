"""The error for anything that the user can fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Bad usage or input: shown as one message, with exit status 2."""

    def __init__(self, cause: str, place: object = None) -> None:
        super().__init__(cause if place is None else f"{place}: {cause}")
        self.cause = cause
        self.place = place


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that points from an unknown word to the nearest known one, or lists them."""
    by_lower = {name.lower(): name for name in known}
    if close := get_close_matches(word.lower().strip(), by_lower, n=1):
        return f"Did you mean '{by_lower[close[0]]}'?"
    names = sorted(by_lower.values())
    if not names:
        return "There are none here."
    return f"Known: {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}."
