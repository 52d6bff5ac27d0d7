"""The dtypes and the opset of a case, by which `--opset` and a certificate's claim narrow a profile.

Stored certificates and exports rest on these, so their values for an existing case never change.
"""

from collections.abc import Collection

import onnx

from opconform.errors import InputError
from opconform.sources.catalogue.chains import link_chain
from opconform.sources.catalogue.plan import Plan
from opconform.sources.graph_plan import GraphPlan
from opconform.spec.library import Library


def dtypes_of(plan: Plan | GraphPlan, library: Library) -> set[str]:
    """Comparisons give bool and Where takes it, so that counts only as a case's main dtype."""
    if isinstance(plan, GraphPlan):
        nodes = plan.build(library, 0).program.nodes
        return {plan.dtype, *(dtype for node in nodes for dtype in node.types.values() if dtype != "bool")}
    others = (*plan.types.values(), plan.scenario.outer_type, plan.scenario.parameter_type)
    return {plan.dtype, *(dtype for dtype in others if dtype and dtype != "bool")}


def opset_of(plan: Plan | GraphPlan, library: Library) -> int:
    """The one that its model imports."""
    if isinstance(plan, GraphPlan):
        return plan.opset
    chain = link_chain(library, plan.spec, plan.version, plan.types, plan.scenario)
    assert chain
    return plan.scenario.export_opset or chain.opset


def is_within(
    plan: Plan | GraphPlan, library: Library, dtypes: Collection[str] | None, opsets: Collection[int] | None
) -> bool:
    """None sets no limit."""
    return (not dtypes or dtypes_of(plan, library) <= set(dtypes)) and (not opsets or opset_of(plan, library) in opsets)


def check_opset(opset: int | None) -> None:
    newest = onnx.defs.onnx_opset_version()
    if opset is not None and not 1 <= opset <= newest:
        raise InputError(f"--opset {opset}: the opsets of onnx {onnx.__version__} go from 1 to {newest}")


def is_in_force(plan: Plan | GraphPlan, library: Library, opset: int) -> bool:
    """Whether the opset has this version of the op, and the case's model imports no later one."""
    if isinstance(plan, GraphPlan):
        specs = map(library.__getitem__, plan.ops)
        return plan.opset <= opset and all(spec.version_at(opset) == spec.version_at(plan.opset) for spec in specs)
    op = plan.spec.op
    if not plan.spec.file.onnx:
        version = plan.spec.version_at(opset)
    else:
        # ONNX is asked, since a user's spec may lack the version that replaced its own.
        version = onnx.defs.get_schema(op, opset).since_version if onnx.defs.has(op, opset) else None
    return plan.version == version and opset_of(plan, library) <= opset
