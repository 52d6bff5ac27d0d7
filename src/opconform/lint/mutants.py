"""Mutants of a spec: backends with one fault each, which some case should catch. docs/cases.md lists the kinds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import onnx

from opconform.adapter import Array
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.graph.case import Case
from opconform.lint.empty_passes import WRONG_ANSWERS
from opconform.oracle.answers import Expectation, expect
from opconform.oracle.records import expected_records
from opconform.sources.catalogue.family_inputs import present_inputs
from opconform.sources.catalogue.plan import Plan
from opconform.spec.expression import silently
from opconform.spec.library import Library
from opconform.spec.spec import Spec, attribute_value, content, dtype_of
from opconform.verdict.judge import judge
from opconform.verdict.model import Outcome

MUTATED_DTYPES = ("float32", "float16", "int64", "int32", "string")
"""Each has a mutant of its own: those that models mostly have, and the one that no kernel can copy as bytes."""

Outputs = list[list[Array]]
"""For each run, the value of each output."""


def is_alone(plan: Plan) -> bool:
    """Whether the op has no other op around it, unless it cannot do without, and no extension if it is ONNX's."""
    in_graph = plan.spec.file.meaning and plan.combination and plan.combination.choices.family.graph
    in_chain = plan.scenario.before or plan.scenario.after or plan.scenario.parameters_through
    return plan.is_onnx == plan.spec.file.onnx and not in_chain and not in_graph


def with_tested_node(case: Case, **changes: Any) -> Case:
    nodes = [replace(node, **changes) if node is case.node else node for node in case.program.nodes]
    return replace(case, program=replace(case.program, nodes=tuple(nodes)))


class Examined:
    """A case, on which answers are tried that no backend gave."""

    def __init__(self, case: Case, library: Library) -> None:
        self.case, self.library = case, library

    @cached_property
    def expectation(self) -> Expectation:
        return expect(self.case, self.library)

    @cached_property
    def right_outputs(self) -> Outputs:
        """The oracle's own values."""
        outputs = self.case.program.outputs
        return [
            [np.array(batch.alternatives[0].answers[value.name].value[place]) for value in outputs]
            for batch in self.expectation.batches
            for place in range(len(batch.runs))
        ]

    def outcome(self, outputs: Iterable[Iterable[Array]]) -> Outcome:
        runs = [ObservedRun([Output.of(np.asarray(array)) for array in run]) for run in outputs]
        case = replace(self.case, watch=None) if self.case.watch else self.case
        return judge(case, self.expectation, Observation("ran", runs=runs), self.library).outcome

    @cached_property
    def passes_the_right_answer(self) -> bool:
        return self.outcome(self.right_outputs) == "pass"

    def rejects(self, outputs: Outputs) -> bool:
        return self.outcome(outputs) not in ("pass", "unjudged") and self.passes_the_right_answer

    def rejects_node(self, **changes: Any) -> bool:
        """Whether it rejects the right answer to a node with other operands."""
        try:
            outputs = Examined(with_tested_node(self.case, **changes), self.library).right_outputs
        except ValueError:
            return True  # the mistake makes the operands invalid, so it has no answer to give
        return self.rejects(outputs)

    def rejects_answer(self, wrong_answer: str) -> bool:
        make = WRONG_ANSWERS[wrong_answer]
        with silently():
            return self.rejects([[make(right, None) for right in run] for run in self.right_outputs])

    @cached_property
    def rejects_zeros(self) -> bool:
        return self.rejects_answer("all zeros")


@dataclass(frozen=True, eq=False)
class Mutant:
    name: str
    reaches: Callable[[Plan], bool]
    """False if the fault cannot show in a case. It is asked before any case is built."""
    is_caught: Callable[[Examined], bool]
    """Is asked only of the cases that it reaches."""


def gives(plan: Plan, name: str) -> bool:
    """Whether the node has an operand. In a graph it may have any input."""
    if name not in plan.spec.inputs(plan.version):
        return _given(plan, name) is not None
    if name in plan.parameters or plan.data is not None:
        return name in plan.parameters or name in (plan.data or {})
    if plan.combination is None:
        return name in plan.data_inputs
    present = present_inputs(plan.combination, plan.parameters)
    return bool(plan.combination.choices.family.graph) or any(each.name == name for each in present)


def _default(plan: Plan, name: str) -> Any:
    declared = plan.spec.attributes(plan.version)[name]
    return declared.default and attribute_value(declared, declared.default, plan.types)


def _given(plan: Plan, name: str) -> Any:
    """An attribute's value, or None."""
    declared = plan.spec.attributes(plan.version).get(name)
    return declared and (plan.types[declared.of] if declared.of else plan.parameters.get(name))


def _departs_from_default(plan: Plan, name: str) -> bool:
    """Whether the case gives the operand, and does not merely spell its default out."""
    if name in plan.spec.attributes(plan.version):
        return _is_other(name, _default(plan, name), plan)
    return gives(plan, name)


def _rejects_value(name: str, value: Any, examined: Examined) -> bool:
    node = examined.case.node
    variable = examined.library[node.op].attributes(node.version)[name].of
    types = {**node.types, variable: value} if variable else node.types
    return name in node.attributes and examined.rejects_node(types=types, attributes={**node.attributes, name: value})


def _rejects_absence(name: str, examined: Examined) -> bool:
    node = examined.case.node
    declared = examined.library[node.op].attributes(node.version).get(name)
    if declared and declared.of and declared.default:
        return _rejects_value(name, attribute_value(declared, declared.default, node.types), examined)
    kept = {
        part: {key: value for key, value in operands.items() if key != name}
        for part, operands in (("inputs", node.inputs), ("attributes", node.attributes))
    }
    return (name in node.inputs or name in node.attributes) and examined.rejects_node(**kept)


def ignorable(spec: Spec, version: int) -> list[str]:
    """By ONNX's schema, so that a spec cannot leave one out. A subgraph or a type has no mutant."""
    if not (spec.file.onnx and onnx.defs.has(spec.op, version)):
        return []
    schema = onnx.defs.get_schema(spec.op, version)
    unmutated = (onnx.defs.OpSchema.AttrType.GRAPH, onnx.defs.OpSchema.AttrType.TYPE_PROTO)
    attributes = [name for name, formal in schema.attributes.items() if formal.type not in unmutated]
    optional = onnx.defs.OpSchema.FormalParameterOption.Optional
    inputs = zip(spec.inputs(version), schema.inputs, strict=False)
    return [*attributes, *(name for name, formal in inputs if formal.option == optional)]


def has_no_effect(spec: Spec, version: int, name: str) -> bool:
    excuse = spec.file.no_effect.get(name)
    return excuse is not None and excuse.applies_to(version)


def _is_other(name: str, value: Any, plan: Plan) -> bool:
    return _given(plan, name) is not None and content(_given(plan, name)) != content(value)


def _only_where(condition: Callable[[Plan], bool], words: str, mutant: Mutant) -> Mutant:
    return Mutant(f"{mutant.name} {words}", lambda plan: condition(plan) and mutant.reaches(plan), mutant.is_caught)


def _in_version(version: int, mutant: Mutant) -> Mutant:
    return _only_where(lambda plan: plan.version == version, f"in version {version}", mutant)


def _in_dtype(dtype: str, mutant: Mutant) -> Mutant:
    return _only_where(lambda plan: plan.dtype == dtype, f"in {dtype}", mutant)


def _values(plans: Iterable[Plan], name: str) -> list[Any]:
    given = (_given(plan, name) for plan in plans)
    return list({content(value): value for value in given if value is not None}.values())


def _ignoring(name: str) -> Mutant:
    return Mutant(f"ignores {name}", partial(_departs_from_default, name=name), partial(_rejects_absence, name))


def ignoring(name: str, plans: Sequence[Plan]) -> list[Mutant]:
    """Backends that ignore an operand of the version that all these cases have.

    One takes the default. Where there is none to take, there is one for each value that some case has.
    """
    declared = plans[0].spec.attributes(plans[0].version).get(name)
    if declared is None or not (declared.required or (declared.of and not declared.default)):
        return [_ignoring(name)]
    return [
        Mutant(f"takes {value!r} for {name}", partial(_is_other, name, value), partial(_rejects_value, name, value))
        for value in _values(plans, name)
    ]


_ZEROS = Mutant("gives zeros", lambda _: True, lambda examined: examined.rejects_zeros)


def _mistaking(name: str, value: Any, required: bool) -> Mutant:
    """A backend that lacks one mode."""
    return _only_where(
        lambda plan: content(_given(plan, name)) == content(value),
        f"when {name} is {value!r}",
        _ZEROS if required else _ignoring(name),
    )


def _leaves_out(names: Sequence[str], plan: Plan) -> bool:
    attributes, inputs = plan.spec.attributes(plan.version), plan.spec.inputs(plan.version)
    had = [name for name in names if name in attributes or name in inputs]
    return bool(had) and not any(gives(plan, name) for name in had)


def _is_negative(name: str, plan: Plan) -> bool:
    value = np.asarray(plan.parameters.get(name))
    return value.dtype.kind == "i" and bool((value < 0).any())


def _of_operands(spec: Spec, by_version: dict[int, list[Plan]]) -> Iterator[Mutant]:
    plans_with: dict[str, list[Plan]] = defaultdict(list)
    for version, plans in by_version.items():
        for name in (name for name in ignorable(spec, version) if not has_no_effect(spec, version, name)):
            yield from (_in_version(version, mutant) for mutant in ignoring(name, plans))
            plans_with[name] += plans
    optional = []
    for name, plans in plans_with.items():
        attribute = spec.file.attributes.get(name)
        required = attribute is not None and (attribute.required or bool(attribute.of))
        if not required:
            optional.append(name)
            yield _in_dtype("float32", _ignoring(name))
            yield _only_where(partial(_leaves_out, [name]), f"without {name}", _ZEROS)
        if name in spec.lists or (attribute and attribute.type == "int"):
            yield _only_where(partial(_is_negative, name), f"when {name} is negative", _ZEROS)
        if attribute and attribute.type == "string":
            modes = [value for value in _values(plans, name) if value.isidentifier()]  # as opposed to free text
            yield from (_mistaking(name, mode, required) for mode in modes)
    yield _only_where(partial(_leaves_out, optional), "with only the required operands", _ZEROS)


def _rejects_its_input(examined: Examined) -> bool:
    case = examined.case
    constants = {constant.name: constant.array for constant in case.program.constants}
    given = [next(iter({**inputs, **constants}.values()), None) for inputs in case.runs]
    outputs = zip(given, examined.right_outputs, strict=True)
    return examined.rejects([right if first is None else [first, *right[1:]] for first, right in outputs])


def _has_output(kinds: tuple[str, ...], plan: Plan) -> bool:
    return any(kind in dtype_of(name, plan.types) for name in plan.spec.file.outputs.values() for kind in kinds)


def _prints(examined: Examined) -> bool:
    return any(expected_records(examined.case, examined.expectation, examined.library))


def _silent(aspect: str) -> Mutant:
    return Mutant(f"prints nothing where the {aspect} is watched", lambda plan: plan.scenario.watch == aspect, _prints)


def _with_form(form: str) -> Mutant:
    return _only_where(lambda plan: form in plan.form.split("-"), f"when an operand is {form}", _ZEROS)


def mutants_of(plans: Sequence[Plan]) -> list[Mutant]:
    """Of one op, from all the cases in which it `is_alone`. There are some that no case can catch."""
    by_version: dict[int, list[Plan]] = defaultdict(list)
    for plan in plans:
        by_version[plan.version].append(plan)
    nan = partial(Examined.rejects_answer, wrong_answer="all NaN")
    off = partial(Examined.rejects_answer, wrong_answer="the right answer off by a tenth")
    return [
        Mutant("raises an error", lambda _: True, lambda _: True),
        Mutant("gives NaN", partial(_has_output, ("float",)), nan),
        Mutant("is off by a tenth", partial(_has_output, ("float", "int", "string")), off),
        Mutant("gives its input back", lambda _: True, _rejects_its_input),
        *(_in_version(version, _ZEROS) for version in by_version),
        *(_in_dtype(dtype, _ZEROS) for dtype in MUTATED_DTYPES),
        _only_where(lambda plan: bool(plan.layout.operands), "when its operands broadcast", _ZEROS),
        *map(_with_form, ("fed", "constant")),
        *map(_silent, dict.fromkeys(plan.scenario.watch for plan in plans if plan.scenario.watch)),
        *_of_operands(plans[0].spec, by_version),
    ]
