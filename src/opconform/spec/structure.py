"""Checks that a spec's parts refer to each other properly. Every spec passes these when it loads."""

import graphlib
import keyword
import math
from collections.abc import Collection, Iterable

from opconform import dtypes, limits
from opconform.errors import suggest
from opconform.spec.accumulation import ACCUMULATION
from opconform.spec.contractions import CONTRACTIONS
from opconform.spec.expression import CONSTANTS, NAMED_FUNCTIONS
from opconform.spec.family_checks import check_families
from opconform.spec.folds import FOLDS
from opconform.spec.kernels import KERNELS
from opconform.spec.model import Scenario, Setting
from opconform.spec.primitives import PRIMITIVES
from opconform.spec.routines import BODY_INPUT_TYPES, RESULT_TYPES
from opconform.spec.several import SEVERAL
from opconform.spec.spec import NEGATIVE_AXIS, OUTPUT_COUNT, Spec

EFFECT_NAMES = ("run", "backward", "size")
_ARRANGING = {*PRIMITIVES, *ACCUMULATION, *SEVERAL, *KERNELS, "[]", "[:]", "[*]"}
_TENSORS = ("tensor", "sparse_tensor")


def _require(spec: Spec, kind: str, names: Iterable[str], known: Collection[str], *keys: object) -> None:
    for name in names:
        if name not in known:
            raise spec.document.error(f"unknown {kind} '{name}'. {suggest(name, known)}", *keys, name)


def _type_variables(spec: Spec) -> list[str]:
    return list(dict.fromkeys(name for signature in spec.file.signatures.values() for name in signature))


def _check_reduction(spec: Spec, version: int, axes: str) -> None:
    inputs, attributes = spec.inputs(version), spec.attributes(version)
    if len(inputs.keys() - spec.list_inputs) > 1 or spec.file.gradient or spec.file.avoid:
        raise spec.document.error(
            "a reduction takes one input and its axes, with no 'gradient' or 'avoid'", "reduction"
        )
    integers = [name for name, attribute in attributes.items() if attribute.type in ("int", "ints")]
    integers += [
        name for name, operand in inputs.items() if operand.shape == "list" and operand.type in dtypes.INTEGERS
    ]
    _require(spec, f"integer attribute or list input at version {version}:", [axes], integers, "reduction", "axes")


def _check_tolerance(spec: Spec) -> None:
    for signature in spec.file.signatures.values() if spec.tolerance else ():
        results = {dtype for name in spec.file.outputs.values() for dtype in signature.get(name, [name])}
        if spec.tolerance and (missing := sorted(results & set(dtypes.FLOATS) - spec.tolerance.ulps.keys())):
            raise spec.document.error(f"'ulps' gives no bound for {missing[0]}", "accuracy", "ulps")


def _check_routine(spec: Spec) -> None:
    file = spec.file
    _require(spec, "routine", [file.routine] if file.routine else [], RESULT_TYPES, "routine")
    for name, attribute in file.attributes.items():
        if (attribute.type == "graph" and file.routine not in BODY_INPUT_TYPES) or (
            attribute.type == "type" and not file.routine
        ):
            raise spec.document.error(f"'{attribute.type}' is for an op whose routine takes one", "attributes", name)
    if not file.routine or file.meaning:
        return
    for key in ("shapes", "reduction", "gradient", "scenarios"):
        if getattr(file, key):
            raise spec.document.error(f"an op that has only a routine takes no '{key}'", key)
    for name, corner in file.corners.items():
        if not corner.may_refuse or any(reading.model_fields_set != {"why"} for reading in corner.readings.values()):
            raise spec.document.error("a routine's corner can only let a backend refuse", "corners", name)


def _check_general(spec: Spec) -> None:
    file = spec.file
    # The first may be left out only by an op that requires none, as the recurrences do.
    all_optional = len(file.outputs) > 1 and file.outputs.keys() <= set(file.optional_outputs)
    _require(spec, "output", file.optional_outputs, list(file.outputs)[not all_optional :], "optional_outputs")
    if not spec.general:
        if file.requires:
            raise spec.document.error("'requires' is for an op with 'shapes'", "requires")
        if not file.inputs:
            raise spec.document.error("an op needs 'inputs', unless it has 'shapes'", "inputs")
        for name, attribute in file.attributes.items():
            if attribute.type in ("floats", "strings", *_TENSORS):
                raise spec.document.error(f"'{attribute.type}' is for an op with 'shapes'", "attributes", name, "type")
        return
    if not file.shapes:
        return
    written = list(
        dict.fromkeys(file.variadic_output if name in spec.variadic_outputs else name for name in file.outputs)
    )
    _require(spec, "output", file.shapes, list(map(str, written)), "shapes")
    if missing := [name for name in written if name not in file.shapes]:
        raise spec.document.error(f"the output '{missing[0]}' has no shape", "shapes")
    if file.reduction or file.gradient:
        raise spec.document.error("an op with 'shapes' has no 'reduction' or 'gradient'", "shapes")


def _check_format(spec: Spec) -> None:
    """Format 1 is as it was released, so that a spec which says so is read alike by every release."""
    if spec.file.format > 1:
        return
    later: list[tuple[object, ...]] = [
        (key,) for key in ("optional_outputs", "shapes", "requires", "routine") if getattr(spec.file, key)
    ]
    accuracy_keys = ("unit", "typical", "folded", "paired", "exact")
    later += [("accuracy", key) for key in accuracy_keys if getattr(spec.tolerance, key, None)]
    for keys in later:
        raise spec.document.error(f"'{keys[-1]}' needs 'format: 2'", *keys)
    for keys, expression in spec.expressions():
        for call in expression.calls:
            hint = suggest(call.op, NAMED_FUNCTIONS)
            raise spec.document.error(f"unknown function '{call.op}'. {hint} Calling a spec needs 'format: 2'.", *keys)


def _check_operands(spec: Spec) -> None:
    file = spec.file
    for version, signature in file.signatures.items():
        known = [*signature, *dtypes.ALL]
        for name, operand in spec.inputs(version).items():
            _require(spec, f"type at version {version}:", [operand.type], known, "inputs", name)
        for name, type_name in file.outputs.items():
            _require(spec, f"type at version {version}:", [type_name], known, "outputs", name)
        for name, attribute in spec.attributes(version).items():
            if attribute.of or (attribute.type == "dtype" and (attribute.required or not spec.general)):
                _require(spec, "type variable under 'of':", [attribute.of or ""], signature, "attributes", name)
            if attribute.type in _TENSORS or attribute.holds:
                _require(spec, "type under 'holds':", [attribute.holds or ""], known, "attributes", name)
            if attribute.type in _TENSORS and (attribute.default or attribute.values):
                cause = "a tensor has no 'default' or 'values': the meaning says what its absence means"
                raise spec.document.error(cause, "attributes", name)
            if name in spec.inputs(version):
                raise spec.document.error(f"'{name}' is also an input at version {version}", "attributes", name)
        if not spec.general and spec.data_inputs(version)[:1] != list(file.inputs)[:1]:
            raise spec.document.error("the first input must be in every version, with no fixed shape", "inputs")
        if file.reduction:
            _check_reduction(spec, version, file.reduction.axes)
    if not spec.general and spec.list_inputs - ({file.reduction.axes} if file.reduction else set()):
        raise spec.document.error("only a reduction's axes can be a list", "inputs", min(spec.list_inputs))
    if file.onnx and file.exported_as:
        raise spec.document.error("'exported_as' is for an op with 'onnx: false'", "exported_as")


def _check_names(spec: Spec) -> None:
    file = spec.file
    upstream = [file.gradient.upstream] if file.gradient else []
    taken = {
        *CONSTANTS,
        *(() if spec.general and not file.effect else EFFECT_NAMES),
        *keyword.kwlist,
        "when",
        "version",
        *([OUTPUT_COUNT] if spec.counts_outputs else []),
    }
    sections = {
        "signatures": _type_variables(spec),
        "inputs": [*file.inputs, *([spec.variadic] if spec.variadic else [])],
        "attributes": [name for name in file.attributes if name not in file.inputs],
        "gradient": upstream,
        "meaning": list(file.meaning),
    }
    for section, names in sections.items():
        for name in names:
            if name in taken:
                raise spec.document.error(f"the name '{name}' is taken: choose another", section, name)
            taken.add(name)
    for name in (*file.outputs, *([file.gradient.result] if file.gradient else [])):
        if name not in file.meaning and (file.meaning or not file.routine):
            raise spec.document.error(f"the result '{name}' has no definition", "meaning")


def _check_expressions(spec: Spec) -> None:
    file = spec.file
    types = _type_variables(spec)
    data = [name for name in spec.written_inputs if name not in spec.list_inputs]
    data += [OUTPUT_COUNT] if spec.counts_outputs else []
    lists = spec.lists
    listed = lists | {name for name, attribute in file.attributes.items() if attribute.type in ("floats", "strings")}
    operands = [*types, "version", *data, *(f"{name}.dtype" for name in file.inputs), *file.attributes]
    defined = [*operands, *file.meaning, *([file.gradient.upstream] if file.gradient else [])]
    parameters = [
        *types,
        *file.attributes,
        *(name for name, operand in file.inputs.items() if operand.shape is not None),
    ]
    for keys, expression in spec.expressions(families=False):
        lists_values = keys[0] == "values" or (keys[0] == "scenarios" and keys[2] == "values")
        computes = keys[0] in ("meaning", "corners", "accuracy", "shapes", "requires")
        if computes and spec.general:
            _require(spec, "name", sorted(expression.names), [*defined, *spec.list_inputs], *keys)
            continue
        if arranging := expression.functions & _ARRANGING:
            named = f"{min(arranging)}()" if min(arranging).isidentifier() else "an index or a spread list"
            raise spec.document.error(f"{named} belongs in the meaning of an op with 'shapes'", *keys)
        if expression.calls and keys[0] != "meaning":
            raise spec.document.error("only a meaning can call another spec", *keys)
        if computes:
            known = [name for name in defined if name not in lists] + ([NEGATIVE_AXIS] if file.reduction else [])
        elif keys[0] == "reduction":
            known = [*parameters, "version"]
        elif keys[0] == "attributes" and keys[-1] == "default" and expression.names == {"version"}:
            known = ["version"]
        elif keys[0] == "fill":
            known = [*types, str(keys[1])]
        elif keys[0] == "avoid":
            known = [*parameters, *data]
        elif keys[-1] == "when":
            known = [*types, "version"]
        elif keys[0] == "effect":
            known = [*types, *file.attributes, *EFFECT_NAMES]
        elif keys[0] == "scenarios" and keys[2] == "keep":
            known = [*parameters, next(iter(file.inputs))]
        else:
            known = parameters if lists_values else types
        _require(spec, "name", sorted(expression.names), known, *keys)
        gives_list = (keys[0] == "attributes" and keys[1] in listed) or (not computes and keys[-1] in listed)
        if expression.is_list and not (lists_values or gives_list):
            raise spec.document.error(f"'{expression.text}' makes a list, which only 'values' and axes take", *keys)
        if gives_list and not expression.is_list:
            raise spec.document.error(f"a list is needed, as in [{expression.text}]", *keys)
        if (folds := expression.functions & {*FOLDS, *CONTRACTIONS}) and not (
            computes and (spec.variadic or file.reduction)
        ):
            cause = f"{min(folds)}() folds a slice, so it belongs in the meaning of a reduction or a variadic op"
            raise spec.document.error(cause, *keys)


def _check_definitions(spec: Spec) -> None:
    file = spec.file
    needs = {name: expression.names & file.meaning.keys() for name, expression in file.meaning.items()}
    depth = {name: expression.depth for name, expression in file.meaning.items()}
    for corner_name, corner in file.corners.items():
        for label, reading in corner.readings.items():
            keys = ("corners", corner_name, "readings", label)
            _require(spec, "definition", reading.set, file.meaning, *keys, "set")
            _require(spec, "definition", reading.between, file.meaning, *keys, "between")
            _require(spec, "output", reading.types, file.outputs, *keys, "types")
            _require(spec, "output", reading.any_size, file.outputs, *keys, "any_size")
            if (reading.holds or reading.any_size) and not spec.general:
                raise spec.document.error("'holds' and 'any_size' are for an op with 'shapes'", *keys)
            for name, expression in reading.set.items():
                needs[name] |= expression.names & file.meaning.keys() - {name}
                depth[name] += expression.depth
    try:
        for name in graphlib.TopologicalSorter(needs).static_order():
            depth[name] += max((depth[other] for other in needs[name]), default=0)
            if depth[name] > limits.DEFINITION_DEPTH:
                cause = f"'{name}' and what it uses nest past the limit of {limits.DEFINITION_DEPTH} levels"
                raise spec.document.error(cause, "meaning", name)
    except graphlib.CycleError as error:
        cycle = error.args[1]
        raise spec.document.error(f"defined in a circle: {' -> '.join(cycle)}", "meaning", cycle[0]) from None
    if math.prod(len(corner.readings) for corner in file.corners.values()) > limits.READING_COMBINATIONS:
        cause = f"the readings combine in more ways than the limit of {limits.READING_COMBINATIONS:,}"
        raise spec.document.error(cause, "corners")


def check_setting(spec: Spec, setting: Setting, owner: Spec, *keys: object) -> None:
    """`setting` gives parameters of `spec`'s op, and is written in `owner`'s file."""
    file = spec.file
    inputs = {name: operand for name, operand in file.inputs.items() if operand.shape is not None}
    # A later operand may be given too, as a scalar.
    scalars = [] if spec.variadic else list(file.inputs)[1:]
    _require(owner, f"parameter of {spec.op}:", setting, [*inputs, *scalars, *file.attributes, "when"], *keys)
    required = [name for name, operand in inputs.items() if not operand.optional]
    required += [name for name, attribute in file.attributes.items() if attribute.required and not attribute.of]
    if missing := [name for name in required if name not in setting]:
        raise owner.document.error(f"{spec.op} requires '{missing[0]}', and this setting gives no value", *keys)


def _check_scenario(spec: Spec, name: str, scenario: Scenario) -> None:
    keys = ("scenarios", name)
    if isinstance(scenario.settings, dict):
        for label, setting in scenario.settings.items():
            check_setting(spec, setting, spec, *keys, "settings", label)
    else:
        _require(spec, "setting", scenario.settings or [], spec.settings, *keys, "settings")
    _require(spec, "setting", scenario.then, spec.settings, *keys, "then")
    _require(spec, "input", scenario.values, _valued_inputs(spec), *keys, "values")
    for key, section in (("gradient", "gradient"), ("watch", "effect")):
        if getattr(scenario, key) and not getattr(spec.file, section):
            raise spec.document.error(f"'{key}' needs the spec to have a section '{section}'", *keys, key)
    for key in ("gradient", "in_place", "strided", "watch", "lod", "parameter_shape", "parameter_type"):
        if getattr(scenario, key) and not scenario.extension:
            raise spec.document.error(f"'{key}' is outside ONNX, so name an 'extension'", *keys, key)
    chain_keys = ("before", "after", "keep") if spec.file.format == 1 else ()
    for key in (*chain_keys, "parameters_through", "then", "parameter_shape", "in_place", "lod"):
        if getattr(scenario, key) and spec.file.reduction:
            raise spec.document.error(f"a reduction cannot have '{key}'", *keys, key)
    if (scenario.gradient or scenario.in_place) and (scenario.before or scenario.after):
        raise spec.document.error("a gradient or in-place case cannot be a chain", *keys)
    if scenario.unused and not scenario.after:
        raise spec.document.error("'unused' needs a step 'after', to give the program an output", *keys, "unused")
    if scenario.runs * max(map(math.prod, scenario.shapes)) > limits.TENSOR_ELEMENTS:
        raise spec.document.error(f"all runs together are past the limit of {limits.TENSOR_ELEMENTS:,} elements", *keys)


def _valued_inputs(spec: Spec) -> list[str]:
    inputs = [name for name, operand in spec.written_inputs.items() if operand.shape is None]
    return [*inputs, *([spec.file.gradient.upstream] if spec.file.gradient else [])]


def check_structure(spec: Spec) -> None:
    file = spec.file
    _check_format(spec)
    _check_routine(spec)
    _check_general(spec)
    _check_operands(spec)
    _check_names(spec)
    _check_expressions(spec)
    _check_definitions(spec)
    _check_tolerance(spec)
    _require(spec, "input", file.fill, _valued_inputs(spec), "fill")
    for name, operand in file.inputs.items():
        if operand.constants and (operand.shape is not None or len(spec.data_inputs(operand.since)) < 2):
            raise spec.document.error("'constants' is for one of several data inputs", "inputs", name, "constants")
    _require(spec, "input", file.values, _valued_inputs(spec), "values")
    _require(spec, "setting", file.main_settings, spec.settings, "main_settings")
    if not (file.helper or spec.general):
        if not spec.settings:
            raise spec.document.error("a required attribute needs 'values' or 'settings'", "attributes")
        for name, setting in spec.settings.items():
            check_setting(spec, setting, spec, "settings", name)
    for name, scenario in file.scenarios.items():
        _check_scenario(spec, name, scenario)
    check_families(spec)
