"""Draws one valid use of an op from its spec: from its settings, or from a row of one of its families."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, Node
from opconform.sources.catalogue.choices import Choices, Combination
from opconform.sources.catalogue.covering import Constraint
from opconform.sources.catalogue.family_inputs import PresentInput, declared_shape, make_tensor, present_inputs
from opconform.sources.catalogue.family_parameters import parameters_of
from opconform.sources.catalogue.family_plans import constraints_of
from opconform.sources.fuzz.chance import Chance
from opconform.sources.fuzz.draft import Misfit
from opconform.sources.fuzz.typings import kind_of
from opconform.sources.fuzz.values import Shape, is_ordinary
from opconform.spec.families import Family
from opconform.spec.library import Library
from opconform.spec.spec import OUTPUT_COUNT, Parameters, Spec, Types, attribute_value, dtype_of

_ROWS_TRIED = 24
_ROWS_BEFORE_ANY_SHAPE = 10
_MOST_OPERANDS = 4
_USUAL_OPTION = 0.25


@dataclass(frozen=True)
class Slot:
    """An input that takes a tensor of its own, as opposed to a parameter such as a list of axes."""

    shape: Shape
    role: str = "data"
    """`data`, `scale`, `index`, or `chosen` for integers that the family works out."""
    axis_size: int = 0
    """For an index, the length of the axis that it points into."""
    source: tuple[Combination, PresentInput] | None = None

    def as_declared(self, dtype: str, key: str) -> Array:
        assert self.source
        combination, present = self.source
        return make_tensor(combination.at(0, present.operand), present.tensor, dtype, key)


@dataclass(frozen=True)
class Recipe:
    spec: Spec
    version: int
    types: Types
    parameters: Parameters
    slots: Mapping[str, Slot] = field(default_factory=dict)
    outputs: tuple[str, ...] = ()

    def dtype(self, operand: str) -> str:
        return dtype_of(self.spec.file.inputs[operand].type, self.types)

    def node(self, parameters: Parameters, inputs: Mapping[str, object]) -> Node:
        """It has no names of values yet."""
        spec, declared = self.spec, self.spec.attributes(self.version)
        attributes = {name: value for name, value in parameters.items() if name in declared}
        of_inputs = {spec.file.inputs[name].type for name in inputs}
        for name, attribute in spec.file.attributes.items():
            if attribute.of not in self.types or (attribute.of in of_inputs and attribute.default):
                continue
            dtype = self.types[str(attribute.of)]
            if attribute.default and attribute_value(attribute, attribute.default, self.types) == dtype:
                continue
            if name not in declared:
                raise Misfit
            attributes[name] = dtype
        outputs = dict.fromkeys(self.outputs or spec.file.outputs, "")
        return Node(spec.op, self.version, {}, outputs, attributes, self.types)


class _OpenFamily:
    """A family with all its op's versions and dtypes. It names fewer only to keep the catalogue small."""

    def __init__(self, spec: Spec, name: str, family: Family, library: Library) -> None:
        written = Choices(spec, name, family)
        self._since = min(written.versions, default=spec.versions[-1] + 1)
        self._kinds = {
            variable: {kind_of(dtype) for dtype, _ in written.options[variable] if dtype not in dtypes.NARROW}
            | {dtype for dtype, _ in written.options[variable]}
            for variable in written.variables
        }
        own = {choice: options for choice, options in family.choices.items() if choice not in written.variables}
        self._family = family.model_copy(update={"opsets": [], "choices": own, "before": [], "after": []})
        self._spec, self._name, self._library = spec, name, library

    @cached_property
    def _choices(self) -> Choices:
        return Choices(self._spec, self._name, self._family)

    @cached_property
    def _constraints(self) -> list[Constraint]:
        return constraints_of(self._choices, self._library)

    def forget_rows(self) -> None:
        if "_choices" in vars(self):
            self._choices.forget()

    def suits(self, version: int, types: Types) -> bool:
        """Its attributes may be too new for an earlier version, and may make no sense on another kind of number."""
        return version >= self._since and all(
            (dtype if dtype in dtypes.NARROW else kind_of(dtype)) in self._kinds[variable]
            for variable, dtype in types.items()
        )

    def combination(self, chance: Chance, version: int, types: Types) -> Combination | None:
        """None if the options that were drawn break a constraint."""
        choices = self._choices
        row = [choices.versions.index(version)]
        for choice, options in list(choices.options.items())[1:]:
            if choice in types:
                if types[choice] not in (listed := [dtype for dtype, _ in options]):
                    return None
                row.append(listed.index(types[choice]))
            else:
                row.append(0 if choice in choices.variables else _option(chance, len(options)))
        drawn = tuple(row)
        return Combination(choices, (*drawn, 0, 0)) if all(rule.holds(drawn) for rule in self._constraints) else None


def _option(chance: Chance, count: int) -> int:
    """Families list the usual option first."""
    return 0 if chance.happens(_USUAL_OPTION) else chance.below(count)


class Recipes:
    """It remembers what it has worked out, which changes no draw."""

    def __init__(
        self, library: Library, has_plain_modes: Callable[[Spec, int, Parameters, Collection[str]], bool]
    ) -> None:
        self._library, self._has_plain_modes = library, has_plain_modes
        self._families: dict[Spec, list[_OpenFamily]] = {}
        self._settings: dict[tuple[object, ...], list[Parameters]] = {}

    def draw(
        self, chance: Chance, spec: Spec, version: int, types: Types, shapes: Mapping[str, Shape], *, any_use: bool
    ) -> Recipe:
        """`shapes` are those that some inputs will have. Without `any_use`, it is a plain one."""
        if spec.general:
            return self._from_a_family(chance, spec, version, types, shapes, any_use)
        key = (spec, version, *types.values())
        if key not in self._settings:
            resolved = (spec.parameters(setting, version, types) for setting in spec.settings.values())
            self._settings[key] = [given for given in resolved if given is not None and _are_ordinary(given)]
        if not self._settings[key]:
            raise Misfit
        return Recipe(spec, version, types, chance.one_of(self._settings[key]))

    def forget_rows(self) -> None:
        """A family remembers each row that it was asked for. To drop the family would free nothing, since it is part of
        a cycle, and a long run hardly ever searches its old objects for those."""
        for families in self._families.values():
            for family in families:
                family.forget_rows()

    def _from_a_family(
        self, chance: Chance, spec: Spec, version: int, types: Types, shapes: Mapping[str, Shape], any_use: bool
    ) -> Recipe:
        if spec not in self._families:
            written = [(name, family) for name, family in spec.file.families.items() if not family.graph]
            self._families[spec] = [_OpenFamily(spec, name, family, self._library) for name, family in written]
        families = [family for family in self._families[spec] if family.suits(version, types)]
        for tried in range(_ROWS_TRIED if families else 0):
            combination = chance.one_of(families).combination(chance, version, types)
            is_lax = tried >= _ROWS_BEFORE_ANY_SHAPE and (any_use or only_moves_data(spec))
            if combination is None or not _takes_shapes_like(combination, shapes, is_lax):
                continue
            recipe = _recipe(combination, types)
            if (
                recipe
                and recipe.slots.keys() >= shapes.keys()
                and (any_use or self._has_plain_modes(spec, version, recipe.parameters, recipe.outputs))
            ):
                return recipe
        raise Misfit


def _are_ordinary(parameters: Parameters) -> bool:
    def is_plain(value: Any) -> bool:
        array = np.asarray(value)
        return is_ordinary(array) and (array.dtype.kind not in "iu" or not (np.abs(array.astype(float)) > 100).any())

    return all(isinstance(value, str) or is_plain(value) for value in parameters.values())


def only_moves_data(spec: Spec) -> bool:
    return spec.tolerance is None and not spec.inherits_accuracy and "windows" not in spec.functions_used


def _takes_shapes_like(combination: Combination, shapes: Mapping[str, Shape], is_lax: bool) -> bool:
    """With as many axes, and empty in the same ones. If lax, more axes will do, but never fewer."""
    spec, family = combination.choices.spec, combination.choices.family
    for name, shape in shapes.items():
        tensor = family.inputs.get(str(spec.variadic) if spec.file.inputs[name].variadic else name, family.other_inputs)
        if tensor is None or (tensor.when and not combination.holds(tensor.when)):
            return False
        own = [1] if tensor.shape is None else np.ravel(combination.value(tensor.shape)).tolist()
        if len(own) > len(shape) or not (is_lax or [not size for size in own] == [not size for size in shape]):
            return False
    return True


def _is_empty_list_of_integers(value: Any) -> bool:
    return value == () if isinstance(value, tuple) else not value.size and value.dtype.kind == "i"


@cache
def scales_of(spec: Spec) -> set[str]:
    """An input that one family calls a scale is one in all, though others may fill it by a formula."""
    families = spec.file.families.values()
    return {name for family in families for name, tensor in family.inputs.items() if tensor.role == "scale"}


def _slot(combination: Combination, present: PresentInput, dtype: str) -> Slot:
    current, tensor = combination.at(0, present.operand), present.tensor
    shape = declared_shape(current, tensor)
    source = (combination, present)
    if shape is None:
        shape = make_tensor(current, tensor, dtype, "").shape
    if tensor.size and not tensor.fill:
        return Slot(shape, "index", current.integer(tensor.size, 0, 2**62), source)
    if dtype in ("int32", "int64") and (tensor.fill or tensor.values):
        return Slot(shape, "chosen", source=source)
    return Slot(shape, "scale" if present.name in scales_of(combination.choices.spec) else "data", source=source)


def _recipe(combination: Combination, types: Types) -> Recipe | None:
    spec, family = combination.choices.spec, combination.choices.family
    parameters = parameters_of(combination)
    if any(name in spec.lists and _is_empty_list_of_integers(value) for name, value in parameters.items()):
        return None  # a corner of one op, for `opconform run`
    present = [one for one in present_inputs(combination, parameters) if not one.given_by_name]
    if sum(spec.file.inputs[one.name].variadic for one in present) > _MOST_OPERANDS:
        return None
    if parameters.get(OUTPUT_COUNT, 1) > _MOST_OPERANDS:
        return None
    slots = {one.name: _slot(combination, one, dtype_of(spec.file.inputs[one.name].type, types)) for one in present}
    wanted = {*spec.variadic_outputs, *(name for name, when in family.outputs.items() if combination.holds(when))}
    outputs = tuple(
        name for name in spec.results(parameters) if name in wanted or name not in spec.file.optional_outputs
    )
    return Recipe(spec, combination.version, types, parameters, slots, outputs) if outputs else None
