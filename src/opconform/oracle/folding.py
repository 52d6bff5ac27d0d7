"""Room for the fusions that optimisers all make.

A scale or a bias after a contraction goes into its sum. The scale then rounds each weight, so no sum is exact.
The bias is a term, and is rounded as often as the others.

Some pairs of ops are computed as one, by a formula that cancels.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter import Node, Program, dtype_name
from opconform.oracle.frame import Application
from opconform.oracle.interval import CERTAIN, RANGED
from opconform.oracle.pieces import Piece
from opconform.spec import numbers
from opconform.spec.expression import EXACT
from opconform.spec.library import Library


def can_be_folded(node: Node, library: Library) -> bool:
    """Whether it is inexact arithmetic that combines a tensor with another, as Add and Mul are."""
    spec = library[node.op]
    if spec.tolerance is None:
        return False
    return spec.tolerance.folds_in or (spec.elementwise and len(set(node.inputs.values())) > 1)


def takes_a_fold(node: Node, program: Program, library: Library) -> bool:
    tolerance, results = library[node.op].tolerance, set(node.outputs.values())
    if not (tolerance and tolerance.folded and next(iter(node.types.values())) in dtypes.FLOATS):
        return False
    return any(
        can_be_folded(other, library) for other in program.nodes if not results.isdisjoint(other.inputs.values())
    )


def ends_a_pair(node: Node, program: Program, library: Library) -> bool:
    """Whether its first input comes from the op with which its spec says that it may be fused."""
    tolerance = library[node.op].tolerance
    if not (tolerance and tolerance.paired):
        return False
    first = next(iter(node.inputs.values()))
    return any(other.op == tolerance.paired.after and first in other.outputs.values() for other in program.nodes)


def relative_error(node: Node, given: Mapping[str, Any], library: Library) -> float:
    """The most that the node's sum can do to one of its terms."""
    spec = library[node.op]
    assert spec.tolerance and spec.tolerance.folded
    scope, _ = Application(spec, node.version, node.types, given).arranged(EXACT)
    roundings = np.fmax.reduce(numbers.as_float(scope.tensor(spec.tolerance.folded)), None, initial=0.0)
    return float(roundings * float(dtypes.float_info(next(iter(node.types.values()))).eps) / 2)


def as_a_term(piece: Piece, error: float) -> Piece:
    """An operand that may have gone through a sum with this relative error."""
    if dtype_name(piece.value) not in dtypes.FLOATS:
        return piece
    wider = piece.interval.outward(error)
    return Piece(piece.value, wider.from_at_least(np.where(wider.low < wider.high, RANGED, CERTAIN)))
