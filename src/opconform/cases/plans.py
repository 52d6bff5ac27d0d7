"""Crosses a spec's versions, dtypes, settings, forms, layouts and scenarios into plans."""

import math
from collections.abc import Iterator, Mapping
from itertools import cycle, islice

from opconform import dtypes, limits
from opconform.cases import layouts
from opconform.cases.case import Plan
from opconform.cases.chains import link_chain
from opconform.cases.layouts import Layout
from opconform.spec.library import Library
from opconform.spec.model import Scenario, Setting
from opconform.spec.spec import Parameters, Spec, Types

ALONE = Scenario(why="The op alone.")
_USUAL_FORMS = ("constant", "fed")
_ALL_FORMS = (*_USUAL_FORMS, "node", "constant-fed", "fed-constant")


def case_id(op: str, version: int, types: Types, setting: str, form: str, last: str) -> str:
    return f"{op}/{version}/{'-'.join(types.values())}/{setting}/{form}/{last}"


def forms_for(spec: Spec, version: int, parameters: Parameters, wanted: tuple[str, ...]) -> list[str]:
    """Those of the wanted forms that make a difference for these parameters."""
    inputs = sum(name in spec.inputs(version) for name in parameters)
    if inputs == 0:
        return ["attribute" if parameters else "plain"]
    return [form for form in wanted if inputs > 1 or "-" not in form]


class _Planner:
    """Plans for one version and typing of an op."""

    def __init__(self, spec: Spec, version: int, types: Types) -> None:
        self.spec, self.version, self.types = spec, version, types

    def resolve(self, settings: Mapping[str, Setting], input_dtype: str | None = None) -> dict[str, Parameters]:
        resolved = {
            name: self.spec.parameters(setting, self.version, self.types, input_dtype)
            for name, setting in settings.items()
        }
        return {name: parameters for name, parameters in resolved.items() if parameters is not None}

    def cross(
        self, settings: Mapping[str, Parameters], forms: tuple[str, ...], layout: Layout, scenario: Scenario = ALONE
    ) -> Iterator[Plan]:
        for name, parameters in settings.items():
            for form in forms_for(self.spec, self.version, parameters, forms):
                identity = case_id(self.spec.op, self.version, self.types, name, form, layout.name)
                yield Plan(identity, self.spec, self.version, self.types, parameters, form, layout, scenario)

    def alone(self) -> Iterator[Plan]:
        settings = self.resolve(self.spec.settings)
        main = {name: settings[name] for name in self.spec.main_settings if name in settings}
        main = main or dict(islice(settings.items(), 1))
        # One that gives parameters, because a path that ignores them is right with the defaults.
        first = dict([max(main.items(), key=lambda item: bool(item[1]))]) if main else {}
        yield from self.cross(settings, _USUAL_FORMS, layouts.EDGES)
        yield from self.cross(main, _ALL_FORMS, layouts.ROTATION)
        # Every shape meets every form; the main settings take turns.
        for layout, (name, parameters) in zip(layouts.SHAPES, cycle(main.items())):
            yield from self.cross({name: parameters}, _USUAL_FORMS, layout)
        if dtypes.storage(next(iter(self.types.values()))).itemsize <= 2:
            yield from self.cross(main, _USUAL_FORMS, layouts.EXHAUSTIVE)
        newest = self.version == self.spec.versions[-1]
        for layout in layouts.LARGE:
            yield from self.cross(main if newest else first, _USUAL_FORMS, layout)
        for layout in layouts.HUGE:
            yield from self.cross(first, _USUAL_FORMS if newest else _USUAL_FORMS[:1], layout)

    def scenario(self, name: str, scenario: Scenario) -> Iterator[Plan]:
        settings = scenario.settings or self.spec.main_settings
        if isinstance(settings, list):
            settings = {label: self.spec.settings[label] for label in settings}
        resolved = self.resolve(settings, scenario.parameter_type)
        if scenario.then or scenario.parameters_through or scenario.parameter_shape or scenario.parameter_type:
            inputs = self.spec.inputs(self.version)
            resolved = {label: given for label, given in resolved.items() if given.keys() & inputs.keys()}
        for shape in map(tuple, scenario.shapes):
            label = name if len(scenario.shapes) == 1 else f"{name}-{layouts.shape_name(shape)}"
            layout = Layout(label, (shape,), runs=max(scenario.runs, 1 + len(scenario.then)))
            yield from self.cross(resolved, tuple(scenario.forms), layout, scenario)


def _scenario_typings(spec: Spec, version: int, scenario: Scenario) -> Iterator[Types]:
    if scenario.extension:
        # Extensions belong to no ONNX version, so they are tried once.
        return spec.typings(version, scenario.dtypes) if version == spec.versions[-1] else iter(())
    return (types for types in spec.typings(version) if next(iter(types.values())) in (scenario.dtypes or dtypes.ALL))


def _plans(spec: Spec, library: Library) -> Iterator[Plan]:
    for version in spec.versions:
        for types in spec.typings(version):
            yield from _Planner(spec, version, types).alone()
        for name, scenario in spec.file.scenarios.items():
            for types in _scenario_typings(spec, version, scenario):
                if link_chain(library, spec, version, types, scenario):
                    yield from _Planner(spec, version, types).scenario(name, scenario)


def _most_cases(spec: Spec) -> int:
    """An upper bound that takes no time to reach."""
    main = len(spec.main_settings)
    each = 2 * len(spec.settings) + 9 * main + 2 * len(layouts.SHAPES) + 4
    for scenario in spec.file.scenarios.values():
        each += (len(scenario.settings or ()) or main) * len(scenario.forms) * len(scenario.shapes)
    typings = sum(math.prod(map(len, signature.values())) for signature in spec.file.signatures.values())
    return each * typings


def generate_plans(spec: Spec, library: Library) -> list[Plan]:
    if spec.file.helper:
        return []
    if _most_cases(spec) > limits.CASES_PER_OP:
        cause = f"its dtypes, settings and scenarios cross into more than the limit of {limits.CASES_PER_OP:,} cases"
        raise spec.document.error(cause, "signatures")
    return list(_plans(spec, library))
