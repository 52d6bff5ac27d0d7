"""Evaluates a graph node by node, on one set of inputs."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import partial, reduce
from itertools import product

import numpy as np

from opconform.adapter import Array, Node, Program, Subgraph
from opconform.graph.case import Case
from opconform.oracle.answer import Alternative, Answer, Choice
from opconform.oracle.containers import Held, Maybe, Tensor, TensorSequence
from opconform.oracle.folding import as_a_term, can_be_folded, ends_a_pair, relative_error, takes_a_fold
from opconform.oracle.frame import InvalidOperands
from opconform.oracle.interval import RANGED, UNDEFINED
from opconform.oracle.invariants import anything, in_graph
from opconform.oracle.meaning import evaluate
from opconform.oracle.memory import evaluate_remembering
from opconform.oracle.pieces import Piece, merged, piece_under_first_rules, pieces_of
from opconform.oracle.routine_calls import Budget, Call, refusable
from opconform.oracle.routines import run_routine
from opconform.rules import FIRST_RULES
from opconform.spec.expression import silently
from opconform.spec.library import Library
from opconform.spec.parameter_shapes import Misshapen, misshapen_parameter
from opconform.spec.spec import Spec
from opconform.value_class import cached_property, value_class

_MOST_COMBINATIONS = 16  # of the pieces of one node's inputs
_MOST_STATES = 16
_SEE_A_ZEROS_SIGN = {"/", "**", "pow", "reinterpret"}


@value_class
class _Value:
    """All that one value of the graph may be. Each element may follow any of the answers."""

    answers: list[Answer]
    rules: int
    computed: bool = True
    sum_error: float = 0.0
    """If the next op may be folded into the sum that gave this value, the relative error of a term of that sum."""

    @cached_property
    def pieces(self) -> list[Piece]:
        if not self.computed:
            return [Piece(self.answers[0].value)]
        return (
            list(map(piece_under_first_rules, self.answers)) if self.rules == FIRST_RULES else pieces_of(self.answers)
        )

    def pieces_for(self, spec: Spec) -> list[Piece]:
        if not spec.elementwise:
            return [merged(self.pieces)]
        if self.computed and self.rules > FIRST_RULES and spec.functions_used & _SEE_A_ZEROS_SIGN:
            return [*self.pieces, *filter(None, map(Piece.with_zeros_negated, self.pieces))]
        return self.pieces


@value_class
class _State:
    """The values under one choice of the readings that are tracked. All other readings are pooled in the values."""

    values: Mapping[str, _Value]
    choices: tuple[Choice, ...] = ()
    consistent: frozenset[str] = field(default_factory=frozenset)
    may_refuse: bool = False
    containers: Mapping[str, TensorSequence | Maybe] = field(default_factory=dict)
    """The values that are no tensors."""

    def held(self, name: str) -> Held:
        return self.containers.get(name) or Tensor(self.values[name].answers)

    def holding(self, given: Mapping[str, Held], rules: int) -> "_State":
        values, containers = dict(self.values), dict(self.containers)
        for name, held in given.items():
            if isinstance(held, Tensor):
                values[name] = _Value(list(held.answers), rules)
            else:
                containers[name] = held
        return replace(self, values=values, containers=containers)

    def alternatives(self) -> Iterator[Alternative]:
        """Values are judged one by one, so their answers need no crossing."""
        for place in range(max(len(value.answers) for value in self.values.values())):
            answers = {name: value.answers[min(place, len(value.answers) - 1)] for name, value in self.values.items()}
            yield Alternative(self.choices, answers, self.may_refuse, self.consistent)


def checks_shapes(case: Case, library: Library) -> bool:
    """Whether a misshapen parameter frees the backend. An extension may give one on purpose."""
    return library.rules > FIRST_RULES and not case.program.extension


class Interpreter:
    def __init__(self, case: Case, library: Library, *, stacked: bool, budget: Budget | None = None) -> None:
        """If `stacked`, the first axis of each array counts runs."""
        self._case, self._library, self._stacked = case, library, stacked
        self._budget = budget or Budget()

    def alternatives(self, given: Mapping[str, Array]) -> list[Alternative]:
        """From the inputs and constants, the answers for every value of the graph."""
        rules = self._library.rules
        if self._is_one_plain_node(given):
            return self._alone(given)
        self._budget = Budget()
        states = [_State({name: _Value([Answer(array)], rules, computed=False) for name, array in given.items()})]
        with silently():
            for place, node in enumerate(self._case.program.nodes):
                room = _MOST_STATES // len(states)
                states = [after for state in states for after in self._after(state, place, node, room)]
        return [alternative for state in states for alternative in state.alternatives()]

    def _is_one_plain_node(self, given: Mapping[str, Array]) -> bool:
        program = self._case.program
        if len(program.nodes) != 1 or self._case.tested != 0 or program.gradient:
            return False
        (node,) = program.nodes
        spec = self._library[node.op]
        if spec.file.routine or spec.inherits_accuracy:
            return False
        return self._stacked or misshapen_parameter(spec, node, given) is None

    def _alone(self, given: Mapping[str, Array]) -> list[Alternative]:
        """The commonest case needs no states: it has one alternative for each of the node's own."""
        (node,), operands = self._case.program.nodes, {name: Answer(array) for name, array in given.items()}
        pieces = {operand: Piece(given[name]) for operand, name in node.inputs.items()}
        own = self._evaluated(self._library[node.op], node, pieces)
        named = in_graph(node.outputs, {value.name for value in self._case.program.outputs})
        return [
            Alternative(
                alternative.choices,
                operands | {value: named(alternative.answers[name]) for name, value in node.outputs.items()},
                alternative.may_refuse,
                alternative.consistent,
            )
            for alternative in own
        ]

    def _through(self, state: _State, body: Subgraph, inputs: Sequence[Held | None]) -> _State:
        """The values inside a body, when it has run once. Its readings are all pooled."""
        if len(inputs) != len(body.inputs) or not all(inputs):
            raise InvalidOperands(f"its body takes {len(body.inputs)} inputs, and gets {sum(map(bool, inputs))}")
        self._budget.spend()
        rules, captured = self._library.rules, body.captured
        values = {name: state.values[name] for name in captured if name not in state.containers}
        values |= {
            constant.name: _Value([Answer(constant.array)], rules, computed=False) for constant in body.constants
        }
        inner = _State(
            values, containers={name: state.containers[name] for name in captured if name in state.containers}
        )
        inner = inner.holding({port.name: held for port, held in zip(body.inputs, inputs, strict=True) if held}, rules)
        program = Program(self._case.program.opset, (), body.constants, body.nodes, ())
        case = replace(self._case, program=program, tested=None)
        interpreter = Interpreter(case, self._library, stacked=False, budget=self._budget)
        for place, node in enumerate(body.nodes):
            (inner,) = interpreter._after(inner, place, node, room=0)
        return inner

    def _after_routine(self, state: _State, spec: Spec, node: Node) -> _State:
        given = {operand: state.held(name) for operand, name in node.inputs.items()}
        may_refuse = state.may_refuse or refusable(spec, node, given)

        def run(body: Subgraph, inputs: Sequence[Held | None]) -> list[Held]:
            nonlocal may_refuse
            inner = self._through(state, body, inputs)
            may_refuse |= inner.may_refuse
            return [inner.held(port.name) for port in body.outputs]

        results = dict(zip(spec.file.outputs, run_routine(spec, Call.of(spec, node, given, run)), strict=False))
        if not results.keys() >= node.outputs.keys():
            raise InvalidOperands(f"{node.op} makes only {len(results)} outputs")
        named = {name: results[operand] for operand, name in node.outputs.items()}
        return replace(state.holding(named, self._library.rules), may_refuse=may_refuse)

    def _after(self, state: _State, place: int, node: Node, room: int) -> Iterator[_State]:
        spec = self._library[node.op]
        if spec.file.routine and (not spec.file.meaning or state.containers.keys() & node.inputs.values()):
            yield self._after_routine(state, spec, node)
            return
        inputs, outputs = dict(node.inputs), dict(node.outputs)
        if gradient := spec.file.gradient if self._case.program.gradient else None:
            inputs[gradient.upstream], outputs[gradient.result] = gradient.upstream, gradient.result
        sources = {name: state.values[name] for name in inputs.values()}
        inherited = max((value.sum_error for value in sources.values()), default=0.0)
        sum_error = inherited = inherited if inherited and can_be_folded(node, self._library) else 0.0
        if takes_a_fold(node, self._case.program, self._library):
            given = {operand: sources[name].answers[0].value for operand, name in inputs.items()}
            spec, sum_error = spec.when_folded, relative_error(node, {**node.attributes, **given}, self._library)
        elif ends_a_pair(node, self._case.program, self._library):
            spec = spec.when_paired
        own = [
            alternative
            for pieces in self._combinations(spec, sources, inherited)
            for alternative in self._evaluated(spec, node, {operand: pieces[name] for operand, name in inputs.items()})
        ]
        named = in_graph(outputs, {value.name for value in self._case.program.outputs})
        if any(answer.any_size for value in sources.values() for answer in value.answers):
            any_rank = any(answer.any_rank for value in sources.values() for answer in value.answers)
            named = partial(anything, any_size=True, any_rank=any_rank)
        if (misshapen := self._misshapen(spec, node, sources)) and not misshapen.is_understood:
            named = partial(anything, any_size=True, any_rank=True)
        consistent = frozenset().union(*(alternative.consistent for alternative in own))
        label = "" if place == self._case.tested else f"{node.op}.{next(iter(outputs.values()))}."
        for choices, members in self._groups(place, own, consistent, room).items():
            values = {
                value: _Value(
                    [named(member.answers[name]) for member in members], self._library.rules, sum_error=sum_error
                )
                for name, value in outputs.items()
            }
            yield _State(
                {**state.values, **values},
                (*state.choices, *(Choice(label + corner, reading) for corner, reading in choices)),
                state.consistent | {label + corner for corner, _ in choices if corner in consistent},
                state.may_refuse or bool(misshapen) or any(member.may_refuse for member in members),
                state.containers,
            )

    def _misshapen(self, spec: Spec, node: Node, sources: Mapping[str, _Value]) -> Misshapen | None:
        """Stacked runs have lost their ranks, and were checked before."""
        if self._stacked or not checks_shapes(self._case, self._library):
            return None
        return misshapen_parameter(spec, node, {name: value.answers[0].value for name, value in sources.items()})

    def _groups(
        self, place: int, own: list[Alternative], consistent: frozenset[str], room: int
    ) -> dict[tuple[Choice, ...], list[Alternative]]:
        """A node's alternatives, by the readings that are tracked from it on."""
        tested, later = self._case.tested, self._case.program.nodes[place + 1 :]
        groups: dict[tuple[Choice, ...], list[Alternative]] = {}
        if place == tested and all(self._library[node.op].elementwise for node in later):
            # No later node mixes elements that followed different readings, so a verdict can name each one's.
            for alternative in own:
                groups.setdefault(alternative.choices, []).append(alternative)
            return groups
        # A chain's case belongs to its tested op, so the other ops are held to no one reading.
        tracked = sorted(consistent) if tested in (None, place) else []
        offered = [dict.fromkeys(c for a in own for c in a.choices if c.corner == corner) for corner in tracked]
        for choices in product(*offered) if math.prod(map(len, offered)) <= room else [()]:
            held = dict(choices)
            if members := [
                a for a in own if all(held.get(corner, reading) == reading for corner, reading in a.choices)
            ]:
                groups[choices] = members
        return groups

    def _combinations(self, spec: Spec, sources: Mapping[str, _Value], sum_error: float) -> Iterator[dict[str, Piece]]:
        if not (sum_error or any(value.computed for value in sources.values())):
            return iter([{name: Piece(value.answers[0].value) for name, value in sources.items()}])
        pieces = {name: value.pieces_for(spec) for name, value in sources.items()}
        for name in sources if sum_error else ():
            pieces[name] = [as_a_term(piece, sum_error) for piece in pieces[name]]
        while self._library.rules > FIRST_RULES and math.prod(map(len, pieces.values())) > _MOST_COMBINATIONS:
            most = max(pieces, key=lambda name: len(pieces[name]))
            pieces[most] = [merged(pieces[most])]
        return (dict(zip(pieces, chosen, strict=True)) for chosen in product(*pieces.values()))

    def _evaluated(self, spec: Spec, node: Node, pieces: Mapping[str, Piece]) -> list[Alternative]:
        rules = self._library.rules
        given = {**node.attributes, **{operand: piece.value for operand, piece in pieces.items()}}
        given |= spec.counting_outputs(node.outputs)
        intervals = {operand: piece.ranges for operand, piece in pieces.items() if piece.ranges}
        gradient = self._case.program.gradient is not None
        if intervals and (rules > FIRST_RULES or not spec.elementwise):
            may_refuse = any(corner.may_refuse for corner in spec.file.corners.values())
            if not spec.elementwise or may_refuse or any((x.origin == RANGED).any() for x in intervals.values()):
                return evaluate(
                    spec,
                    node.version,
                    node.types,
                    given,
                    intervals=intervals,
                    gradient=gradient,
                    stacked=self._stacked,
                    rules=rules,
                )
        own = evaluate_remembering(spec, node, given, gradient=gradient, stacked=self._stacked, rules=rules)
        if not intervals:
            return own
        unknown = reduce(np.logical_or, [ranges.origin == UNDEFINED for ranges in intervals.values()])
        return [_undefined_where(alternative, unknown) for alternative in own]


def _undefined_where(alternative: Alternative, unknown: Array) -> Alternative:
    def marked(answer: Answer) -> Answer:
        mask = unknown if answer.undefined is None else unknown | answer.undefined
        return replace(answer, undefined=np.broadcast_to(mask, answer.value.shape))

    return replace(alternative, answers={name: marked(answer) for name, answer in alternative.answers.items()})
