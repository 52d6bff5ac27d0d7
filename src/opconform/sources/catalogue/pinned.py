"""Cases from real bugs, written out in `cases/pinned/OP.yaml`."""

from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field

from opconform.adapter import Array
from opconform.errors import suggest
from opconform.oracle.slices import slices_of
from opconform.resources import bundled
from opconform.sources.catalogue.generate import ALONE, forms_for
from opconform.sources.catalogue.layouts import Layout
from opconform.sources.catalogue.plan import Plan, case_id
from opconform.spec.literals import literal_operands
from opconform.spec.model import Dtype, Form, Identifier, Scenario, Shape, Slug, Step, Version
from opconform.spec.spec import Spec
from opconform.yamlfile import Document, Section, read_yaml


class Pinned(Section):
    seen: str
    """Which runtime got it wrong, and how."""
    version: Version
    types: dict[Identifier, Dtype]
    scenario: Slug | None = None
    after: list[Step] = []
    outer_type: Dtype | None = None
    """With `after`, a chain of its own in place of a scenario's."""
    form: Form = "constant"
    runs: int = Field(default=1, ge=1, le=64)
    given: dict[Identifier, Any]
    shapes: dict[Identifier, Shape] = {}
    """Shapes to which given inputs are broadcast."""
    expect: dict[Identifier, Any]
    """The right values of the program's outputs. The tests hold the oracle to them."""


class PinnedFile(Section):
    format: Literal[1]
    cases: dict[Slug, Pinned]


def pinned_path(spec: Spec) -> Path:
    """A kept version of a profile has its own pinned cases, beside its specs."""
    kept = spec.document.path.parent / "pinned"
    return (kept if kept.is_dir() else bundled("cases") / "pinned") / f"{spec.op}.yaml"


def read_pinned(spec: Spec) -> Document | None:
    path = pinned_path(spec)
    return read_yaml(path) if path.exists() else None


def _plan(spec: Spec, name: str, pinned: Pinned) -> Plan:
    scenarios = spec.file.scenarios
    if pinned.scenario and pinned.scenario not in scenarios:
        raise ValueError(f"unknown scenario '{pinned.scenario}'. {suggest(pinned.scenario, scenarios)}")
    if pinned.version not in spec.versions:
        raise ValueError(f"{spec.op} has no version {pinned.version}")
    given = literal_operands(spec, pinned.version, pinned.types, pinned.given)
    given |= {operand: np.broadcast_to(given[operand], shape).copy() for operand, shape in pinned.shapes.items()}
    upstream = [spec.file.gradient.upstream] if spec.file.gradient else []
    names = [*spec.data_inputs(pinned.version), *upstream]
    data: dict[str, Array] = {name: given.pop(name) for name in names if name in given}
    shape = next((array.shape for array in data.values()), ())
    if spec.file.reduction and not slices_of(spec, pinned.version, pinned.types, given, shape):
        raise ValueError(f"the axes do not fit the shape {list(shape)}")
    if spec.general:
        inputs = len(data) + len(given.keys() & spec.inputs(pinned.version).keys())
        form = "attribute" if not inputs else "fed" if pinned.form == "fed" or inputs == 1 else f"fed-{pinned.form}"
    else:
        (form,) = forms_for(spec, pinned.version, given, (pinned.form,))
    given |= spec.counting_outputs(pinned.expect)
    outputs = tuple(
        name for name in spec.file.outputs if name in pinned.expect or name not in spec.file.optional_outputs
    )
    chain = Scenario(why=pinned.seen, after=pinned.after, outer_type=pinned.outer_type) if pinned.after else ALONE
    return Plan(
        case_id(spec.op, pinned.version, pinned.types, "pinned", form, name),
        spec,
        pinned.version,
        pinned.types,
        given,
        form,
        Layout(name, (shape,), runs=pinned.runs),
        scenarios[pinned.scenario] if pinned.scenario else chain,
        data,
        outputs=outputs,
    )


def pinned_plans(spec: Spec) -> list[Plan]:
    document = read_pinned(spec)
    if document is None:
        return []
    plans = []
    for name, pinned in document.parse(PinnedFile).cases.items():
        try:
            plans.append(_plan(spec, name, pinned))
        except ValueError as error:
            raise document.error(str(error), "cases", name) from None
    return plans
