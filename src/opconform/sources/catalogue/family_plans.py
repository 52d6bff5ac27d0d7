"""Turns a spec's families into plans: one for each row of their covering arrays."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from operator import lt

import numpy as np

from opconform import dtypes, limits
from opconform.errors import InputError, suggest
from opconform.sources.catalogue.chains import link_chain
from opconform.sources.catalogue.choices import Choices, Combination
from opconform.sources.catalogue.covering import AllowedRows, Constraint, Row, SearchLimitError
from opconform.sources.catalogue.family_inputs import declared_shape, form_of, present_inputs
from opconform.sources.catalogue.family_parameters import parameters_of
from opconform.sources.catalogue.layouts import Layout
from opconform.sources.catalogue.plan import Plan, case_id
from opconform.spec import numbers
from opconform.spec.families import UNNAMED, FamilyStep, names_in
from opconform.spec.library import Library
from opconform.spec.model import Scenario, Step
from opconform.spec.spec import Spec
from opconform.spec.structure import check_setting

_LONGEST_NAME = 200  # the last part of an id names a folder in an export


class _FamilyPlanner:
    def __init__(self, choices: Choices, library: Library) -> None:
        self.choices, self.library = choices, library
        self.spec, self.family = choices.spec, choices.family
        forms = {tensor.form.text for tensor in self.family.inputs.values() if tensor.form}
        # The id has parts of its own for the version, the dtypes and the forms.
        self.named = [choice for choice in self.family.choices if choice not in (*choices.variables, *forms)]
        self._scenario: Callable[[tuple[str, ...], str | None], Scenario] = cache(self._make_scenario)

    def _error(self, cause: str, *keys: object) -> InputError:
        name = self.choices.name
        return self.spec.document.error(f"in the family '{name}': {cause}", "families", name, *keys)

    def _constraint(self, names: set[str], holds: Callable[[Combination], bool]) -> Constraint:
        choices, run = self.choices, self.choices.index["run"]
        each_run = run in choices.behind(names)
        names = names | {"runs"} if each_run else names

        def check(row: tuple[int, ...]) -> bool:
            combination = Combination(choices, (*row, 0, 0))

            def compute() -> bool:
                return all(holds(combination.at(index)) for index in range(combination.runs if each_run else 1))

            return bool(choices.remembered(check, names, combination.row, compute))

        return Constraint(frozenset(index for index in choices.behind(names) if index < run), check)

    def constraints(self) -> Iterator[Constraint]:
        """The family's own, and those that follow from the signatures."""
        spec, family, variables = self.spec, self.family, self.choices.variables
        for variable in variables:
            yield self._constraint({"version", variable}, partial(self._in_signature, variable))
        for condition in family.require:
            yield self._constraint(condition.names, partial(Combination.holds, condition=condition))
        for name, operand in self.choices.operands.items():
            if not all(operand in spec.attributes(version) for version in spec.versions):
                typed = [spec.file.inputs[operand].type] if operand in spec.file.inputs else []
                yield self._constraint({"version", name, *typed}, partial(self._operand_fits, name, operand))
        for name, tensor in family.inputs.items():
            if name in spec.file.inputs and not all(name in spec.inputs(version) for version in spec.versions):
                yield self._constraint({"version", *names_in(tensor.when)}, partial(self._input_exists, name))

    def _in_signature(self, variable: str, combination: Combination) -> bool:
        first = self.choices.options[variable][0][0]  # stands in where a version lacks the variable
        return combination.label(variable) in self.spec.file.signatures[combination.version].get(variable, [first])

    def _operand_fits(self, name: str, operand: str, combination: Combination) -> bool:
        value, version = combination.lookup(name), combination.version
        if value is None or operand in self.spec.attributes(version):
            return True
        if operand not in self.spec.inputs(version):
            return False
        type_name = self.spec.file.inputs[operand].type
        dtype = combination.label(type_name) if type_name in self.choices.variables else type_name
        return not isinstance(value, np.ndarray) or bool(numbers.fits(value, dtype).all())

    def _input_exists(self, name: str, combination: Combination) -> bool:
        declared, when = self.spec.file.inputs[name], self.family.inputs[name].when
        exists = declared.applies_to(combination.version) or name in self.choices.operands.values()
        return exists or not declared.optional or (when is not None and not combination.holds(when))

    def _step(self, step: FamilyStep, op: str, *keys: object) -> Step:
        if op not in self.library:
            raise self._error(f"unknown op '{op}'. {suggest(op, self.library.ops)}", *keys, "op")
        spec = self.library.as_step(op)
        if not spec.elementwise:
            raise self._error(f"{op} is not elementwise, so it can only be the op under test", *keys, "op")
        for name in step.inputs.keys() - spec.file.inputs.keys():
            raise self._error(f"unknown input of {op}: '{name}'. {suggest(name, spec.file.inputs)}", *keys, "inputs")
        check_setting(spec, step.given, self.spec, "families", self.choices.name, *keys, "with")
        return Step.model_validate({"op": spec.op}).model_copy(update={"given": step.given})

    def _make_scenario(self, ops: tuple[str, ...], outer_type: str | None) -> Scenario:
        remaining = iter(ops)
        before, after = (
            [self._step(step, next(remaining), side, index) for index, step in enumerate(steps)]
            for side, steps in (("before", self.family.before), ("after", self.family.after))
        )
        return Scenario(why=self.family.why, before=before, after=after, outer_type=outer_type)

    def _chain(self, combination: Combination) -> Scenario:
        family = self.family
        steps = [step.op for step in (*family.before, *family.after)]
        ops = tuple(str(combination.lookup(op)) if self.choices.defines(op) else op for op in steps)
        outer_type = combination.word(family.outer_type, dtypes.ALL, "a dtype") if family.outer_type else None
        return self._scenario(ops, outer_type)

    def _names_behind_chain(self) -> set[str]:
        """Those that decide whether the chain's ops have the dtypes for it."""
        family, file = self.family, self.spec.file
        names = {"version", *names_in(family.outer_type)}
        names |= {next(iter(file.inputs.values())).type} if family.before else set()
        names |= {next(iter(file.outputs.values()))} if family.after else set()
        for step in (*family.before, *family.after):
            names |= {step.op, *names_in(list(step.given.values()))}
        return names

    def _links(self, combination: Combination) -> bool:
        chain = self._chain(combination)
        return link_chain(self.library, self.spec, combination.version, combination.types, chain) is not None

    def plan(self, combination: Combination) -> Plan:
        spec, version, types = self.spec, combination.version, combination.types
        parameters = parameters_of(combination)
        inputs = present_inputs(combination, parameters)
        forms = [form_of(combination.at(0, present.operand), present) for present in inputs]
        while len(forms) > 1 and forms[-1] == forms[-2]:
            forms.pop()
        labels = [label.replace("_", "-") for label in map(combination.label, self.named) if label != UNNAMED]
        name = "_".join(labels) or UNNAMED
        if len(name) > _LONGEST_NAME:
            raise self._error(f"the labels make a name of more than {_LONGEST_NAME} characters: {name}", "choices")
        shapes = [
            [declared_shape(combination.at(run, present.operand), present.tensor) for present in inputs]
            for run in range(combination.runs)
        ]
        if sum(math.prod(shape or ()) for run in shapes for shape in run) > limits.TENSOR_ELEMENTS:
            raise self._error(f"the inputs of {name} are past the limit of {limits.TENSOR_ELEMENTS:,} elements")
        firsts = [next(iter(run), None) for run in shapes]
        layout = Layout(name, tuple((0,) if shape is None else shape for shape in firsts), inputs=len(inputs))
        form = "-".join(forms) or "attribute"
        identity = case_id(spec.op, version, types, self.choices.name, form, name)
        scenario = self._chain(combination)
        return Plan(identity, spec, version, types, parameters, form, layout, scenario, combination=combination)

    def _among(self, main: str | None) -> Constraint:
        """That the case's dtype is this one of the main dtypes, or else none of them."""
        variable, mains = self.choices.variables[0], self.family.main_dtypes

        def holds(combination: Combination) -> bool:
            dtype = combination.label(variable)
            return dtype == main if main else dtype not in mains

        return self._constraint({variable}, holds)

    def _rows(self) -> Iterator[Row]:
        choices, family = self.choices, self.family
        constraints = list(self.constraints())
        if family.before or family.after:
            constraints.append(self._constraint(self._names_behind_chain(), self._links))
        sizes, crossed = [len(options) for options in choices.listed], [choices.index[name] for name in family.crossed]
        for main in (*family.main_dtypes, None):
            yield from AllowedRows(sizes, [*constraints, self._among(main)]).covering(crossed, family.strength)

    def plans(self) -> list[Plan]:
        plans: dict[str, Plan] = {}
        try:
            for row in self._rows():
                plan = self.plan(Combination(self.choices, (*row, 0, 0)))
                # Rows that differ only in the form of an absent input are one case.
                plans.setdefault(plan.id, plan)
                if len(plans) > limits.CASES_PER_OP:
                    raise SearchLimitError
        except SearchLimitError:
            most = f"{limits.CASES_PER_OP:,} cases or {limits.SEARCH_STEPS:,} steps of search"
            raise self._error(f"its choices combine past the limit of {most}", "choices") from None
        return list(plans.values())


def plans_of_rows(spec: Spec, name: str, rows: list[Row], library: Library) -> list[Plan]:
    """Of one family, for those of the rows that name an option of each of its choices."""
    choices = Choices(spec, name, spec.file.families[name])
    planner, sizes = _FamilyPlanner(choices, library), list(map(len, choices.listed))
    fitting = [row for row in rows if len(row) == len(sizes) and all(map(lt, row, sizes))]
    return [planner.plan(Combination(choices, (*row, 0, 0))) for row in fitting]


def constraints_of(choices: Choices, library: Library) -> list[Constraint]:
    """What a row must meet to be a valid use of the op alone."""
    return list(_FamilyPlanner(choices, library).constraints())


def family_plans(spec: Spec, library: Library) -> list[Plan]:
    families = spec.file.families.items()
    return [plan for name, family in families for plan in _FamilyPlanner(Choices(spec, name, family), library).plans()]
