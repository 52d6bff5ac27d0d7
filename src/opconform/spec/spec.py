"""A loaded spec, and the questions that the later stages ask of it."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from copy import copy
from functools import cache, cached_property, lru_cache, partial
from itertools import product
from typing import Any

import numpy as np

from opconform import limits
from opconform.adapter import Array
from opconform.errors import InputError
from opconform.spec import numbers
from opconform.spec.expression import Expression, ExpressionError
from opconform.spec.model import Attribute, Input, Setting, SpecFile, Tolerance
from opconform.spec.operators import Operand, Several
from opconform.spec.templates import extended, template_folder
from opconform.yamlfile import Document, Section

Types = Mapping[str, str]
"""The dtype of each type variable."""

Parameters = dict[str, Any]
"""A setting's values: arrays for inputs, Python values for attributes."""

OUTPUT_COUNT = "output_count"
"""The name under which expressions know how many outputs a variadic one stands for, or else a node has."""

NEGATIVE_AXIS = "negative_axis"
"""The name by which a reduction's expressions know whether it was given a negative axis."""


class Spec:
    def __init__(self, document: Document) -> None:
        self.document, self.files = extended(document, template_folder(document))
        self.file = self.document.parse(SpecFile)
        self.general = bool(self.file.shapes or (self.file.routine and not self.file.meaning))
        """Its meaning or its routine sees whole tensors, and arranges them itself."""
        self.variadic = next((name for name, operand in self.file.inputs.items() if operand.variadic), None)
        """The variadic input's name as written. In `file` and in programs, it is NAME1, NAME2 and so on."""
        if self.variadic:
            self.file = self.file.model_copy(update={"inputs": self._numbered(self.variadic)})
        self.variadic_outputs: list[str] = []
        """The outputs for which the variadic one stands: NAME1, NAME2 and so on."""
        if self.file.variadic_output:
            self._number_outputs(self.file.variadic_output)
        self.elementwise = self.file.reduction is None and not self.general
        self.tolerance = self.file.accuracy if isinstance(self.file.accuracy, Tolerance) else None
        self.list_inputs = {name for name, operand in self.file.inputs.items() if operand.shape == "list"}
        self.lists = self.list_inputs | {
            name for name, attribute in self.file.attributes.items() if attribute.type == "ints"
        }
        self.op = self.file.op
        self.versions = sorted(self.file.signatures)
        self.inputs: Callable[[int], Mapping[str, Input]] = cache(partial(_at_version, self.file.inputs))
        self.attributes: Callable[[int], Mapping[str, Attribute]] = cache(self._attributes_at)
        self._attribute_defaults = cache(self._defaults_at)

    def _numbered(self, name: str) -> dict[str, Input]:
        first = self.file.inputs[name]
        fixed = dict(list(self.file.inputs.items())[:-1]) if self.general else {}
        if list(self.file.inputs) != [*fixed, name] or first.constants:
            place = "last" if self.general else "only"
            raise self.document.error(f"a variadic input must be the {place} input, with no constants", "inputs", name)
        later = first.model_copy(update={"optional": True})
        most = limits.ROUTINE_OPERANDS if self.file.routine else limits.VARIADIC_INPUTS
        numbered = {f"{name}{n}": later if n > 1 else first for n in range(1, most + 1)}
        for taken in fixed.keys() & numbered.keys():
            raise self.document.error(f"the name '{taken}' is taken by the variadic input", "inputs", taken)
        return fixed | numbered

    def _number_outputs(self, name: str) -> None:
        file = self.file
        if name != list(file.outputs)[-1] or not (file.routine or (name in file.shapes and name in file.meaning)):
            cause = "a variadic output must be the last output, with a definition and an entry under 'shapes'"
            raise self.document.error(cause, "variadic_output")
        most = limits.ROUTINE_OPERANDS if file.routine else limits.VARIADIC_OUTPUTS
        names = self.variadic_outputs = [f"{name}{n}" for n in range(1, most + 1)]
        parts = {} if file.routine else {output: Expression(f"{name}[{place}]") for place, output in enumerate(names)}
        for taken in file.meaning.keys() & names:
            raise self.document.error(f"the name '{taken}' is taken by the variadic output", "meaning", taken)
        fixed = dict(list(file.outputs.items())[:-1])
        update = {
            "outputs": fixed | dict.fromkeys(names, file.outputs[name]),
            "optional_outputs": [*file.optional_outputs, *names[1:]],
            "meaning": file.meaning | parts,
        }
        self.file = file.model_copy(update=update)

    @cached_property
    def variadic_inputs(self) -> list[str]:
        """The inputs for which the variadic one stands."""
        return [name for name, operand in self.file.inputs.items() if operand.variadic]

    @cached_property
    def written_inputs(self) -> dict[str, Input]:
        """The inputs as the file has them: the variadic one under its own name."""
        fixed = {name: operand for name, operand in self.file.inputs.items() if not operand.variadic}
        return fixed | ({self.variadic: self.file.inputs[self.variadic_inputs[0]]} if self.variadic else {})

    def counting_outputs(self, outputs: Collection[str]) -> Parameters:
        """What the meaning must be given, beside its operands, for a node with these outputs."""
        counted = self.variadic_outputs or self.file.outputs
        places = [place for place, name in enumerate(counted, 1) if name in outputs]
        return {OUTPUT_COUNT: max(places, default=1)} if self.counts_outputs else {}

    @cached_property
    def ruled(self) -> set[str]:
        """The names that the rules under `requires` read."""
        return {name for rule in self.file.requires.values() for name in rule.names}

    @cached_property
    def counts_outputs(self) -> bool:
        return bool(self.variadic_outputs) or (self.general and OUTPUT_COUNT in self.names_used | self.ruled)

    def results(self, given: Mapping[str, Any]) -> dict[str, str]:
        """The outputs that the meaning gives, with their types: of a variadic one, only as many as are counted."""
        beyond = self.variadic_outputs[int(given.get(OUTPUT_COUNT, 1)) :]
        return dict(list(self.file.outputs.items())[: -len(beyond)]) if beyond else self.file.outputs

    def _attributes_at(self, version: int) -> dict[str, Attribute]:
        attributes = _at_version(self.file.attributes, version)
        return {name: _with_default_at(attribute, version) for name, attribute in attributes.items()}

    def broadcast(self, version: int) -> str:
        return self.file.broadcast if version >= self.file.broadcast_since else "none"

    def data_inputs(self, version: int) -> list[str]:
        """The inputs that take the generated values, as opposed to parameters."""
        return [name for name, operand in self.inputs(version).items() if operand.shape is None]

    def version_at(self, opset: int) -> int | None:
        return max((version for version in self.versions if version <= opset), default=None)

    def opset(self, version: int) -> int:
        """The ONNX opset of a model that holds this version of the op."""
        return self.file.exported_as.opset if self.file.exported_as else max(version, self.file.lowest_opset)

    def typings(self, version: int, main_dtypes: list[str] | None = None) -> Iterator[Types]:
        """Every assignment of dtypes to the type variables. The first variable's is the case's dtype."""
        signature = self.file.signatures[version]
        choices = list(signature.values())
        for chosen in product(main_dtypes or choices[0], *choices[1:]):
            yield dict(zip(signature, chosen, strict=True))

    @cached_property
    def settings(self) -> dict[str, Setting]:
        settings = dict(self.file.settings)
        if not settings and not any(
            attribute.required and not attribute.of for attribute in self.file.attributes.values()
        ):
            settings["default"] = {}
        for name, attribute in self.file.attributes.items():
            for value in attribute.values:
                settings.setdefault(_label(name, value), {name: value})
        return settings

    @cached_property
    def constant_settings(self) -> dict[str, Setting]:
        """The main settings, each with one input as a scalar."""
        return {
            (f"{main}-" if len(self.main_settings) > 1 else "") + _label(name, value): self.settings[main]
            | {name: value}
            for main in self.main_settings
            for name, operand in self.file.inputs.items()
            for value in operand.constants
        }

    @cached_property
    def main_settings(self) -> list[str]:
        return self.file.main_settings or list(self.settings)[:1]

    def parameters(
        self, setting: Setting, version: int, types: Types, input_dtype: str | None = None
    ) -> Parameters | None:
        """A setting's values at a version and typing, or None where it does not apply or does not fit."""
        inputs, attributes = self.inputs(version), self.attributes(version)
        known: dict[str, Operand] = {**types, "version": np.asarray(version)}
        if "when" in setting and not setting["when"].condition(known.__getitem__).all():
            return None
        values: Parameters = {}
        for name, expression in setting.items():
            if name in inputs:
                dtype = input_dtype or dtype_of(inputs[name].type, types)
                values[name] = _input_value(expression, _typing_for(expression, types), dtype, name in self.list_inputs)
            elif name in attributes:
                values[name] = attribute_value(attributes[name], expression, types)
            elif name != "when":
                return None
        return None if any(value is None for value in values.values()) else values

    def attribute_operands(self, version: int, types: Types, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every attribute's value: as given, or its default, or None."""
        fixed, defaults = self._attribute_defaults(version, tuple(types.items()))
        return {name: default if name in fixed else given.get(name, default) for name, default in defaults.items()}

    def _defaults_at(self, version: int, typing: tuple[tuple[str, str], ...]) -> tuple[set[str], dict[str, Any]]:
        """The attributes that the types fix, and what each attribute is when it is not given."""
        types, attributes, defaults = dict(typing), self.attributes(version), {}
        for name, attribute in attributes.items():
            default = attribute.default and attribute_value(attribute, attribute.default, types)
            defaults[name] = types[attribute.of] if attribute.of else default
        return {name for name, attribute in attributes.items() if attribute.of}, defaults

    def expressions(self, *, families: bool = True) -> Iterator[tuple[tuple[object, ...], Expression]]:
        """Every expression in the file, with the keys that lead to it. Most are in its families."""
        found: list[tuple[tuple[object, ...], Expression]] = []
        _gather_expressions(self.file if families else self.file.model_copy(update={"families": {}}), (), found)
        return iter(found)

    @cached_property
    def when_folded(self) -> "Spec":
        """The same op, with the bound that it has when a later op is folded into it."""
        assert self.tolerance and self.tolerance.folded
        other = copy(self)
        other.tolerance = self.tolerance.model_copy(
            update={"ulps": dict.fromkeys(self.tolerance.ulps, self.tolerance.folded)}
        )
        return other

    @cached_property
    def when_paired(self) -> "Spec":
        """The same op, with the bound that it has when it may be fused with the op before it."""
        assert self.tolerance and self.tolerance.paired
        other, pair = copy(self), self.tolerance.paired
        ulps = dict.fromkeys(self.tolerance.ulps, pair.ulps)
        other.tolerance = self.tolerance.model_copy(update={"ulps": ulps, "floor": pair.floor})
        return other

    @cached_property
    def _definitions(self) -> list[Expression]:
        """Those of the meaning, and those that readings put in their place."""
        readings = [reading for corner in self.file.corners.values() for reading in corner.readings.values()]
        return [*self.file.meaning.values(), *(other for reading in readings for other in reading.set.values())]

    @cached_property
    def names_used(self) -> set[str]:
        return {name for expression in self._definitions for name in expression.names}

    @cached_property
    def inputs_whose_dtype_is_read(self) -> list[str]:
        names = {name for _, expression in self.expressions(families=False) for name in expression.names}
        return [name for name in self.file.inputs if f"{name}.dtype" in names]

    @cached_property
    def is_a_sum(self) -> bool:
        """Whether it combines many elements into one, as a contraction or a reduction does."""
        return "contract" in self.functions_used or self.file.reduction is not None

    @cached_property
    def functions_used(self) -> set[str]:
        return {function for expression in self._definitions for function in expression.functions}

    @cached_property
    def inherits_accuracy(self) -> bool:
        """Its meaning calls other specs or gives itself room, so its answers are intervals even for exact inputs."""
        return "within" in self.functions_used or any(expression.calls for expression in self._definitions)

    def located(self, error: ExpressionError) -> InputError:
        keys = next((keys for keys, expression in self.expressions() if expression is error.expression), ())
        return self.document.error(str(error), *keys)


def _at_version(operands: Mapping[str, Any], version: int) -> dict[str, Any]:
    return {name: operand for name, operand in operands.items() if operand.applies_to(version)}


def _with_default_at(attribute: Attribute, version: int) -> Attribute:
    if not attribute.default or attribute.default.names != {"version"}:
        return attribute
    value = np.asarray(attribute.default.evaluate(lambda _: np.asarray(version))).item()
    return attribute.model_copy(update={"default": Expression(repr(value))})


def _label(name: str, value: Expression) -> str:
    return name + "".join(c for c in value.text if c.isascii() and (c.isalnum() or c in ".-"))


def dtype_of(type_name: str, types: Types) -> str:
    return types.get(type_name, type_name)


def content(value: Any) -> Hashable:
    """Equal only for operands that are the same bit for bit. A float goes by its text, since 0.0 equals -0.0."""
    return (value.dtype, value.shape, value.tobytes()) if isinstance(value, np.ndarray) else repr(value)


def as_operand(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return numbers.widen(value)
    if isinstance(value, (tuple, list)):
        if isinstance(value, Several) or any(isinstance(item, str) for item in value):
            return Several(value)
        return np.array(value, np.float64 if any(isinstance(item, float) for item in value) else np.int64)
    return value if value is None or isinstance(value, str) else numbers.widen(np.asarray(value))


def attribute_value(attribute: Attribute, expression: Expression, types: Types) -> Any:
    """The Python value that a node carries, or None if the attribute's type cannot hold it."""
    return _attribute_value(attribute.type, expression, _typing_for(expression, types))


def _typing_for(expression: Expression, types: Types) -> tuple[tuple[str, str], ...]:
    return tuple([item for item in types.items() if item[0] in expression.names])


@lru_cache(maxsize=4096)
def _input_value(expression: Expression, types: tuple[tuple[str, str], ...], dtype: str, whole: bool) -> Array | None:
    return _stored(_numbers(expression, dict(types).__getitem__, whole), dtype)


@lru_cache(maxsize=4096)
def _attribute_value(kind: str, expression: Expression, types: tuple[tuple[str, str], ...]) -> Any:
    lookup = dict(types).__getitem__
    if kind == "bool":
        return bool(expression.condition(lookup))
    if kind in ("string", "dtype"):
        text = expression.evaluate(lookup)
        if not isinstance(text, str):
            raise ExpressionError("a string attribute needs text, in inner quotes: \"'text'\"", expression)
        return text
    if kind == "strings":
        if not isinstance(texts := expression.evaluate(lookup), Several):
            raise ExpressionError("a list of texts is needed, each in inner quotes", expression)
        return tuple(texts)
    stored = _stored(_numbers(expression, lookup, kind == "ints"), "int64" if "int" in kind else "float32")
    if stored is None:
        return None
    return tuple(stored.ravel().tolist()) if kind in ("ints", "floats") else stored.item()


def _numbers(expression: Expression, lookup: Callable[[str], Any], whole: bool) -> Array:
    value = expression.tensor(lookup)
    if whole and not numbers.is_integral(value):
        raise ExpressionError("a list of axes or sizes holds integers", expression)
    return value


def _stored(value: Array, dtype: str) -> Array | None:
    return numbers.narrow(value, dtype) if numbers.fits(value, dtype).all() else None


@cache
def _keys_by_field(section: type[Section]) -> dict[str, str]:
    return {name: field.alias or name for name, field in section.model_fields.items()}


def _gather_expressions(item: Any, keys: tuple[object, ...], found: list[Any]) -> None:
    children: Iterable[tuple[object, Any]] = ()
    if isinstance(item, (list, tuple)):
        children = enumerate(item)
    elif isinstance(item, dict):
        children = item.items()
    elif isinstance(item, Section):
        children = [(key, getattr(item, name)) for name, key in _keys_by_field(type(item)).items()]
    for key, child in children:
        if isinstance(child, Expression):
            found.append(((*keys, key), child))
        elif child and not isinstance(child, (str, int, float)):
            _gather_expressions(child, (*keys, key), found)
