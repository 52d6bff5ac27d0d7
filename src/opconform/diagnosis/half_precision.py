"""Asks whether a float32 model can run in a 16-bit dtype, and which nodes must stay in float32. It needs no backend.

A converted node rounds its operands and its results, and is exact inside, as one with a float32 accumulator nearly
is. A kept node takes its weights as they are, and its result stays in float32 until a converted node reads it.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import islice

import numpy as np

from opconform import __version__, dtypes
from opconform.adapter import Array, Node
from opconform.diagnosis.precision_hypotheses import through, to_significant_bits
from opconform.diagnosis.whole_model import distance_of
from opconform.oracle.pointwise import Evaluator, Point, distance, roundoff
from opconform.results.finding import grouped
from opconform.results.model import BackendInfo, FindingLine, ResultLine
from opconform.sources.model.parts import WHOLE, Parts
from opconform.sources.model.spread import Spread
from opconform.sources.model.summary import LARGEST
from opconform.spec import numbers
from opconform.spec.expression import silently
from opconform.text import counted, listed
from opconform.verdict.model import Distance

HALVES = ("float16", "bfloat16")
_CONVERTED = ("float32", "float64")
_MOST_ROUNDS = 24  # passes over the model, to add nodes and again to drop them
_SAYS_TOO_LITTLE = 0.5  # of an output's size, if float32 itself is that unsteady
_WORDS = {
    "overflow": "overflows",
    "underflow": "underflows",
    "accuracy-lost": "loses its accuracy",
    "needed-in-float32": "hands on a value that a later node cannot take",
}
Rounding = Callable[[Array], Array]


def simulated_backend(dtype: str) -> BackendInfo:
    name = f"as-{dtype}"
    return BackendInfo(backend=name, name=name, usable=True, runtime="opconform", version=__version__, simulates=dtype)


class _Conversion:
    """Errors are measured from the model's own float32 values."""

    def __init__(self, parts: Parts, dtype: str) -> None:
        self._parts, self._trace, self._dtype = parts, parts.trace, dtype
        self._rounding: Rounding = partial(through, dtype=dtype)
        self.limit = min(32 * roundoff(dtype), 0.05)
        """The relative error up to which a value still counts as accurate."""
        self._last_reads = self._trace.last_reads()
        self._outputs = [name for name in self._trace.ideal if name not in self._trace.unknown]
        self._relevant = set(parts.ancestors(parts.producers[n] for n in self._outputs if n in parts.producers))

    def _converts(self, node: Node, variable: str) -> bool:
        """An operand that ONNX wants in float32, as Resize's scales are, stays so."""
        signature = self._parts.library[node.op].file.signatures[node.version]
        return node.types.get(variable) in _CONVERTED and "float16" in signature[variable]

    def _converted(self, node: Node) -> set[str]:
        file = self._parts.library[node.op].file
        names = {name for operand, name in node.inputs.items() if self._converts(node, file.inputs[operand].type)}
        return names | {name for operand, name in node.outputs.items() if self._converts(node, file.outputs[operand])}

    def _evaluate(
        self, node: Node, operands: Mapping[str, Point], rounding: Rounding | None
    ) -> dict[str, Point] | None:
        """None if the rounded operands are not valid."""
        names = self._converted(node) if rounding else set()

        def rounded(values: Mapping[str, Point]) -> dict[str, Point]:
            return {
                name: rounding(numbers.widen(value))
                if rounding and name in names and isinstance(value, np.ndarray)
                else value
                for name, value in values.items()
            }

        def store(values: Array, dtype: str) -> Array:
            in_a_body = rounding and node.bodies and dtype in _CONVERTED
            return rounding(values) if rounding and in_a_body else numbers.narrow(values, dtype)

        try:
            return rounded(Evaluator(self._parts.library, store).evaluate(node, rounded(operands)).values)
        except ValueError:
            return None

    def _distance(self, name: str, value: Point | None) -> Distance:
        trace = self._trace
        size, spread = trace.spreads[name]
        error = distance(value, trace.tensor(name)) if isinstance(value, np.ndarray) else np.inf
        # What float32 itself cannot hold steady is not laid to the narrower type.
        return distance_of(name, "", error, Spread(size, max(self.limit * size, 4 * spread)))

    def _worst(self, names: Collection[str], made: Mapping[str, Point] | None) -> Distance | None:
        found = [self._distance(name, (made or {}).get(name)) for name in names if name in self._trace.spreads]
        return max(found, key=lambda own: own.ratio, default=None)

    def alone(self, place: int) -> tuple[str | None, Distance | None]:
        """What goes wrong if only this node is converted, and how far off it then is."""
        step = self._parts.steps[place]
        if step.node is None or step.is_random or not (names := self._converted(step.node) or step.node.bodies):
            return None, None
        operands = self._trace.operands(step.reads)
        found = self._worst(step.writes, self._evaluate(step.node, operands, self._rounding))
        if found is None or found.ratio <= 1:
            return None, found
        own = [
            self._trace.tensor(name) for name in names if isinstance(name, str) and name not in self._trace.containers
        ]
        if any((np.isinf(self._rounding(numbers.widen(array))) & np.isfinite(array)).any() for array in own):
            return "overflow", found
        unlimited = partial(to_significant_bits, bits=int(dtypes.float_info(self._dtype).nmant) + 1)
        with_any_exponent = self._worst(step.writes, self._evaluate(step.node, operands, unlimited))
        if with_any_exponent and with_any_exponent.ratio <= 1:
            return "overflow" if step.node.bodies and found.error >= LARGEST else "underflow", found
        return "accuracy-lost", found

    def together(self, kept: Collection[int]) -> tuple[Distance | None, list[int]]:
        """With all other nodes converted: the furthest output, and the nodes at which the error passes the limit."""
        departing: dict[str, Point] = {}
        inaccurate: set[str] = set()
        onsets = []
        for place, step in enumerate(self._parts.steps):
            if place in self._relevant and step.node and not step.is_random:
                is_converted = place not in kept and bool(self._converted(step.node) or step.node.bodies)
                if is_converted or not departing.keys().isdisjoint(step.reads):
                    operands = self._trace.operands(step.reads) | {
                        n: departing[n] for n in step.reads if n in departing
                    }
                    made = self._evaluate(step.node, operands, self._rounding if is_converted else None)
                    if (found := self._worst(step.writes, made)) and found.ratio > 1:
                        onsets += [place] if inaccurate.isdisjoint(step.reads) else []
                        inaccurate.update(step.writes)
                    if made is None:
                        return found or self._worst(self._outputs, None), onsets
                    departing |= made
            for name in self._last_reads[place]:
                departing.pop(name, None)
        return self._worst([name for name in self._outputs if name in departing], departing), onsets

    def _is_enough(self, kept: Collection[int]) -> bool:
        found, _ = self.together(kept)
        return found is None or found.ratio <= 1

    def to_keep(self, troubled: Collection[int]) -> set[int] | None:
        """Few nodes with which the outputs are accurate. None if no such set was found."""
        kept = self._relevant.intersection(troubled)
        for round_ in range(_MOST_ROUNDS):
            found, onsets = self.together(kept)
            if found is None or found.ratio <= 1:
                return self._fewest(kept)
            # The error that shows at a node may have come in with its operands.
            for onset in onsets:
                steps, nearest = self._parts.steps, self._parts.ancestors([onset])
                able = (p for p in nearest if p not in kept and (node := steps[p].node) and self._converted(node))
                kept.update(list(islice(able, 2 ** (round_ // 2))))
            if not onsets:
                break
        return None

    def _fewest(self, kept: set[int]) -> set[int]:
        """Layers repeat, so the nodes of one op are first dropped together."""
        by_op = defaultdict(set)
        for place in sorted(kept):
            by_op[self._parts.steps[place].op].add(place)
        trials = [*by_op.values(), *({place} for group in by_op.values() if len(group) > 1 for place in sorted(group))]
        for dropped in islice((trial for trial in trials if trial <= kept), _MOST_ROUNDS):
            if kept - dropped and self._is_enough(kept - dropped):
                kept = kept - dropped
        return kept


def _relative(found: Distance | None) -> str:
    if found is None or not found.error:
        return "exact"
    if found.error >= LARGEST or not found.size:
        return "NaN, infinite or of another shape" if found.error >= LARGEST else "no longer 0"
    return f"off by {found.error / found.size:.2g} of its size"


def _advice(parts: Parts, conversion: _Conversion, dtype: str, found: Distance | None, kept: set[int] | None) -> str:
    said = f"in {dtype}, {f'{found.output!r} is' if found else 'its output is'} {_relative(found)}"
    if kept is None:
        return f"{said}, and no small set of nodes in float32 was found that mends that"
    if not kept:
        return f"{said}. No node needs to stay in float32"
    names = listed([f"'{name}'" for name in parts.names(sorted(kept))], 12)
    mended = _relative(conversion.together(kept)[0])
    return f"{said}. With {counted(len(kept), 'node')} kept in float32, it is {mended}. Keep {names}"


def converted_results(parts: Parts, dtype: str) -> Iterator[ResultLine]:
    """One for the model and one for each node. A node fails if it must stay in float32."""
    conversion, backend = _Conversion(parts, dtype), simulated_backend(dtype).backend
    with silently():
        alone = [conversion.alone(place) for place in range(len(parts.steps))]
        troubled = [place for place, (cause, _) in enumerate(alone) if cause]
        found, _ = conversion.together(())
        kept = conversion.to_keep(troubled) if found and found.ratio > 1 else set()
        advice = _advice(parts, conversion, dtype, found, kept)
    trace, failing = parts.trace, set(troubled) if kept is None else kept
    unknown = [name for name in trace.outputs if name in trace.unknown or name not in trace.ideal]
    if unknown:
        failing |= set(troubled)
        why = trace.unknown.get(unknown[0], "it is no tensor")
        advice = f"'{unknown[0]}' is not known, since {why}. So each node that has trouble by itself fails"
    is_known = not unknown and not (found and found.spread > _SAYS_TOO_LITTLE * found.size)
    yield ResultLine(
        backend=backend,
        case=parts.case_id(None),
        op=WHOLE,
        dtype=dtype,
        outcome="wrong-value" if failing or kept is None else "pass" if is_known else "unjudged",
        elements=sum(array.size for array in trace.ideal.values()) if is_known else 0,
        message=advice,
        nodes=(),
        distance=found,
        blamed=tuple(parts.case_id((place,)) for place in sorted(failing)),
    )
    for place, (step, (cause, own)) in enumerate(zip(parts.steps, alone, strict=True)):
        cause = cause or ("needed-in-float32" if place in failing else None)
        is_open = step.node is None or step.is_random
        message = f"it {_WORDS[cause]} in {dtype}" if cause else step.why_unjudged or "it is random" * step.is_random
        yield ResultLine(
            backend=backend,
            case=parts.case_id((place,)),
            op=step.op,
            dtype=dtype,
            outcome="wrong-value" if place in failing else "unjudged" if is_open else "pass",
            elements=0 if is_open else sum(parts.trace.tensor(n).size for n in step.writes if n in parts.trace.spreads),
            cause=cause if place in failing else None,
            message=message,
            nodes=(step.name,),
            distance=own,
        )


def converted_findings(results: list[ResultLine], dtype: str) -> Iterator[FindingLine]:
    for (backend, op, key), members in grouped(results).items():
        what = _WORDS.get(str(members[0].cause), "loses its accuracy")
        yield FindingLine(backend=backend, op=op, key=key, sentence=f"{op} {what} in {dtype}.")
