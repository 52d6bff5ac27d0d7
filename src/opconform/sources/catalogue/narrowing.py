"""The dtypes and the opset of a case, by which a certificate's claim narrows a profile.

Stored certificates and exports rest on these, so their values for an existing case never change.
"""

from collections.abc import Collection

from opconform.sources.catalogue.chains import link_chain
from opconform.sources.catalogue.plan import Plan
from opconform.spec.library import Library


def dtypes_of(plan: Plan) -> set[str]:
    """Comparisons give bool and Where takes it, so that counts only as a case's main dtype."""
    others = (*plan.types.values(), plan.scenario.outer_type, plan.scenario.parameter_type)
    return {plan.dtype, *(dtype for dtype in others if dtype and dtype != "bool")}


def opset_of(plan: Plan, library: Library) -> int:
    """The one that its model imports."""
    chain = link_chain(library, plan.spec, plan.version, plan.types, plan.scenario)
    assert chain
    return plan.scenario.export_opset or chain.opset


def is_within(plan: Plan, library: Library, dtypes: Collection[str] | None, opsets: Collection[int] | None) -> bool:
    """None sets no limit."""
    return (not dtypes or dtypes_of(plan) <= set(dtypes)) and (not opsets or opset_of(plan, library) in opsets)
