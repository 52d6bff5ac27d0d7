"""Makes the graph that an id stands for."""

from collections import Counter
from contextlib import suppress
from functools import partial

from opconform.adapter import Array, Node, Program, dtype_name
from opconform.errors import InputError
from opconform.graph.case import Case
from opconform.graph.onnx_model import checkers_objection
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.generate import generate_plans
from opconform.sources.catalogue.narrowing import opset_of
from opconform.sources.catalogue.plan import Plan
from opconform.sources.fuzz import operands, values
from opconform.sources.fuzz.chance import Chance
from opconform.sources.fuzz.corpus import Corpus, Written
from opconform.sources.fuzz.draft import Draft, Leaf, Misfit, Operand
from opconform.sources.fuzz.growth import grow, repeat, version_in
from opconform.sources.fuzz.ids import GraphId
from opconform.sources.fuzz.plain import PlainUses
from opconform.sources.fuzz.recipes import Recipes
from opconform.sources.fuzz.replay import Replay, copy_whole, first_output
from opconform.sources.fuzz.typings import OPSETS, first_dtype, other_dtype
from opconform.sources.model.parts import SEVERAL
from opconform.spec.library import Library
from opconform.spec.spec import Spec

FEWEST_NODES, MOST_NODES = 2, 12
PLAIN_GRAPHS = 100_000
"""The first graphs of a seed have only plain nodes, so that a short run finds what models are likeliest to meet."""
_NODES = {2: 28, 3: 31, 4: 19, 5: 10, 6: 5, 7: 2.5, 8: 1.5, 9: 1, 10: 0.8, 11: 0.6, 12: 0.6}
_TWISTS = {
    "change": 24,
    "near-miss": 15,
    "dtype": 14,
    "output": 11,
    "before": 9,
    "after": 9,
    "shape": 8,
    "opset": 6,
    "splice": 4,
}
_TWIST_COUNTS = {1: 58, 2: 29, 3: 10, 4: 3}
_REPEATED, _MOST_BEFORE_A_REPEAT = 0.13, 3
_FROM_A_PATTERN = 0.55
_FROM_THE_CATALOGUE = 0.01
_OPS_TRIED = 12
_ATTEMPTS, _ATTEMPTS_IN_A_TRIAL = 4_000, 200
_GRAPHS_REMEMBERED = 2_000


class Generator:
    def __init__(self, library: Library) -> None:
        self._library, self._corpus = library, Corpus(library)
        self._plain = PlainUses(library, self._corpus)
        self._recipes = Recipes(library, self._plain.has_plain_modes)
        self._plans: dict[Spec, list[Plan]] = {}
        self._made = 0

    def check_that_it_makes(self, op: str, opset: int | None) -> None:
        """Raises InputError if graphs with this op are so hard to come by that a run could fail to make one."""
        self.case(GraphId("", 0, 0, (op,), opset), _ATTEMPTS_IN_A_TRIAL)

    def case(self, graph: GraphId, attempts: int = _ATTEMPTS) -> Case:
        self._made += 1
        if self._made % _GRAPHS_REMEMBERED == 0:
            self._recipes.forget_rows()
        chance = Chance(graph.key)
        for attempt in range(attempts):
            # A guess can also break a formula that was written for other operands.
            with suppress(Misfit, ValueError, LookupError, ArithmeticError):
                draft = self._draft(chance, graph, attempt)
                has_op = not graph.ops or any(node.op in graph.ops for node in draft.nodes)
                if has_op and FEWEST_NODES <= len(draft.nodes) <= MOST_NODES and draft.unread + draft.exposed:
                    if len(draft.nodes) <= _MOST_BEFORE_A_REPEAT and chance.happens(_REPEATED):
                        with suppress(Misfit):
                            repeat(draft, chance.one_of((1, 2, 2, 2)))
                    program, inputs = draft.finished()
                    _check(program, self._library)
                    dtype = (*program.inputs, *program.outputs)[0].dtype
                    return Case(str(graph), SEVERAL, dtype, program, (inputs,), tested=None)
        wanted = f" with {' or '.join(graph.ops)}" if graph.ops else ""
        at = f" at opset {graph.opset}" if graph.opset else ""
        raise InputError(f"no random graph{wanted} can be made{at} whose answer the specs settle")

    def _new_draft(self, chance: Chance, graph: GraphId, opset: int) -> Draft:
        is_free = (graph.ops or graph.index >= PLAIN_GRAPHS) and chance.happens(0.5)
        return Draft(self._library, opset, chance, None if is_free else self._plain.is_plain)

    def _draft(self, chance: Chance, graph: GraphId, attempt: int) -> Draft:
        focus = self._library[chance.one_of(graph.ops)] if graph.ops else None
        if chance.happens(_FROM_A_PATTERN) and (written := self._corpus.written(chance, graph.ops)):
            return self._from_a_pattern(chance, graph, written)
        if focus is None and chance.happens(_FROM_THE_CATALOGUE):
            return self._from_the_catalogue(chance, graph, self._library[chance.one_of(self._library.ops)])
        if focus and (not focus.file.meaning or attempt % 8 == 7):
            return self._from_the_catalogue(chance, graph, focus)
        draft = self._new_draft(chance, graph, graph.opset or _opset_for(chance, focus))
        count, source = chance.weighted(_NODES), None
        if focus is None or chance.happens(0.6):
            start = operands.new_data(draft, first_dtype(chance), values.random_shape(chance), 0.04)
            source = self._grown(draft, graph, start, chance.below(count) if focus else count)
        if focus:
            self._grown(draft, graph, first_output(grow(draft, self._recipes, focus, source)), count - len(draft.nodes))
        return draft

    def _extend(self, draft: Draft, graph: GraphId, source: Operand) -> Node:
        """Adds a node of some op, which reads `source`."""
        chance = draft.chance
        producer = draft.producers.get(source) if isinstance(source, str) else None
        for _ in range(_OPS_TRIED):
            if graph.ops and chance.happens(0.3):
                op = chance.one_of(graph.ops)
            elif draft.nodes and chance.happens(0.06):
                op = chance.one_of(draft.nodes[-2:]).op  # optimisers merge and cancel repeats
            else:
                op = self._corpus.op_after(chance, producer.op if producer else None)
            spec = self._library[op]
            needs_no_data = not draft.nodes and not spec.data_inputs(spec.versions[-1])
            with suppress(Misfit):
                return grow(draft, self._recipes, spec, None if needs_no_data else source)
        raise Misfit

    def _grown(self, draft: Draft, graph: GraphId, source: Operand, count: int) -> Operand:
        """Up to `count` more nodes, mostly in a chain from `source`. Returns the last value."""
        chance, goal = draft.chance, min(len(draft.nodes) + count, MOST_NODES)
        while len(draft.nodes) < goal:
            if draft.nodes and goal - len(draft.nodes) > 1 and chance.happens(0.18):
                source = chance.one_of(
                    [*(name for name in draft.leaves if not draft.is_constant(name)), *draft.producers]
                )
            try:
                source = chance.one_of(list(self._extend(draft, graph, source).outputs.values()))
            except Misfit:
                break
        return source

    def _from_a_pattern(self, chance: Chance, graph: GraphId, written: Written) -> Draft:
        """With few twists, since each may keep the pattern's rewrite from firing at all."""
        twists = Counter(chance.weighted(_TWISTS) for _ in range(chance.weighted(_TWIST_COUNTS)))
        opset = graph.opset or (chance.weighted(OPSETS) if twists["opset"] else None)
        pattern = self._corpus.near_miss(chance, written, opset, twists["near-miss"], MOST_NODES)
        draft = self._new_draft(chance, graph, pattern.program.opset)
        if any(node.bodies for node in pattern.program.nodes):
            return self._whole(draft, graph, pattern)
        replay = partial(Replay, draft, self._recipes, extend=partial(self._extend, draft, graph))
        start: Operand | None = None
        if pattern.program.inputs:
            start = _input_like(draft, pattern.runs[0][pattern.program.inputs[0].name], twists)
            start = self._grown(draft, graph, start, twists["before"])
        last = replay(pattern).run(start, twists["change"])
        if twists["output"] and (inner := [name for name in draft.producers if name not in draft.unread]):
            draft.exposed.append(chance.one_of(inner))
        if twists["splice"] and (second := written if chance.happens(0.3) else self._corpus.written(chance)):
            with suppress(Misfit):
                spliced = self._corpus.near_miss(chance, second, draft.opset, 0, MOST_NODES - len(draft.nodes))
                last = replay(spliced).run(last, 0)
        self._grown(draft, graph, last, twists["after"] or FEWEST_NODES - len(draft.nodes))
        return draft

    def _from_the_catalogue(self, chance: Chance, graph: GraphId, spec: Spec) -> Draft:
        """One of an op's own cases, and then random nodes. So come the ops on bodies, sequences and strings."""
        if not spec.file.onnx or (spec.file.meaning and not graph.ops):
            raise Misfit
        if spec not in self._plans:
            plans = generate_plans(spec, self._library)
            self._plans[spec] = [plan for plan in plans if plan.is_onnx and plan.elements <= values.MOST_ELEMENTS]
        plans = self._plans[spec]
        if graph.opset:
            plans = [plan for plan in plans if plan.version == spec.version_at(graph.opset)]
        elif usual := [plan for plan in plans if opset_of(plan, self._library) <= max(OPSETS)]:
            plans = usual
        if not plans:
            raise Misfit
        case = build_case(chance.one_of(plans), self._library, chance.below(1_000))
        draft = self._new_draft(chance, graph, graph.opset or case.program.opset)
        if graph.opset and not _is_the_same_at(case.program.nodes, graph.opset, self._library):
            raise Misfit
        return self._whole(draft, graph, case)

    def _whole(self, draft: Draft, graph: GraphId, case: Case) -> Draft:
        copy_whole(draft, case)
        if draft.unread:
            self._grown(draft, graph, draft.unread[-1], draft.chance.one_of((0, 1, 1, 2)))
        return draft


def _input_like(draft: Draft, array: Array, twists: Counter[str]) -> Leaf:
    """A pattern's own input, or one with other elements and perhaps another dtype or shape."""
    chance, dtype, shape = draft.chance, dtype_name(array), array.shape
    if twists["dtype"]:
        dtype = other_dtype(chance, dtype)
    if twists["shape"] or not values.is_small(shape):
        shape = values.random_shape(chance, len(shape) if chance.happens(0.6) else None)
    if (dtype, shape) == (dtype_name(array), array.shape) and values.is_ordinary(array) and chance.happens(0.5):
        return Leaf(array, "fed")
    return operands.new_data(draft, dtype, shape, 0.02)


def _check(program: Program, library: Library) -> None:
    """A spec's `requires` may lack a rule that its own cases never break, so ONNX's checker has the last word."""
    if all(library[node.op].file.onnx for node in program.nodes) and checkers_objection(program, library):
        raise Misfit


def _is_the_same_at(nodes: tuple[Node, ...], opset: int, library: Library) -> bool:
    return all(
        library[node.op].version_at(opset) == node.version
        and all(_is_the_same_at(body.nodes, opset, library) for body in node.bodies)
        for node in nodes
    )


def _opset_for(chance: Chance, focus: Spec | None) -> int:
    if focus is None:
        return chance.weighted(OPSETS)
    usual = {opset: weight for opset, weight in OPSETS.items() if version_in(focus, opset)}
    return chance.weighted(usual) if usual else focus.opset(chance.one_of(focus.versions))
