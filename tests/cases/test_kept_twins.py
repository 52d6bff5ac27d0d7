"""An id always means the same bytes: a live spec makes every case of its kept twin, unchanged."""

import numpy as np
import pytest

from opconform.graph.digest import case_digest
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.selection import plans_of
from opconform.spec.library import Library

KEPT = Library(rules=1)


def what_fixes_the_data(spec):
    file = spec.file
    return repr((file.values, file.fill, file.avoid, file.gradient, spec.tolerance is None, spec.elementwise))


def what_fixes_the_case(plan):
    parameters = {name: np.asarray(value).tobytes() for name, value in plan.parameters.items()}
    return plan.version, plan.types, parameters, plan.form, plan.layout


@pytest.mark.parametrize("op", KEPT.ops)
def test_a_live_spec_makes_every_case_of_its_kept_twin(op, library):
    kept = plans_of(KEPT[op], KEPT)
    if not kept:
        assert KEPT[op].file.helper
        return
    plans = plans_of(library[op], library)
    live = {plan.id: plan for plan in plans}
    assert len(live) == len(plans)
    assert what_fixes_the_data(library[op]) == what_fixes_the_data(KEPT[op])
    assert all(repr(library[op].file.scenarios[name]) == repr(old) for name, old in KEPT[op].file.scenarios.items())
    samples = {}
    for plan in kept:
        assert what_fixes_the_case(live[plan.id]) == what_fixes_the_case(plan), plan.id
        samples.setdefault(plan.dtype, plan)
        samples.setdefault((id(plan.scenario), plan.layout.inputs, plan.layout.slices, plan.data and plan.id), plan)
    for plan in samples.values():
        assert case_digest(build_case(live[plan.id], library, 0)) == case_digest(build_case(plan, KEPT, 0)), plan.id
