"""What a run's first line says of the model that was checked."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel, ConfigDict

from opconform import dtypes
from opconform.adapter import dtype_name
from opconform.oracle.pointwise import roundoff
from opconform.sources.model.parts import Parts
from opconform.text import counted, listed

LARGEST = 1e300
"""It stands for infinity, which JSON lacks."""
_AMPLIFIED = 1_000  # roundoffs
_MOST_AMPLIFIERS = 5


class NodeSummary(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    op: str
    cases: tuple[str, ...]
    """For each set of inputs, the case that judges it."""
    spreads: tuple[float, ...]
    """For each set of inputs, how far rounding up to here moves its output, over that output's size."""


class ModelSummary(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    digest: str
    """Of the model and the inputs."""
    arguments: tuple[str, ...] = ()
    """Those of `opconform check` that choose the same. Empty if the model or an input was not in a file."""
    wholes: tuple[str, ...] = ()
    """For each set of inputs, the case of the model as a whole."""
    nodes: tuple[NodeSummary, ...] = ()
    """All but the Constant nodes, which are judged as operands."""
    notes: tuple[str, ...] = ()


def _relative_spread(parts: Parts, names: Sequence[str]) -> float:
    spreads = parts.trace.spreads
    return min(max((spreads[name].relative for name in names if name in spreads), default=0.0), LARGEST)


def node_summaries(all_parts: Sequence[Parts]) -> Iterator[NodeSummary]:
    for place, step in enumerate(all_parts[0].steps):
        yield NodeSummary(
            name=step.name,
            op=step.op,
            cases=tuple(parts.case_id(parts.closed([place])) for parts in all_parts),
            spreads=tuple(float(f"{_relative_spread(parts, step.writes):.3g}") for parts in all_parts),
        )


def _roundoff(parts: Parts) -> float:
    """That of the coarsest float dtype in which the model computes."""
    used = {dtype for step in parts.steps if step.node for dtype in step.node.types.values()}
    used |= {dtype_name(array) for array in parts.trace.inputs.values()}
    return max(map(roundoff, used.intersection(dtypes.GROUPS["floats"])), default=roundoff("float32"))


def amplification_note(parts: Parts) -> str | None:
    """If the model makes much of little, the nodes at which the spread grows most."""
    trace, unit = parts.trace, _roundoff(parts)
    spreads = {name: _relative_spread(parts, [name]) for name in trace.outputs if name not in trace.unknown}
    amplified = [name for name, spread in spreads.items() if spread > min(_AMPLIFIED * unit, 0.1)]
    # Against the most that came before, since a mask of -3e38 makes any spread look small for a while.
    gains, reached = dict[int, float](), dict[int, float]()
    for place in sorted(parts.ancestors(parts.producers[name] for name in amplified)):
        before = max((reached[other] for other in parts.before(place)), default=unit)
        reached[place] = max(min(_relative_spread(parts, parts.steps[place].writes), 1.0), before)
        gains[place] = reached[place] / before
    if not gains:
        return None
    worst = sorted(gains, key=lambda place: (-gains[place], place))[:_MOST_AMPLIFIERS]
    named = [
        f"'{parts.steps[place].name}' ({parts.steps[place].op})"
        for place in worst
        if gains[place] >= min(gains[worst[0]], gains[worst[0]] ** 0.5)
    ]
    output = max(amplified, key=spreads.__getitem__)
    if spreads[output] >= LARGEST:
        what = "The model itself amplifies rounding, or a choice that ONNX leaves open, "
        what += f"which changes the shape or the finite elements of '{output}'"
    else:
        what = f"The model itself amplifies rounding, which moves '{output}' by {spreads[output]:.2g} of its size"
    return f"{what}. No backend is at fault for that. It grows most at {listed(named, _MOST_AMPLIFIERS)}."


def node_notes(parts: Parts) -> Iterator[str]:
    if drawn := [f"'{step.name}'" for step in parts.steps if step.is_random]:
        yield f"In the model as a whole, inputs stand for {counted(len(drawn), 'random node')}: {listed(drawn)}."
