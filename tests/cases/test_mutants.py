"""Mutants of every spec: some case catches a backend that ignores an attribute or an optional input."""

import onnx
import pytest

from opconform.lint.cover import Catches
from opconform.lint.mutants import gives, has_no_effect, ignorable, ignoring
from support.own_cases import LIBRARY, ONNX_OPS, plans_alone

OPTIONAL = onnx.defs.OpSchema.FormalParameterOption.Optional
NEWEST = onnx.defs.onnx_opset_version()
TRIES_WITHOUT_EFFECT = 8
GIVE_NO_FLOATS = {("Constant", f"value_{kind}") for kind in ("int", "ints", "string", "strings")}
ONLY_TYPE = {("SequenceEmpty", "dtype")}  # it changes no value, but with another dtype the graph is not valid


def has_operands_to_ignore(op):
    schemas = [onnx.defs.get_schema(op, opset) for opset in range(7, 1 + NEWEST) if onnx.defs.has(op, opset)]
    return any(schema.attributes or any(formal.option == OPTIONAL for formal in schema.inputs) for schema in schemas)


OPS = list(filter(has_operands_to_ignore, ONNX_OPS))


def operands_to_ignore(spec, version):
    names = [name for name in ignorable(spec, version) if (spec.op, name) not in ONLY_TYPE]
    assert set(names) <= {*spec.attributes(version), *spec.inputs(version)}, f"{spec.op}-{version} lacks an attribute"
    schema = onnx.defs.get_schema(spec.op, version)
    assert len(spec.inputs(version)) >= len(schema.inputs), f"{spec.op}-{version} lacks an input"
    return names


def names_the_dtype(spec, version, name):
    """Where such an attribute gives the case its dtype, a float32 case may only spell the default out."""
    declared = spec.attributes(version).get(name)
    return declared is not None and declared.of == next(iter(spec.file.signatures[version]))


@pytest.mark.parametrize("op", OPS)
def test_a_backend_that_ignores_an_operand_is_caught_in_every_version_and_in_float32(op, thorough):
    spec, faults, shown_in_float32 = LIBRARY[op], [], {}
    everything = sorted(plans_alone(op), key=lambda plan: (plan.elements > 2_000, not plan.elements))
    for version in spec.versions if thorough else spec.versions[-1:]:
        plans = [plan for plan in everything if plan.version == version]
        in_float32 = [plan for plan in plans if plan.dtype == "float32"]
        floats, others = Catches(in_float32, LIBRARY), Catches([p for p in plans if p.dtype != "float32"], LIBRARY)
        for name in operands_to_ignore(spec, version):
            mutants = ignoring(name, plans)
            if has_no_effect(spec, version, name):
                giving = [plan for plan in plans if gives(plan, name)]
                tried = [plan for plan in giving if any(mutant.reaches(plan) for mutant in mutants)]
                if not giving:
                    faults.append(f"{op}-{version}: no case gives {name}, which a backend must at least accept")
                elif (
                    Catches(tried[: None if thorough else TRIES_WITHOUT_EFFECT], LIBRARY).survivors(mutants) != mutants
                ):
                    faults.append(f"{op}-{version}: {name} is under no_effect, but ignoring it is caught")
            elif mutants and not (survivors := floats.survivors(mutants)):
                shown_in_float32[name] = True
            elif not mutants or others.survivors(survivors):
                faults.append(f"{op}-{version}: no case catches a backend that ignores {name}")
            elif in_float32 and (op, name) not in GIVE_NO_FLOATS and not names_the_dtype(spec, version, name):
                shown_in_float32.setdefault(name, False)
    faults += [
        f"{op}: no float32 case catches a backend that ignores {name}"
        for name, shown in shown_in_float32.items()
        if not shown
    ]
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)
    assert spec.file.no_effect.keys() <= {name for version in spec.versions for name in ignorable(spec, version)}
