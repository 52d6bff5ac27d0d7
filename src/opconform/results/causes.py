"""The names of causes, and how each is put in a sentence."""

import re
from collections.abc import Iterable

NOT_DETERMINISTIC = "not-deterministic"
READINGS_MIXED = "readings-mixed"
FITTED_AS_A_WHOLE = ("operand-rounded", "result-rounded", "result-scaled")
"""These are tried on the parts of a model. They explain a tensor's error together, and no element by itself."""

# Each follows the op's name. {} takes the detail of the hypothesis.
_WHAT = {
    "unsigned-as-signed": "takes unsigned integers for signed ones",
    "subnormals-flushed": "flushes subnormal numbers to zero",
    "nan-replaced-by-bound": "replaces NaN by a bound",
    "nan-dropped": "gives a number where NaN is required",
    "nan-passed-on": "passes NaN on where a number is required",
    "infinity-made-nan": "turns an infinity into NaN",
    "infinity-saturated": "gives the largest finite number in place of an infinity",
    "infinity-passed-on": "passes an infinity on where a finite number is required",
    "wrong-at-equality": "is wrong exactly where {} are equal",
    "parameter-ignored": "ignores {}",
    "parameter-rounded": "rounds a parameter to {}",
    "parameters-swapped": "takes each of its two parameters for the other",
    "wrong-default": "has a wrong default for {}",
    "dtype-promoted": "promotes its result to {}",
    "dtype-narrowed": "narrows its result to {}",
    READINGS_MIXED: "follows one reading in some elements and another in others, where one must hold for all",
    "operand-rounded": "rounds an operand to {}",
    "result-rounded": "rounds its result to {}",
    "result-scaled": "gives {} times the right result",
    "computed-in-place": "writes its result over its input",
}


def cause_of(hypothesis: str) -> str:
    """Of hypotheses that fit only together, the first names the cause."""
    return re.split("[:+]", hypothesis)[0]


def sole_cause(hypotheses: Iterable[str]) -> str | None:
    """The cause, unless hypotheses of several fit."""
    causes = set(map(cause_of, hypotheses))
    return causes.pop() if len(causes) == 1 else None


def comes_from_a_hypothesis(cause: str) -> bool:
    """As opposed to a condition, which reruns establish."""
    return cause in _WHAT or cause.startswith("computed-in-")


def what_it_does(hypothesis: str) -> str:
    """As words that follow the op's name."""
    if "+" in hypothesis:
        return ", and ".join(map(what_it_does, hypothesis.split("+")))
    cause, _, detail = hypothesis.partition(":")
    if hypothesis == "nan-passed-on:parameter":
        return "passes its input on when a parameter is NaN"
    if cause in _WHAT:
        return _WHAT[cause].format(detail.replace(",", " and "))
    verb = {"comparison": "compares", "record": "prints"}.get(detail, "computes")
    return f"{verb} in {cause.removeprefix('computed-in-')}, which cannot hold every value of its dtype"
