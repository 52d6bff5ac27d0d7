"""The names of causes, and how each is put in a sentence."""

import re
from collections.abc import Iterable

NOT_DETERMINISTIC = "not-deterministic"
READINGS_MIXED = "readings-mixed"
FITTED_AS_A_WHOLE = ("operand-rounded", "result-rounded", "result-scaled")
"""These are tried on the parts of a model. They explain a tensor's error together, and no element by itself."""

OF_SUBNORMALS = ("subnormals-flushed", "subnormal-operands", "underflows-early")
OF_INTEGERS = "integers"
"""The detail of a float type in which integers are computed."""
INTEGERS_IN_FLOAT32 = f"computed-in-float32:{OF_INTEGERS}"
EXPONENTIAL_OVERFLOWS = "exponential-overflows"
INACCURATE = "inaccurate"
SYMPTOMS = (
    "input-returned",
    "underflows-early",
    "subnormal-operands",
    "wrong-on-nan",
    "wrong-on-infinity",
    "overflows-early",
    INACCURATE,
    "cancellation",
)
"""These say which elements are wrong, and roughly how. They reproduce no value, so any other cause goes first."""
SAY_WHAT_WAS_SEEN = ("nan-", "infinity-", "result-truncated", "tie-", READINGS_MIXED, *SYMPTOMS)
"""How the names begin of causes that infer nothing, so that no other input can refute them."""
LEFT_TO_THE_BACKEND = (
    INACCURATE,
    EXPONENTIAL_OVERFLOWS,
    "overflows-early",
    "underflows-early",
    "narrow-accumulator",
    "times-reciprocal",
    READINGS_MIXED,
)
"""ONNX does not rule these out. Its own function bodies overflow, and it names no accumulator."""
SOME_VALUES = "some values of "
"""Goes before a parameter that is ignored at one setting and heeded at another."""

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
    READINGS_MIXED: "is not consistent where several answers are allowed, and gives now one and now another",
    "operand-rounded": "rounds an operand to {}",
    "result-rounded": "rounds its result to {}",
    "result-scaled": "gives {} times the right result",
    "computed-in-place": "writes its result over its input",
    "constants-saturated": "saturates constants to the range of {}",
    "result-truncated": "rounds some values toward zero, and not to the nearest",
    "rounded-to-nearest": "rounds a quotient of integers to the nearest, where it must drop the fraction",
    "times-reciprocal": "multiplies by a reciprocal that overflows or vanishes",
    "narrow-accumulator": "keeps a running sum in {}, which loses terms",
    "remainder-by-quotient": "computes a - b * q from a rounded quotient q, which loses the remainder or overflows",
    "shift-by-power": "multiplies or divides by a power of two in place of a shift, which overflows or saturates",
    "negation-saturates": "adds the negation of its second operand, which saturates",
    "power-by-root": "takes a square root for an exponent of 0.5 or -0.5, which differs at -0 and -inf",
    "tested-above-zero": "tests whether a value or its size is above 0, and not whether it differs from 0",
    EXPONENTIAL_OVERFLOWS: "takes the exponential of its input as it is, which overflows or vanishes",
    "steps-in-integers": "keeps each step in an integer, so that only the largest of its exponentials count",
    "conversion-skipped": "is skipped before another op, which then gets values that were neither rounded nor wrapped",
    "tie-broken-otherwise": "picks another of several equal elements than the one required",
    "input-returned": "can return its input unchanged",
    "underflows-early": "gives 0 for a result that is tiny but normal",
    "subnormal-operands": "is wrong where an operand or a result is subnormal",
    "wrong-on-nan": "is wrong where an operand is NaN",
    "wrong-on-infinity": "is wrong where an operand is infinite",
    "overflows-early": "overflows on the way to a finite result",
    INACCURATE: "is less accurate than its bound",
    "cancellation": "loses its result in the rounding of a larger operand",
}


def cause_of(hypothesis: str) -> str:
    """Of hypotheses that fit only together, the first names the cause."""
    return re.split("[:+]", hypothesis)[0]


def causes_of(hypothesis: str) -> list[str]:
    """Of each of those that fit together."""
    return [cause_of(part) for part in hypothesis.split("+")]


def sole_cause(hypotheses: Iterable[str]) -> str | None:
    """The cause, unless hypotheses of several fit. A symptom is no rival to any other."""
    causes = set(map(cause_of, hypotheses))
    causes = causes - set(SYMPTOMS) or causes
    return causes.pop() if len(causes) == 1 else None


def blames_a_parameter(cause: str | None) -> bool:
    return cause is not None and cause.startswith(("parameter", "wrong-default"))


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
    if detail == OF_INTEGERS:
        return f"takes integers through {cause.removeprefix('computed-in-')}, which drops their low bits"
    verb = {"comparison": "compares", "record": "prints"}.get(detail, "computes")
    return f"{verb} in {cause.removeprefix('computed-in-')}, which cannot hold every value of its dtype"
