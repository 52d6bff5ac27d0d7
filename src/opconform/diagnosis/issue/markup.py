"""Markdown in which a user's or a backend's text stays text, and the suite's terms in everyday words."""

import re

from opconform.text import printable

_EVERYDAY = {
    "hypothesis": "assumption",
    "hypotheses": "assumptions",
    "case": "test",
    "cases": "tests",
    "chain": "graph",
    "rerun": "run",
    "the worker": "the process",
    "the suite's": "our",
}
_TERM_OR_QUOTE = re.compile(rf'"[^"]*"|\b(?:{"|".join(_EVERYDAY)})\b')


def text(words: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~#@$])", r"\\\1", printable(" ".join(words.split())))


def block(words: str, language: str = "text") -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", words)), default=0))
    return f"{fence}{language}\n{printable(words).rstrip()}\n{fence}"


def link(source: str) -> str:
    return f"<{source}>" if re.fullmatch(r"https?://[^\s<>]+", source) else text(source)


def in_everyday_words(sentence: str) -> str:
    """What a runtime said is in quotes, and stays as it is."""
    said = sentence.removesuffix(" The cause is unexplained.")
    return _TERM_OR_QUOTE.sub(lambda found: _EVERYDAY.get(found[0], found[0]), said)
