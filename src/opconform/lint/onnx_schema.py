"""Compares a spec's signatures with the operator schemas of the installed onnx package."""

from collections.abc import Iterator, Sequence

import onnx

from opconform import dtypes, limits
from opconform.errors import InputError, suggest
from opconform.graph.attributes import ONNX_KINDS, attribute_from_proto
from opconform.spec.routines import element_dtype
from opconform.spec.spec import OUTPUT_COUNT, Spec, attribute_value


def _allowed(formal: onnx.defs.OpSchema.FormalParameter) -> set[str]:
    spelled = set(map(element_dtype, formal.types))
    return {name for name, spelling in dtypes.ONNX_NAMES.items() if spelling in spelled}


def _schema(spec: Spec, version: int) -> onnx.defs.OpSchema:
    if not onnx.defs.has(spec.op):
        hint = suggest(spec.op, {schema.name for schema in onnx.defs.get_all_schemas() if not schema.domain})
        raise spec.document.error(f"ONNX has no op '{spec.op}'. {hint} If it is yours, say 'onnx: false'.", "op")
    if not onnx.defs.has(spec.op, version) or onnx.defs.get_schema(spec.op, version).since_version != version:
        history = onnx.defs.get_all_schemas_with_history()
        known = sorted(schema.since_version for schema in history if schema.name == spec.op and not schema.domain)
        cause = f"{spec.op} has no version {version} in onnx {onnx.__version__}, only {known}"
        raise spec.document.error(cause, "signatures", version)
    if onnx.defs.get_schema(spec.op, spec.opset(version)).since_version != version:
        raise spec.document.error(f"{spec.op}-{version} is no longer in force at that opset", "lowest_opset")
    return onnx.defs.get_schema(spec.op, version)


def _compare_operands(
    spec: Spec, version: int, section: str, ours: dict[str, str], formals: Sequence[onnx.defs.OpSchema.FormalParameter]
) -> Iterator[InputError]:
    option = onnx.defs.OpSchema.FormalParameterOption
    if formals and formals[-1].option == option.Variadic:
        formals = [*formals, *[formals[-1]] * (len(ours) - len(formals))]
    least = sum(formal.option != option.Optional for formal in formals)
    # Outputs that only some versions have, and inputs that only some require, are held to that by a rule.
    most = len(ours) if section == "outputs" and OUTPUT_COUNT in spec.ruled else len(formals)
    if not least <= len(ours) <= most:
        cause = f"{spec.op}-{version} has from {least} to {len(formals)} {section} in ONNX, not {len(ours)}"
        raise spec.document.error(cause, section)
    signature = spec.file.signatures[version]
    for (name, type_name), formal in zip(ours.items(), formals[: limits.VARIADIC_INPUTS], strict=False):
        optional = section == "inputs" and spec.file.inputs[name].optional
        if optional and formal.option == option.Single and name not in spec.ruled:
            raise spec.document.error(f"'{name}' is not optional in {spec.op}-{version}", section, name)
        declared, allowed = set(signature.get(type_name, [type_name])), _allowed(formal)
        keys = ("signatures", version, type_name) if type_name in signature else (section, name)
        if extra := declared - allowed:
            raise spec.document.error(f"ONNX does not allow {', '.join(sorted(extra))} in {spec.op}-{version}", *keys)
        if (missing := allowed.intersection(dtypes.USUAL) - declared) and not spec.file.helper:
            yield spec.document.error(f"ONNX also allows {', '.join(sorted(missing))} in {spec.op}-{version}", *keys)


def _compare_attributes(spec: Spec, version: int, schema: onnx.defs.OpSchema) -> None:
    ours = spec.attributes(version)
    # An attribute that only some versions require is held to that by a rule under `requires`.
    ruled = spec.ruled & ours.keys()
    for name, theirs in schema.attributes.items():
        if theirs.required and name not in ruled and not (name in ours and (ours[name].required or ours[name].of)):
            raise spec.document.error(f"{spec.op}-{version} requires the attribute '{name}'", "attributes", name)
    for name, attribute in ours.items():
        if name not in schema.attributes:
            cause = f"{spec.op}-{version} has no attribute '{name}'. {suggest(name, schema.attributes)}"
            raise spec.document.error(cause, "attributes", name)
        theirs = schema.attributes[name]
        kind = str(theirs.type).rpartition(".")[2]
        if kind != ONNX_KINDS[attribute.type]:
            raise spec.document.error(f"'{name}' is {kind} in ONNX", "attributes", name, "type")
        # Where the inputs decide a dtype, ONNX's default is 0, which names none.
        if attribute.default and theirs.default_value.type and (attribute.type != "dtype" or theirs.default_value.i):
            default = attribute_from_proto(theirs.default_value)
            default = onnx.helper.tensor_dtype_to_np_dtype(int(default)).name if attribute.type == "dtype" else default
            if attribute_value(attribute, attribute.default, next(spec.typings(version))) != default:
                raise spec.document.error(
                    f"the default of '{name}' is {default} in ONNX", "attributes", name, "default"
                )


def compare_with_onnx(spec: Spec) -> list[InputError]:
    """Raises where the spec contradicts ONNX. Returns warnings for the usual dtypes that it leaves out."""
    warnings: dict[str, InputError] = {}
    for version in spec.versions if spec.file.onnx else []:
        schema = _schema(spec, version)
        inputs = {name: operand.type for name, operand in spec.inputs(version).items()}
        for section, ours, formals in (
            ("inputs", inputs, schema.inputs),
            ("outputs", spec.file.outputs, schema.outputs),
        ):
            warnings |= {str(warning): warning for warning in _compare_operands(spec, version, section, ours, formals)}
        _compare_attributes(spec, version, schema)
    return list(warnings.values())
