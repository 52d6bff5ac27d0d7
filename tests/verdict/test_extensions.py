"""Faults in printing, gradients and in-place forms are each caught by core's own cases, for the right reason."""

from fnmatch import fnmatch

import numpy as np
import pytest

from opconform.backends.driver import Driver
from opconform.backends.registry import resolve
from opconform.oracle.answers import expect
from opconform.sources.catalogue.build import build_case
from opconform.verdict.judge import judge
from opconform.verdict.records import shows
from support.commands import ROOT

ADAPTER = ROOT / "tests/support/planted_effects.py"

# For each fault: the cases that must catch it, the outcome, and words of the message.
FAULTS = {
    "dropped": ("Print/*/effect", "wrong-effect", "printed 0 records, not 1"),
    "doubled": ("Print/*/effect", "wrong-effect", "printed 2 records, not 1"),
    "reordered": ("Print/*/effect-order", "wrong-effect", "lacks the message 'alpha'"),
    "while-compiling": ("Print/*/effect", "wrong-effect", "printed while compiling"),
    "stale": ("Print/*/payload-2x3", "wrong-effect", "of run 2: it shows"),
    "late": ("Print/*/effect", "wrong-effect", "printed 0 records"),
    "to-stderr": ("Print/*/effect", "wrong-effect", "printed 0 records"),
    "dropped-if-unused": ("Print/*/effect-unused", "wrong-effect", "printed 0 records"),
    "equal-ops-merged": ("Print/*/effect-twice", "wrong-effect", "printed 1 record, not 2"),
    "message-as-format": ("Print/*/braces/*", "wrong-effect", "lacks the message"),
    "message-as-printf": ("Print/*/percent/*", "wrong-effect", "lacks the message"),
    "message-one-line": ("Print/*/newline/*", "wrong-effect", "lacks the message"),
    "message-ascii": ("Print/*/non-ascii/*", "wrong-effect", "lacks the message"),
    "message-escaped": ("Print/*/quotes/*", "wrong-effect", "lacks the message"),
    "message-always": ("Print/*/empty-message/*", "wrong-effect", "message line is there"),
    "column-major": ("Print/*/payload-2x3", "wrong-effect", "it shows"),
    "shown-through-float32": ("Print/1/int64/*/payload-*", "wrong-effect", "it shows"),
    "first-n-off-by-one": ("Print/*/first-2/*", "wrong-effect", "run 3 of"),
    "first-0-is-none": ("Print/*/first-0/*", "wrong-effect", "printed 0 records"),
    "ops-count-together": ("Print/*/attributes-two-ops", "wrong-effect", "printed"),
    "phases-count-together": ("Print/*/both-first-2/*", "wrong-effect", "printed 0 records, not 2"),
    "phase-ignored": ("Print/*/attributes-phase", "wrong-effect", "printed 2 records, not 1"),
    "is-forward-ignored": ("Print/*/backward-op-*", "wrong-effect", "printed"),
    "backward-shows-value": ("Print/*/attributes-phase", "wrong-effect", "of the gradient"),
    "summarize-ignored": ("Print/*/summarize-3/*", "wrong-effect", "20 elements, not 3"),
    "summarize-0-is-all": ("Print/*/summarize-0/*", "wrong-effect", "30 elements, not 0"),
    **{
        f"{line}-always": ("Print/*/no-*/attributes", "wrong-effect", f"{line} line is there")
        for line in ("name", "lod", "shape", "layout", "dtype")
    },
    "lines-reordered": ("Print/*/all-lines/*", "wrong-effect", "come in the order"),
    "shape-reversed": ("Print/*/all-lines/*", "wrong-effect", "shape line says"),
    "lod-first-level": ("Print/*/attributes-nested-lod", "wrong-effect", "lod line says"),
    "lod-lost": ("Print/*/lod", "wrong-shape", "sequence offsets"),
    "upstream-ignored": ("Print/*/gradient", "wrong-value", "dx"),
    "upstream-sign-lost": ("Clip/*/gradient", "wrong-value", "dx"),
    "gradient-ignores-min": ("Clip/*/gradient", "wrong-value", "dx"),
    "gradient-ignores-max": ("Clip/*/gradient", "wrong-value", "dx"),
    "twice-at-bound": ("Clip/*/gradient", "wrong-value", "dx"),
    "gradient-at-alpha": ("ThresholdedRelu/*/gradient", "wrong-value", "dx"),
    "gradient-from-overwritten": ("ThresholdedRelu/*/in-place-gradient", "wrong-value", "dx"),
    "clip-gradient-from-overwritten": ("Clip/*/in-place-gradient", "wrong-value", "dx"),
    "in-place-on-a-copy": ("*/in-place-len131", "wrong-effect", "not written into the buffer"),
    "in-place-misses-last": ("Clip/*/in-place-len131", "wrong-effect", "not written into the buffer"),
    "always-in-place": ("Clip/*/vector-bounds", "wrong-effect", "was overwritten"),
    "alpha-truncated": ("ThresholdedRelu/*/integers-*", "wrong-value", "y"),
    "takes-dtype-of-bounds": ("Clip/*/float32-bounds", "wrong-dtype", "float32, not float64"),
}


def verdicts(fault, glob, core, library):
    plans = [plan for plan in core.plans if plan.scenario.extension and plan.data is None and fnmatch(plan.id, glob)]
    with Driver(resolve(f"{ADAPTER},fault={fault}")) as driver:
        for plan in plans:
            if plan.scenario.extension in driver.greeting.extensions:
                case = build_case(plan, library, seed=0)
                (observation,) = driver.observe([case], library)
                yield judge(case, expect(case, library), observation, library, driver.greeting.mapping.records)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault, core, library):
    glob, outcome, words = FAULTS[fault]
    failure = next((verdict for verdict in verdicts(fault, glob, core, library) if verdict.failed), None)
    assert failure and failure.outcome == outcome
    assert words in (failure.mismatch.output if failure.mismatch else failure.message)


@pytest.mark.parametrize(
    ("variant", "glob"),
    [("", "*"), ("chatty", "Print/*"), ("gradient-first", "Print/*-phase"), ("half-at-bound", "Clip/*/gradient")],
)
def test_a_right_backend_passes(variant, glob, core, library):
    assert {verdict.outcome for verdict in verdicts(variant, glob, core, library)} == {"pass"}


@pytest.mark.parametrize(
    ("token", "element", "right"),
    [
        ("0.333", np.float32(1 / 3), True),
        ("0.334", np.float32(1 / 3), False),
        ("0.000000", np.float64(1e-300), True),
        ("1e+300", np.float64(1e300), True),
        ("inf", np.float64(1e300), False),
        ("16777216.000000", np.int32(2**24 + 1), False),
        ("65500.", np.float16(65504), True),
        ("-NaN", np.float32("nan"), True),
        ("0", np.float32("nan"), False),
        ("True", np.True_, True),
        ("1e999999", np.float32(1), False),
    ],
)
def test_a_printed_number_is_judged_to_its_digits(token, element, right):
    assert shows(token, np.asarray(element)) is right
