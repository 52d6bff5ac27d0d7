"""Which of ONNX's ops and dtypes have specs, for a run's first line."""

import onnx

from opconform import dtypes
from opconform.results.model import NO_SPEC, OpCoverage
from opconform.sources.catalogue.selection import Suite
from opconform.spec.routines import element_dtype

_BY_ONNX_NAME = {f"tensor({spelling})": name for name, spelling in dtypes.ONNX_NAMES.items()}

LEFT_OUT: dict[str, str] = {}
"""The ops of ONNX that have no spec, each with the reason."""
_ONLY_IN_CHAINS = "Its spec only serves the chains of other ops."


def onnx_coverage(suite: Suite) -> dict[str, OpCoverage]:
    """Reading a spec takes time, so only those of the run's ops are read."""
    specs = {plan.spec.op: plan.spec for plan in suite.op_plans}
    everything = suite.profile and suite.profile.ops == "all" and not (suite.selection.ops or suite.selection.cases)
    coverage = {}
    for schema in sorted(onnx.defs.get_all_schemas(), key=lambda schema: schema.name):
        if schema.domain or schema.deprecated:
            continue
        # Where the first input's type is fixed, as a condition's is, the op's dtype is the next one's.
        typed = [
            {f"tensor({element_dtype(name)})" for name in operand.types}
            for operand in (*schema.inputs, *schema.outputs)
        ]
        types = next((names for names in typed if len(names) > 1), typed[0])
        allowed = tuple(name for onnx_name, name in _BY_ONNX_NAME.items() if onnx_name in types)
        specified: tuple[str, ...] | None = ()
        reason = ""
        if schema.name in specs or (everything and schema.name in suite.generating_library):
            file = suite.library[schema.name].file
            main = {name for signature in file.signatures.values() for name in next(iter(signature.values()))}
            specified = () if file.helper else tuple(name for name in allowed if name in main)
            reason = _ONLY_IN_CHAINS if file.helper else ""
        elif schema.name in suite.library:
            specified = None
        else:
            reason = LEFT_OUT.get(schema.name, NO_SPEC)
        coverage[schema.name] = OpCoverage(allowed=allowed, specified=specified, reason=reason)
    return coverage
