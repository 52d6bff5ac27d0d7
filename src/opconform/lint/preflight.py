"""Tries a user's spec in full before any backend sees it, so that its faults are never a backend's."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from opconform.errors import InputError, suggest
from opconform.lint.examples import check_examples
from opconform.lint.onnx_schema import compare_with_onnx
from opconform.lint.patterns import preflight_pattern
from opconform.oracle.answers import expect
from opconform.oracle.records import expected_records
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.plan import Plan
from opconform.sources.catalogue.selection import Selection, Suite, plans_of, select
from opconform.spec.expression import ExpressionError
from opconform.spec.library import Library
from opconform.spec.model import Step
from opconform.spec.spec import Spec
from opconform.spec.structure import check_setting


def _check_chains(spec: Spec, library: Library) -> None:
    for name, scenario in spec.file.scenarios.items():
        steps: dict[tuple[object, ...], Step] = {("before", i): step for i, step in enumerate(scenario.before)}
        steps |= {("after", index): step for index, step in enumerate(scenario.after)}
        if scenario.parameters_through:
            steps["parameters_through",] = Step(op=scenario.parameters_through)
        for keys, step in steps.items():
            if step.op not in library:
                cause = f"unknown op '{step.op}'. {suggest(step.op, library.ops)}"
                raise spec.document.error(cause, "scenarios", name, *keys)
            if not library.as_step(step.op).elementwise:
                raise spec.document.error(
                    f"{step.op} is not elementwise, so a scenario cannot hold it", "scenarios", name, *keys
                )
            check_setting(library.as_step(step.op), step.given, spec, "scenarios", name, *keys, "with")


def _trials(plans: list[Plan]) -> list[Plan]:
    """One small case for each version, typing, setting and scenario: every expression meets every dtype."""
    trials: dict[tuple[object, ...], Plan] = {}
    for plan in plans:
        given = [(name, np.asarray(value).tobytes()) for name, value in plan.parameters.items()]
        trials.setdefault((plan.version, *plan.types.values(), id(plan.scenario), plan.layout.inputs, *given), plan)
    return list(trials.values())


def preflight(spec: Spec, library: Library) -> list[InputError]:
    """Raises on the first fault, and returns warnings."""
    try:
        warnings = compare_with_onnx(spec)
        check_examples(spec, library)
        _check_chains(spec, library)
        plans = plans_of(spec, library)
        for plan in _trials(plans):
            case = build_case(plan, library, seed=0)
            expectation = expect(case, library)
            if case.watch:
                expected_records(case, expectation, library)
    except ExpressionError as error:
        raise spec.located(error) from None
    if not plans and not spec.file.helper:
        raise spec.document.error("no setting fits any of the dtypes, so there is no case", "settings")
    if len({plan.id for plan in plans}) < len(plans):
        raise spec.document.error(
            "two cases have one id: a scenario repeats a shape or a form, or a layout's name", "scenarios"
        )
    for name, scenario in spec.file.scenarios.items():
        if not any(plan.scenario is scenario for plan in plans):
            warnings.append(spec.document.error(f"the scenario '{name}' gives no case", "scenarios", name))
    with_cases = {plan.combination.choices.name for plan in plans if plan.combination}
    for name in (name for name in spec.file.families if name not in with_cases):
        warnings.append(spec.document.error(f"the family '{name}' gives no case", "families", name))
    return warnings


def checked_library(paths: Sequence[Path]) -> Library:
    library = Library(paths)
    for spec in library.user_specs:
        preflight(spec, library)
    for pattern in library.user_patterns:
        preflight_pattern(pattern, library)
    return library


def load_suite(selection: Selection) -> Suite:
    return select(selection, checked_library([Path(path) for path in selection.specs]))
