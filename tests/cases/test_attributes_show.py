"""In every dtype of an op that has settings, some case catches a backend that ignores an operand or mixes them up."""

from collections import defaultdict
from fnmatch import fnmatchcase
from itertools import permutations

import pytest

from opconform import dtypes
from opconform.lint.mutants import with_tested_node
from opconform.sources.catalogue.build import build_case
from support.own_cases import LIBRARY, ONNX_OPS, plans_alone
from support.stand_ins import outcome_of, right_outputs

ALIKE = {
    "Mod/uint*": "the two remainders differ only in sign",
    "Ge[lG]*/*float16/*": "every value is tried, and the two forms differ by less than the formula's own cancellation",
    "IsInf/float8_e4m3fn*": "the dtype has no infinity",
    "IsInf/float8_e5m2fnuz/*": "the dtype has no infinity",
}
CASTS_WITH_ATTRIBUTES = {*dtypes.GROUPS["floats"], "int64"}
"""`saturate` and `round_mode` concern the float8 that is cast to, and are tried only from these dtypes."""


def ignorable(spec):
    attributes = spec.attributes(spec.versions[-1])
    optional = [name for name, declared in spec.inputs(spec.versions[-1]).items() if declared.optional]
    return [
        name
        for name, declared in attributes.items()
        if not (declared.required or declared.of or name in spec.file.no_effect)
    ] + ([] if spec.variadic else optional)


SPECS = [LIBRARY[op] for op in ONNX_OPS if not LIBRARY[op].general]
OPS = [spec.op for spec in SPECS if ignorable(spec) or len(spec.settings) > 1]


def small_plans(spec):
    """By dtype, those of the op alone at its newest version."""
    by_dtype = defaultdict(list)
    for plan in plans_alone(spec.op):
        if plan.version == spec.versions[-1] and plan.elements < 5_000:
            by_dtype[plan.dtype].append(plan)
    return by_dtype


def is_caught(case, mistaken):
    try:
        return outcome_of(case, right_outputs(mistaken, LIBRARY), LIBRARY).startswith("wrong")
    except ValueError:
        return True  # the mistake makes the operands invalid, so it has no right answer to give


def is_missed_if_ignored(plans, name):
    for plan in plans:
        if name in plan.parameters or (plan.combination and name in plan.spec.file.inputs):
            case = build_case(plan, LIBRARY, 0)
            kept = {
                part: {key: value for key, value in getattr(case.node, part).items() if key != name}
                for part in ("attributes", "inputs")
            }
            if is_caught(case, with_tested_node(case, **kept)):
                return False
    return True


def settings_mixed_up(plans):
    """Among the cases that hold every listed value."""
    cases = {
        plan.id.split("/")[3]: build_case(plan, LIBRARY, 0)
        for plan in plans
        if plan.layout.name == "values" and plan.form in ("plain", "attribute")
    }
    for (name, case), (other_name, other) in permutations(cases.items(), 2):
        if not is_caught(case, with_tested_node(case, attributes=other.node.attributes)):
            yield f"{name} as {other_name}"


@pytest.mark.parametrize("op", OPS)
def test_a_backend_that_ignores_an_operand_or_takes_another_setting_is_caught(op):
    spec, missed = LIBRARY[op], []
    for dtype, plans in small_plans(spec).items():
        if op.startswith("Cast") and dtype not in CASTS_WITH_ATTRIBUTES:
            continue
        missed += [f"{op}/{dtype}/{name}" for name in ignorable(spec) if is_missed_if_ignored(plans, name)]
        missed += [f"{op}/{dtype}/{pair}" for pair in settings_mixed_up(plans)]
    assert [miss for miss in missed if not any(fnmatchcase(miss, glob) for glob in ALIKE)] == []
    assert all(any(fnmatchcase(miss, glob) for miss in missed) for glob in ALIKE if fnmatchcase(op, glob.split("/")[0]))
