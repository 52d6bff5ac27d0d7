"""Fits a scenario's other ops around the op under test: their versions, dtypes and parameters."""

from functools import lru_cache

from opconform import dtypes
from opconform.spec.library import Library
from opconform.spec.model import Scenario, Step
from opconform.spec.spec import Parameters, Spec, Types, dtype_of
from opconform.value_class import value_class

# Far enough for a helper to gain a dtype, as Relu gains integers at 14 and Conv bfloat16 at 22.
_LATEST_OPSET = 22


@value_class
class Link:
    spec: Spec
    version: int
    types: Types
    parameters: Parameters


@value_class
class Chain:
    opset: int
    before: tuple[Link, ...]
    after: tuple[Link, ...]
    through: Link | None

    @property
    def steps(self) -> tuple[Link, ...]:
        return *self.before, *self.after


@lru_cache(maxsize=256)
def _typings_by_ends(spec: Spec, version: int) -> dict[tuple[str, str], Types]:
    """The first typing for each dtype of the first input and of the first output."""
    first_input, first_output = next(iter(spec.file.inputs.values())).type, next(iter(spec.file.outputs.values()))
    typings: dict[tuple[str, str], Types] = {}
    for types in spec.typings(version):
        typings.setdefault((dtype_of(first_input, types), dtype_of(first_output, types)), types)
    return typings


def _link(spec: Spec, step: Step, opset: int, source: str, target: str, outer: Types) -> Link | None:
    """The step as an op from one dtype to another, if it has that signature at the opset."""
    version = spec.version_at(opset) if spec.file.onnx else spec.versions[-1]
    if version is None:
        return None
    types = _typings_by_ends(spec, version).get((source, target))
    parameters = None if types is None else spec.parameters(step.given, version, {**outer, **types})
    return None if types is None or parameters is None else Link(spec, version, types, parameters)


def _spec_of(step: Step, ends: list[str], library: Library) -> Spec:
    """An op's first spec has no narrow dtype."""
    return library.as_step(step.op) if set(ends).isdisjoint(dtypes.NARROW) else library[step.op]


def link_chain(library: Library, spec: Spec, version: int, types: Types, scenario: Scenario) -> Chain | None:
    """The chain at the lowest opset that has all its ops and still this version of the op under test."""
    if not (scenario.before or scenario.after or scenario.parameters_through or spec.file.lowest_opset > version):
        return Chain(spec.opset(version), (), (), None)
    source = next((dtype_of(operand.type, types) for operand in spec.file.inputs.values()), "")
    target = source if scenario.unused else dtype_of(next(iter(spec.file.outputs.values())), types)
    last = len(scenario.after) - 1
    steps = [(step, (i == 0 and scenario.outer_type) or source, source) for i, step in enumerate(scenario.before)]
    steps += [(step, target, (i == last and scenario.outer_type) or target) for i, step in enumerate(scenario.after)]
    if scenario.parameters_through:
        steps.append((Step(op=scenario.parameters_through), source, source))
    lowest = spec.opset(version)
    for opset in range(lowest, max(lowest, _LATEST_OPSET) + 1):
        if spec.file.onnx and spec.version_at(opset) != version:
            break
        links = [
            link
            for step, *ends in steps
            if (link := _link(_spec_of(step, ends, library), step, opset, ends[0], ends[1], types))
        ]
        if len(links) == len(steps):
            through = links.pop() if scenario.parameters_through else None
            return Chain(opset, tuple(links[: len(scenario.before)]), tuple(links[len(scenario.before) :]), through)
    return None
