"""Checks that the parts of a family refer to each other and to their spec properly."""

import graphlib
import keyword
from collections.abc import Collection, Iterable, Iterator
from typing import NoReturn

from opconform import dtypes, limits
from opconform.errors import suggest
from opconform.spec import reals
from opconform.spec.expression import CONSTANTS
from opconform.spec.families import (
    ELEMENT_NAMES,
    FORMS,
    PATTERNS,
    PLACEHOLDER,
    RUN_NAMES,
    UNNAMED,
    Family,
    Formula,
    Tensor,
    expressions_in,
    names_in,
)
from opconform.spec.spec import OUTPUT_COUNT, Spec

Keys = tuple[object, ...]
_DIFFERING_FUNCTIONS = {*reals.TRANSCENDENTAL, "pow"} - {"sqrt"}


def operands_by_name(spec: Spec) -> dict[str, str]:
    """The names that give an operand its value, each with that operand."""
    attributes = [name for name, attribute in spec.file.attributes.items() if attribute.default or not attribute.of]
    names = {name: name for name in (*spec.file.inputs, *attributes)}
    return names | ({"along": spec.file.reduction.axes} if spec.file.reduction else {})


class _FamilyCheck:
    def __init__(self, spec: Spec, name: str, family: Family) -> None:
        self.spec, self.name, self.family = spec, name, family
        self.variables = list(dict.fromkeys(name for signature in spec.file.signatures.values() for name in signature))
        self.choices = [choice for choice in family.choices if choice not in self.variables]
        self.options = {choice: family.options(choice) for choice in self.choices}
        self.definitions = list(self._definitions())
        self.defined = {name for name, _, _ in self.definitions}
        self.known = {*self.defined, *self.variables, "version", *RUN_NAMES, *PATTERNS, *FORMS}

    def _fail(self, cause: str, *keys: object) -> NoReturn:
        raise self.spec.document.error(f"in the family '{self.name}': {cause}", "families", self.name, *keys)

    def _require(self, kind: str, names: Iterable[str], known: Collection[str], *keys: object) -> None:
        for name in names:
            if name not in known:
                self._fail(f"unknown {kind} '{name}'. {suggest(name, known)}", *keys, name)

    def _definitions(self) -> Iterator[tuple[str, Formula, Keys]]:
        yield from ((name, formula, ("define", name)) for name, formula in self.family.define.items())
        for choice in self.choices:
            for label, option in self.options[choice]:
                yield from ((name, formula, ("choices", choice, label, name)) for name, formula in option.items())

    def _uses(self) -> Iterator[tuple[Formula, Keys]]:
        """The formulas that decide something about a case, as opposed to those that define a name."""
        family = self.family
        yield from ((condition, ("require", index)) for index, condition in enumerate(family.require))
        yield from ((condition, ("outputs", name)) for name, condition in family.outputs.items())
        yield family.outer_type, ("outer_type",)
        for keys, tensor in family.tensors():
            yield from ((formula, (*keys, key)) for key, formula in vars(tensor).items() if formula and key != "role")

    def check_choices(self) -> None:
        family = self.family
        for variable in family.choices.keys() & self.variables:
            labels = [label for label, _ in family.options(variable)]
            self._require("dtype", labels, dtypes.ALL, "choices", variable)
        self._require("dtype", family.main_dtypes, dtypes.ALL, "main_dtypes")
        self._require("choice", family.crossed, ["version", *self.variables, *self.choices], "crossed")
        labels_seen: set[tuple[str, str]] = set()
        owners: dict[str, str] = {}
        forms = {tensor.form.text for tensor in family.inputs.values() if tensor.form}  # ids show these by position
        for choice in self.choices:
            for label, option in self.options[choice]:
                key = (choice if label == UNNAMED else "", label.lower().replace("_", "-"))
                if key in labels_seen and choice not in forms:
                    self._fail(f"two options are called '{label}', so ids cannot tell them apart", "choices", choice)
                labels_seen.add(key)
                for name in option:
                    if owners.setdefault(name, choice) != choice:
                        self._fail(f"'{name}' is already given by the choice '{owners[name]}'", "choices", choice)

    def check_names(self) -> None:
        taken = {*CONSTANTS, *keyword.kwlist, *self.variables, "version", *RUN_NAMES, *ELEMENT_NAMES, *PATTERNS, *FORMS}
        taken -= set(ELEMENT_NAMES) & operands_by_name(self.spec).keys()  # ONNX calls some attributes `value`
        used = {
            *operands_by_name(self.spec),
            "runs",
            OUTPUT_COUNT,
            *(step.op for step in (*self.family.before, *self.family.after)),
        }
        for formula, keys in (*((formula, keys) for _, formula, keys in self.definitions), *self._uses()):
            names = names_in(formula)
            own = ELEMENT_NAMES if keys[-1] == "fill" else ELEMENT_NAMES[:1] if keys[-1] == "keep" else ()
            self._require("name", sorted(names), self.known.union(own) if own else self.known, *keys)
            used |= names
            for expression in expressions_in(formula) if keys[-1] != "values" else ():
                if rounded := expression.functions & _DIFFERING_FUNCTIONS:
                    self._fail(f"{min(rounded)}() differs among processors, and a case must not", *keys)
        placeholders = PLACEHOLDER.findall(" ".join([self.family.graph, *self.family.texts.values()]))
        self._require("name", placeholders, {*self.known, *self.family.texts}, "graph")
        used.update(placeholders)
        for name, _, keys in self.definitions:
            if name in taken:
                self._fail(f"the name '{name}' is taken: choose another", *keys)
            if name not in used:
                self._fail(f"'{name}' is no operand, and nothing uses it. {suggest(name, used)}", *keys)
        for side, steps in (("before", self.family.before), ("after", self.family.after)):
            for index, step in enumerate(steps):
                for name, expression in step.given.items():
                    self._require("name", sorted(expression.names), self.variables, side, index, "with", name)

    def check_order(self) -> None:
        needs: dict[str, set[str]] = {name: set() for name in self.defined}
        depth = dict.fromkeys(self.defined, 0)
        for name, formula, _ in self.definitions:
            needs[name] |= names_in(formula) & self.defined
            depth[name] = max([depth[name], *(expression.depth + 2 for expression in expressions_in(formula))])
        try:
            for name in graphlib.TopologicalSorter(needs).static_order():
                depth[name] += max((depth[other] for other in needs[name]), default=0)
                if depth[name] > limits.DEFINITION_DEPTH:
                    self._fail(f"'{name}' and what it uses nest past the limit of {limits.DEFINITION_DEPTH} levels")
        except graphlib.CycleError as error:
            self._fail(f"defined in a circle: {' -> '.join(error.args[1])}", "define", error.args[1][0])

    def check_graph(self) -> None:
        for key in ("other_inputs", "outputs", "before", "after", "outer_type"):
            if getattr(self.family, key):
                self._fail(f"a graph says all, so it takes no '{key}'", key)
        for name in self.defined & self.spec.file.inputs.keys():
            self._fail(f"a graph's inputs are made under 'inputs', so '{name}' cannot be defined")
        for keys, tensor in self.family.tensors():
            self._check_tensor(tensor, False, keys)

    def check_operands(self) -> None:
        spec, family = self.spec, self.family
        if not spec.file.meaning:
            self._fail("an op that has only a routine needs a 'graph'")
        if family.texts or any(tensor.type for _, tensor in family.tensors()):
            self._fail("'texts' and an input's 'type' are for a 'graph'")
        inputs = spec.written_inputs
        given = {operand for name, operand in operands_by_name(spec).items() if name in self.defined}
        self._require("input", family.inputs, inputs, "inputs")
        self._require("optional output", family.outputs, spec.file.optional_outputs, "outputs")
        if not spec.general and next(iter(spec.file.inputs)) in given:
            self._fail("the first input is made under 'inputs', so its name cannot be defined")
        if bool(spec.variadic_outputs) != (OUTPUT_COUNT in self.defined):
            self._fail(f"an op with a variadic output needs '{OUTPUT_COUNT}' defined, and no other op takes it")
        if family.before and not inputs:
            self._fail(f"{spec.op} has no input, so nothing can come before it", "before")
        for name, declared in inputs.items():
            tensor = family.inputs.get(name)
            if not (declared.optional or name in given or tensor or family.other_inputs):
                self._fail(f"{spec.op} requires '{name}', and nothing here makes it", "inputs")
            if tensor and tensor.when and not declared.optional:
                self._fail(f"'{name}' is not optional, so it takes no 'when'", "inputs", name, "when")
            if tensor and tensor.count and not declared.variadic:
                self._fail(f"'{name}' is not variadic, so it takes no 'count'", "inputs", name, "count")
        for name, attribute in spec.file.attributes.items():
            if attribute.required and not attribute.of and name not in given:
                self._fail(f"{spec.op} requires '{name}', and nothing here gives it")
        for keys, tensor in family.tensors():
            self._check_tensor(tensor, keys[0] == "inputs" and keys[1] in given, keys)

    def _check_tensor(self, tensor: Tensor, given_by_name: bool, keys: Keys) -> None:
        if given_by_name:
            if extra := tensor.model_fields_set - {"role", "form", "when"}:
                self._fail(f"its name gives this input its value, so it takes no '{min(extra)}'", *keys, min(extra))
        elif tensor.role == "shape":
            self._fail("a shape is not random: define the input's name, or make it a choice", *keys, "role")
        elif tensor.shape is None and not (tensor.values or tensor.fill):
            self._fail("an input needs a 'shape', 'values' or a 'fill'", *keys)
        elif (tensor.role == "index") != (tensor.size is not None):
            self._fail("'role: index' and 'size' go together", *keys)
        elif tensor.keep and not tensor.values:
            self._fail("'keep' chooses among 'values', and there are none", *keys, "keep")


def check_families(spec: Spec) -> None:
    if spec.file.families and spec.file.format == 1:
        raise spec.document.error("'families' needs 'format: 2'", "families")
    for name, family in spec.file.families.items():
        if name.lower() in (*map(str.lower, spec.settings), "pinned", *dtypes.SPELLINGS):
            cause = f"in ids and globs, '{name}' already stands for a setting or a dtype: give the family another name"
            raise spec.document.error(cause, "families", name)
        check = _FamilyCheck(spec, name, family)
        check.check_choices()
        check.check_names()
        check.check_order()
        if family.graph:
            check.check_graph()
        else:
            check.check_operands()
