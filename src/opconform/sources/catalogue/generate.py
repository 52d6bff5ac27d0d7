"""Crosses a spec's versions, dtypes, settings, forms, layouts and scenarios into plans."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import cycle, islice

from opconform import dtypes, limits
from opconform.adapter import STRING
from opconform.oracle.slices import slices_of
from opconform.sources.catalogue import layouts
from opconform.sources.catalogue.chains import link_chain
from opconform.sources.catalogue.family_plans import family_plans
from opconform.sources.catalogue.layouts import Layout
from opconform.sources.catalogue.plan import Plan, case_id
from opconform.spec.library import Library
from opconform.spec.model import Scenario, Setting
from opconform.spec.spec import Parameters, Spec, Types, dtype_of

ALONE = Scenario(why="The op alone.")
_USUAL_FORMS = ("constant", "fed")
_ALL_FORMS = (*_USUAL_FORMS, "node", "constant-fed", "fed-constant")
# Most runtimes stop short of the newest opset, so the version in force at this one is also tried in depth.
_COMMON_OPSET = 22
# A reduction's version that is replaced by this opset has all its settings in float32 alone.
_OLD_OPSET = 13
_OPERAND_COUNTS = (1, 3, 5)
_LARGE_DTYPES = ("float32", "float16", "int32", "uint8", "bool")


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
            if not self.spec.elementwise and not self._axes_fit(parameters, layout):
                continue
            constant = layout.constant is not None
            for form in ["constant"] if constant else forms_for(self.spec, self.version, parameters, forms):
                identity = case_id(self.spec.op, self.version, self.types, name, form, layout.name)
                yield Plan(identity, self.spec, self.version, self.types, parameters, form, layout, scenario)

    def _axes_fit(self, parameters: Parameters, layout: Layout) -> bool:
        slices = slices_of(self.spec, self.version, self.types, parameters, layout.shapes[0])
        if slices is None or layout.slices in (None, "ordinary"):
            return slices is not None
        # Special values need many slices: a row for each, or else a run for each.
        return slices.length == 2 if layout.slices == "pairs" else (slices.count > 1) == (len(slices.shape) > 1)

    def alone(self) -> Iterator[Plan]:
        spec = self.spec
        settings = self.resolve(spec.settings)
        main = {name: settings[name] for name in spec.main_settings if name in settings}
        main = main or dict(islice(settings.items(), 1))
        in_depth = self.version in (spec.versions[-1], spec.version_at(_COMMON_OPSET))
        if not spec.elementwise:
            yield from self._reduction(settings, main, in_depth)
        elif spec.file.crossing == "lean":
            yield from self._lean(settings, main, in_depth)
        else:
            yield from self._full(settings, main)

    def _several_inputs(self) -> list[Layout]:
        """Broadcasts, and for a variadic op other numbers of inputs."""
        spec, broadcast = self.spec, self.spec.broadcast(self.version)
        several = [*layouts.ONTO_FIRST, *(layouts.ONTO_OTHERS if broadcast == "multidirectional" else ())]
        several = several if len(spec.data_inputs(self.version)) > 1 and broadcast != "none" else []
        if spec.variadic:
            counts = [(count, layouts.BRIEF_ROTATION) for count in _OPERAND_COUNTS]
            counts += [(3, layout) for layout in several[::2]]
            several += [replace(layout, name=f"{layout.name}-of{count}", inputs=count) for count, layout in counts]
        return several

    def _lean(self, settings: dict[str, Parameters], main: dict[str, Parameters], in_depth: bool) -> Iterator[Plan]:
        spec, forms = self.spec, _USUAL_FORMS[:1]
        yield from self.cross(settings, forms, layouts.SURVEY)
        several = self._several_inputs()
        if not in_depth:
            yield from self.cross(main, forms, several[0]) if several and self._plain_typing else ()
            return
        shapes = [layouts.BRIEF_ROTATION, *layouts.BRIEF_SHAPES, *several]
        if self._plain_typing and self._dtype in _LARGE_DTYPES:
            shapes.append(layouts.BRIEF_LARGE)
            shapes += [layouts.LARGE_BROADCAST] if layouts.ONTO_FIRST[0] in several else []
        if not self._plain_typing:
            # Typings that mix dtypes are many, so they share the shapes out.
            turn = sum(dtypes.ALL.index(dtype) for dtype in self.types.values())
            shapes = [shapes[turn % len(shapes)]]
        for layout in shapes:
            yield from self.cross(main, _USUAL_FORMS[1:], layout)
        inputs = [dtype_of(spec.file.inputs[name].type, self.types) for name in spec.data_inputs(self.version)]
        width = sum(dtypes.storage(dtype).itemsize for dtype in inputs[: 2 if spec.variadic else None])
        if width <= 2 and "bool" not in inputs and self.version == spec.versions[-1]:
            yield from self.cross(main, forms, layouts.EXHAUSTIVE)
        if inputs == ["float32"] and self._plain_typing and not spec.variadic:
            yield from self.cross(main, forms, layouts.GRID)
        yield from self.cross(self.resolve(spec.constant_settings), forms, layouts.SURVEY)

    @property
    def _dtype(self) -> str:
        return next(iter(self.types.values()))

    @property
    def _plain_typing(self) -> bool:
        """Every type variable has the first one's dtype, or no choice."""
        signature = self.spec.file.signatures[self.version]
        return all(dtype == self._dtype or len(signature[name]) == 1 for name, dtype in self.types.items())

    def _share_of(self, settings: dict[str, Parameters]) -> dict[str, Parameters]:
        """The dtypes of an old version take every third setting, each from another start."""
        replaced = self.version < (self.spec.version_at(_OLD_OPSET) or 0)
        if not replaced or self._dtype == "float32" or self.spec.file.format == 1:
            return settings
        start = (dtypes.ALL.index(self._dtype) + self.version) % min(len(settings) or 1, 3)
        return dict(islice(settings.items(), start, None, 3))

    def _reduction(
        self, settings: dict[str, Parameters], main: dict[str, Parameters], in_depth: bool
    ) -> Iterator[Plan]:
        forms = _USUAL_FORMS[:1]
        yield from self.cross(self._share_of(settings), forms, layouts.EVERY_AXIS)
        yield from self.cross(main, forms, layouts.SLICED_VALUES[0])
        if not in_depth:
            return
        with_axes = {name: given for name, given in settings.items() if given.keys() & self.spec.inputs(self.version)}
        yield from self.cross(dict(islice(with_axes.items(), 0, None, 3)), _USUAL_FORMS[1:], layouts.EVERY_AXIS)
        whole = {name: given for name, given in main.items() if not given} or dict(islice(main.items(), 1))
        large = layouts.SLICED_LARGE if self._dtype in _LARGE_DTYPES else ()
        for layout in (*layouts.SLICED_VALUES[1:], *layouts.SLICED_SHAPES, *large):
            yield from self.cross(main if len(layout.shapes[0]) > 1 else whole, forms, layout)
        # Kernels for the first and the last axis are not those for one in between.
        for layout in layouts.MIDDLE_AXIS:
            for name, given in settings.items():
                slices = slices_of(self.spec, self.version, self.types, given, layout.shapes[0])
                if slices and slices.axes == (1,):
                    yield from self.cross({name: given}, forms, layout)
                    break

    def _full(self, settings: dict[str, Parameters], main: dict[str, Parameters]) -> Iterator[Plan]:
        # One that gives parameters, because a path that ignores them is right with the defaults.
        first = dict([max(main.items(), key=lambda item: bool(item[1]))]) if main else {}
        yield from self.cross(settings, _USUAL_FORMS, layouts.EDGES)
        yield from self.cross(main, _ALL_FORMS, layouts.ROTATION)
        # Every shape meets every form; the main settings take turns, from another start for each dtype and version.
        start = dtypes.ALL.index(self._dtype) + self.spec.versions.index(self.version)
        for layout, (name, parameters) in zip(layouts.SHAPES, islice(cycle(main.items()), start, None), strict=False):
            yield from self.cross({name: parameters}, _USUAL_FORMS, layout)
        if dtypes.storage(dtype_of(next(iter(self.spec.file.inputs.values())).type, self.types)).itemsize <= 2:
            yield from self.cross(main, _USUAL_FORMS, layouts.EXHAUSTIVE)
        newest = self.version == self.spec.versions[-1]
        for layout in layouts.LARGE:
            yield from self.cross(main if newest else first, _USUAL_FORMS, layout)
        for layout in layouts.HUGE:
            yield from self.cross(first, _USUAL_FORMS if newest else _USUAL_FORMS[:1], layout)
        for layout in self._several_inputs():
            yield from self.cross(main, _USUAL_FORMS[:1], layout)
        yield from self.cross(self.resolve(self.spec.constant_settings), _USUAL_FORMS[:1], layouts.EDGES)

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


def _is_crossed(types: Types) -> bool:
    """A narrow dtype would meet too many others, so only a spec's families mix it with them. Only they make strings."""
    used = set(types.values())
    return STRING not in used and (len(used) == 1 or used.isdisjoint(dtypes.NARROW))


def _plans(spec: Spec, library: Library) -> Iterator[Plan]:
    for version in spec.versions:
        for types in filter(_is_crossed, spec.typings(version)):
            yield from _Planner(spec, version, types).alone()
        for name, scenario in spec.file.scenarios.items():
            for types in filter(_is_crossed, _scenario_typings(spec, version, scenario)):
                if link_chain(library, spec, version, types, scenario):
                    yield from _Planner(spec, version, types).scenario(name, scenario)


def plans_of_typing(spec: Spec, version: int, types: Types) -> Iterator[Plan]:
    """For finding a case by its id. It leaves out the families, and does not ask whether a scenario applies."""
    planner = _Planner(spec, version, types)
    yield from planner.alone()
    for name, scenario in spec.file.scenarios.items():
        yield from planner.scenario(name, scenario)


def _most_cases(spec: Spec) -> int:
    """An upper bound that takes no time to reach."""
    main = len(spec.main_settings)
    per_typing = 2 * len(spec.settings) + 9 * main + 2 * len(layouts.SHAPES) + 4
    if spec.file.crossing == "lean" and spec.elementwise:
        per_typing = len(spec.settings) + (len(layouts.BRIEF_SHAPES) + 4) * main
    if len(spec.file.inputs) > 1:
        per_typing += 2 * len(layouts.ONTO_FIRST + layouts.ONTO_OTHERS) * main
    per_typing += main * sum(len(declared.constants) for declared in spec.file.inputs.values())
    for scenario in spec.file.scenarios.values():
        per_typing += (len(scenario.settings or ()) or main) * len(scenario.forms) * len(scenario.shapes)
    typings = sum(math.prod(map(len, signature.values())) for signature in spec.file.signatures.values())
    return per_typing * typings


def generate_plans(spec: Spec, library: Library) -> list[Plan]:
    if spec.file.helper:
        return []
    if spec.general:
        return family_plans(spec, library)
    if _most_cases(spec) > limits.CASES_PER_OP:
        cause = f"its dtypes, settings and scenarios cross into more than the limit of {limits.CASES_PER_OP:,} cases"
        raise spec.document.error(cause, "signatures")
    return [*_plans(spec, library), *family_plans(spec, library)]
