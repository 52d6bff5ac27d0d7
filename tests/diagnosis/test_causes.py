"""One planted fault for each kind of cause. benchmarks/diagnosis.py grades them all, on all of `core`."""

import pytest

from support.planted_faults import FAULTS
from support.planted_survey import diagnosed, failures

# Each with a dtype on which it shows.
EXPLAINED = {
    "clip-float64-via-float32": "float64",
    "clip-int64-via-int32": "int64",
    "clip-uint8-as-signed": "uint8",
    "threshold-flushes": "float64",
    "clip-nan-to-min": "bfloat16",
    "print-nan-to-zero": "float32",
    "threshold-keeps-nan": "float32",
    "threshold-saturates": "float16",
    "threshold-by-mask": "float32",
    "threshold-at-equality": "float32",
    "threshold-ignores-alpha": "float32",
    "threshold-default-is-zero": "float32",
    "threshold-alpha-in-float16": "float32",
    "threshold-tail-unwritten": "float32",
    "clip-int64-low-half-signed": "int64",
    "clip-16-bit-index": "int16",
    "threshold-left-channels-last": "float32",
    "threshold-rows-past-255": "float32",
    "threshold-drops-relu": "float32",
    "threshold-output-not-cleared": "float32",
    "threshold-cache-ignores-alpha": "float32",
    "clip-races": "int16",
    "print-bool-as-uint8": "bool",
}


def findings_of(core, name, dtype):
    plans = [plan for plan in core.plans if plan.dtype == dtype]
    return diagnosed(core, name, failures(core, plans, [name])[name])


@pytest.mark.parametrize(
    ("name", "dtype"),
    [pytest.param(*each, marks=[pytest.mark.thorough] * each[0].startswith("clip")) for each in EXPLAINED.items()],
)
def test_the_cause_is_named_and_no_other(core, name, dtype):
    found, fault = findings_of(core, name, dtype), FAULTS[name]
    assert max(found, key=lambda each: len(each.results)).cause in (fault.cause, *fault.also)
    assert {each.cause for each in found} <= {fault.cause, *fault.also, None}
    assert len(found) <= 5
    assert all(each.detail.evidence for each in found)


@pytest.mark.parametrize(
    ("name", "dtype"),
    [
        ("threshold-shifts", "float64"),
        ("threshold-then-relu", "float64"),
        ("threshold-with-epsilon", "float64"),
        ("threshold-with-float32-epsilon", "float32"),
        ("clip-last-of-whole-blocks", "float32"),
    ],
)
@pytest.mark.thorough
def test_what_only_looks_like_a_known_cause_is_unexplained(core, name, dtype):
    (finding,) = findings_of(core, name, dtype)
    assert finding.cause is None
    assert finding.sentence.endswith("The cause is unexplained.")


@pytest.mark.parametrize(
    ("name", "dtype", "words"),
    [
        ("clip-nan-to-min-constant", "bfloat16", "only with constant parameters"),
        ("clip-uint64-as-signed-fed-max", "uint64", "only with parameters fed at run time"),
    ],
)
def test_a_hypothesis_comes_with_its_condition(core, name, dtype, words):
    (finding,) = findings_of(core, name, dtype)
    assert finding.cause == FAULTS[name].cause
    assert words in finding.sentence


@pytest.mark.parametrize(
    ("name", "dtype", "elements"),
    [
        ("threshold-keeps-nan", "float32", 1),
        ("clip-int64-low-half-signed", "int64", 2),
        ("clip-16-bit-index", "int16", 65_537),
    ],
)
def test_a_reproduction_is_the_smallest_that_fails(core, name, dtype, elements):
    (finding,) = findings_of(core, name, dtype)
    assert finding.detail.reproduction.elements == elements
