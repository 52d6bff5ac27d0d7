"""Turns what the user asked to sweep into parts."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from pydantic import BaseModel, ConfigDict

from opconform import dtypes
from opconform.adapter import Array
from opconform.errors import InputError, suggest
from opconform.graph.case import Case
from opconform.sources.catalogue.generate import ALONE, forms_for
from opconform.sources.catalogue.layouts import Layout
from opconform.sources.catalogue.plan import Plan, case_id
from opconform.sources.catalogue.selection import Selection, Suite
from opconform.sources.sweep.parts import WHOLE, part_name
from opconform.spec.expression import Expression, ExpressionError
from opconform.spec.library import Library
from opconform.spec.model import Setting
from opconform.spec.spec import Parameters, Spec, Types, dtype_of

_MOST_BITS = 32
_PARTS = {1: 1, 8: 16, 16: 16, 32: 256}
"""By the dtype's bits. No part holds both signs."""
_FORMS = ("constant", "fed")


class SweepRequest(BaseModel):
    model_config = ConfigDict(frozen=True)

    op: str
    dtype: str
    opset: int | None = None
    setting: str | None = None
    given: tuple[str, ...] = ()
    """Each as `NAME=VALUE`."""
    form: str = "constant"
    specs: tuple[str, ...] = ()

    def arguments(self) -> tuple[str, ...]:
        """Those of `opconform sweep` that ask for it, but for `--specs`."""
        pairs = [("--op", self.op), ("--dtype", self.dtype), ("--opset", self.opset), ("--setting", self.setting)]
        pairs += [*(("--set", pair) for pair in self.given), ("--form", self.form)]
        return tuple(word for flag, value in pairs if value is not None for word in (flag, str(value)))


@dataclass(frozen=True)
class Sweep(Suite):
    """A suite whose plans are the parts. Inputs are numbered by their bit patterns."""

    plans: list[Plan]
    request: SweepRequest
    varying: str
    """The input that takes every value."""
    dtype: str

    def remake(self) -> Callable[[Library], "Sweep"]:
        return partial(plan_sweep, self.request)

    def span(self, place: int) -> range:
        ((size,),) = self.plans[place].layout.shapes
        return range(place * size, (place + 1) * size)

    def values(self, patterns: range) -> Array:
        bits = np.arange(patterns.start, patterns.stop, patterns.step, dtype=dtypes.bits_type(self.dtype))
        return bits.view(dtypes.storage(self.dtype))

    def plan_on(self, plan: Plan, values: Array) -> Plan:
        return replace(plan, layout=Layout(plan.layout.name, (values.shape,)), data={self.varying: values})

    def case_on(self, plan: Plan, values: Array) -> Case:
        return replace(self.build(self.plan_on(plan, values)), partial=True)


def _bits(dtype: str) -> int:
    return 1 if dtype == "bool" else 8 * dtypes.storage(dtype).itemsize


def _assignments(request: SweepRequest) -> dict[str, str]:
    given: dict[str, str] = {}
    for pair in request.given:
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value or name in given:
            raise InputError(f"--set {pair}: write each parameter once, as NAME=VALUE")
        given[name] = value
    return given


def _varying(spec: Spec, version: int, given: dict[str, str]) -> str:
    free = [name for name in spec.data_inputs(version) if name not in given and not spec.file.inputs[name].optional]
    if len(free) > 1:
        fixed = " ".join(f"--set {name}=VALUE" for name in free[1:])
        raise InputError(f"a sweep varies one input, and {spec.op} has {len(free)}. Fix the others: {fixed}")
    if not free:
        raise InputError(f"--set leaves no input of {spec.op} to vary")
    # What --set fixes is a scalar, and a program that the op rules out must not count against a backend.
    first, *others = spec.data_inputs(version)
    if others and spec.broadcast(version) == "none":
        raise InputError(f"the inputs of {spec.op} must have one shape, so --set cannot fix one")
    if spec.file.broadcast == "unidirectional" and free != [first]:
        raise InputError(f"only the input {first} of {spec.op} can vary, as the others broadcast to it")
    return free[0]


def _typing(spec: Spec, version: int, varying: str, dtype: str, given: dict[str, str]) -> Types:
    """Takes from `given` the names of type variables, and of attributes that stand for them."""
    variables = {name: name for name in spec.file.signatures[version]}
    variables |= {name: attribute.of for name, attribute in spec.attributes(version).items() if attribute.of}
    wanted = {variables[name]: dtypes.canonical(given.pop(name)) for name in list(given) if name in variables}
    typings = [types for types in spec.typings(version) if wanted.items() <= types.items()]
    taken = dict.fromkeys(dtype_of(spec.file.inputs[varying].type, types) for types in typings)
    if dtype not in taken:
        raise InputError(f"{spec.op}-{version} does not take {dtype} here. It takes: {', '.join(taken) or 'none'}.")
    fitting = [types for types in typings if dtype_of(spec.file.inputs[varying].type, types) == dtype]
    return max(fitting, key=lambda types: list(types.values()).count(dtype))


def _parameters(
    spec: Spec, version: int, types: Types, named: str | None, given: dict[str, str]
) -> tuple[str, Parameters]:
    """With a label for the id."""
    known = [*spec.inputs(version), *spec.attributes(version)]
    own: Setting = {}
    for name, text in given.items():
        if name not in known:
            raise InputError(f"--set {name}: {spec.op}-{version} has no such parameter. {suggest(name, known)}")
        own[name] = Expression(text)
        if own[name].is_list or not own[name].names <= types.keys():
            raise InputError(f"--set {name}={text}: that is not a number")
    if named is not None and named not in spec.settings:
        raise InputError(f"{spec.op} has no setting '{named}'. {suggest(named, spec.settings)}")
    # With --set alone, what is not set is absent, unless the op cannot do without it.
    required = {name for name, attribute in spec.attributes(version).items() if attribute.required and not attribute.of}
    usual = [""] if own and required <= own.keys() else [*spec.main_settings, *spec.settings]
    for label in usual if named is None else [named]:
        parameters = spec.parameters(spec.settings.get(label, {}) | own, version, types)
        if parameters is not None:
            written = [
                f"{name}{re.sub(r'[^A-Za-z0-9.-]', '', expression.text)}" for name, expression in sorted(own.items())
            ]
            return "_".join(filter(None, [label, *written])), parameters
    asked = ", ".join([*filter(None, [named]), *(f"{name}={text}" for name, text in given.items())])
    raise InputError(f"{spec.op}-{version} in {'/'.join(types.values())} cannot take {asked or 'any of its settings'}")


def plan_sweep(request: SweepRequest, library: Library) -> Sweep:
    spec, dtype, given = library[request.op], dtypes.canonical(request.dtype), _assignments(request)
    if spec.file.helper:
        raise InputError(f"the spec of {spec.op} covers only what other ops' chains need, so it cannot be swept")
    if not spec.elementwise:
        raise InputError(f"{spec.op} combines many elements into each result. A sweep takes an elementwise op.")
    if _bits(dtype) > _MOST_BITS:
        raise InputError(f"{dtype} has 2^{_bits(dtype)} values. A sweep takes dtypes of up to {_MOST_BITS} bits.")
    if request.form not in _FORMS:
        raise InputError(f"--form {request.form}: {suggest(request.form, _FORMS)}")
    version = spec.versions[-1] if request.opset is None else spec.version_at(request.opset)
    if version is None:
        raise InputError(f"--opset {request.opset}: the spec of {spec.op} begins at {spec.versions[0]}")
    varying = _varying(spec, version, given)
    types = _typing(spec, version, varying, dtype, given)
    if not set(types.values()).isdisjoint(dtypes.NARROW):
        raise InputError("a sweep takes no narrow dtype. The cases of `opconform run` have every value of those.")
    try:
        label, parameters = _parameters(spec, version, types, request.setting, given)
    except ExpressionError as error:
        raise InputError(f"--set: {error}") from None
    (form,) = forms_for(spec, version, parameters, (request.form,))
    count = _PARTS[_bits(dtype)]
    shapes = ((2 ** _bits(dtype) // count,),)
    plans = [
        Plan(case_id(spec.op, version, types, label, form, name), spec, version, types, parameters, form, layout, ALONE)
        for name in (part_name(place, count) for place in range(count))
        for layout in [Layout(name, shapes)]
    ]
    whole = case_id(spec.op, version, types, label, form, WHOLE)
    selection = Selection(ops=(spec.op,), dtypes=(dtype,), cases=(whole,), specs=request.specs)
    return Sweep(selection, None, library, plans, request, varying, dtype)
