"""Shrinks a failing graph by nodes. Those that are `settled`, by name, are known to be needed just as they are."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from opconform.diagnosis.graphs import edits
from opconform.diagnosis.graphs.graph import Graph
from opconform.diagnosis.graphs.trials import LARGE_GRAPH, Failing, Trials, symptom_in
from opconform.diagnosis.subgraphs import Values, declared_output, with_only
from opconform.diagnosis.variations import InvalidVariation
from opconform.engine.examiner import Examination
from opconform.verdict.judge import output_digest


def in_one_run(failing: Failing, trials: Trials) -> Failing:
    """If some run fails when it comes first."""
    runs, mismatch = len(failing.graph.case.runs), failing.examination.verdict.mismatch
    first = [mismatch.elements[0].run] if mismatch else []
    for run in dict.fromkeys([*first, *range(runs)]) if runs > 1 else ():
        if alone := trials.alike(failing, partial(failing.graph.of_run, run)):
            return alone
    return failing


def _part(failing: Failing, trials: Trials, places: Collection[int]) -> Failing | None:
    """A value that is cut becomes an input. A rewrite may need it as a constant, unless it is a first operand."""
    graph = failing.graph
    if found := trials.alike(failing, partial(graph.only, places)):
        return found if len(found.graph.nodes) < len(graph.nodes) else None  # a sequence may have kept them all
    later = {name for place in places for name in graph.nodes[place].reads[1:]}
    cut = {name for name in later - graph.foldable if name in graph.producers and graph.producers[name] not in places}
    return trials.alike(failing, partial(graph.only, places, cut)) if cut and len(graph.case.runs) == 1 else None


def _small_parts(graph: Graph) -> Iterator[list[int]]:
    if len(graph.nodes) > 1:
        yield from ([place] for place in graph.places)
    if len(graph.nodes) > 2:
        yield from map(list, sorted({edge[:2] for edge in graph.edges}))


def _open_places(graph: Graph, settled: Collection[str]) -> list[int]:
    """Last first, so that each stays right when those before it in the list go."""
    return [place for place in reversed(graph.places) if graph.name_of(place) not in settled]


def _without_spare_nodes(failing: Failing, trials: Trials, settled: Collection[str]) -> Failing:
    """One at a time. A node that had to stay is tried again if a neighbour goes."""
    needed = set(settled)
    while len(failing.graph.nodes) > 1 and (places := _open_places(failing.graph, needed)):
        graph, place = failing.graph, places[0]
        if found := _part(failing, trials, [other for other in graph.places if other != place]):
            failing = found
            needed -= set(map(graph.name_of, graph.with_neighbours([place]))).difference(settled)
        else:
            needed.add(graph.name_of(place))
    return failing


def _fewest_nodes(failing: Failing, trials: Trials, settled: Collection[str]) -> Failing:
    """Most faults need one node or two. Those come first, since a part that passes costs no new worker."""
    for places in () if settled else _small_parts(failing.graph):
        if found := _part(failing, trials, places):
            return found
    return _without_spare_nodes(failing, trials, settled)


def _tidied(changed: Failing, before: Graph, place: int, trials: Trials, settled: Collection[str]) -> Failing:
    """After a change at one place, only its neighbours may have become spare."""
    near = before.with_neighbours([place])
    far = {before.name_of(other) for other in before.places if other not in near}
    return _without_spare_nodes(changed, trials, far.union(settled))


def _with_outputs_of(seen: Examination, right: Values) -> Values:
    """The backend's values in place of the right ones, in the runs that it finished."""
    names = [value.name for value in seen.case.program.outputs]
    return [
        {**values, **{name: o.array for name, o in zip(names, run.outputs, strict=True) if o.array is not None}}
        for values, run in zip(right, seen.observation.runs, strict=False)
    ]


def _only_passes_on(whole: Failing, part: Failing, places: Collection[int], trials: Trials) -> bool:
    """Whether the other nodes end as the whole did, when they are fed the wrong values that the part gave."""
    graph = whole.graph
    if len(values := _with_outputs_of(part.examination, graph.values)) < len(graph.values):
        return False
    rest = with_only(graph.case, values, [place for place in graph.places if place not in places], graph.foldable)
    again = trials.reruns.examine(replace(rest, opaque="its inputs are wrong"))
    if not whole.outcome.startswith("wrong"):
        return symptom_in(graph.case, again.verdict) == whole.symptom
    shared = [value.name for value in rest.program.outputs if graph.is_output(value.name)]

    def digest(seen: Failing | None) -> str:
        examination = seen.examination if seen else again
        own = [value.name for value in examination.case.program.outputs]
        ran = examination.observation.runs
        return output_digest([replace(run, outputs=[run.outputs[own.index(n)] for n in shared]) for run in ran])

    return digest(whole) == digest(None)


def _upstream_fault(failing: Failing, trials: Trials) -> Failing | None:
    """The first nodes may be wrong in another way, as when a wrong shape makes the next node raise an error."""
    graph = failing.graph
    for places in sorted(map(graph.with_ancestors, graph.places), key=len):
        part = trials.tried(partial(graph.only, places)) if len(places) < len(graph.nodes) else None
        if part and part.outcome.startswith("wrong") and part.cured_by == failing.cured_by:
            with suppress(InvalidVariation):
                if part.outcome != "wrong-value" or _only_passes_on(failing, part, places, trials):
                    return part
    return None


def _as_the_backend_has_them(graph: Graph, trials: Trials) -> Graph:
    """The same graph, whose parts are cut out on the values that the backend computes between its nodes."""
    inner = [name for name in graph.producers if name in graph.values[0] and graph.is_read(name)]
    outputs = tuple(declared_output(name, graph.values, is_dynamic=bool(graph.program.dimensions)) for name in inner)
    if not outputs:
        raise InvalidVariation("no tensor passes between its nodes")
    case = replace(graph.case, program=replace(graph.program, outputs=outputs), opaque="only its values matter")
    values = _with_outputs_of(trials.reruns.examine(case), graph.values)
    if len(values) < len(graph.values) or any(
        (own[name].dtype, own[name].shape) != (right[name].dtype, right[name].shape)
        for own, right in zip(values, graph.values, strict=True)
        for name in inner
    ):
        raise InvalidVariation("the backend does not give them")
    return Graph(graph.case, graph.library, values)


def _kernel_fault(failing: Failing, trials: Trials) -> Failing | None:
    """An op may be wrong on just the number that the nodes before it give, a last digit away from the ideal one."""
    if len(failing.graph.nodes) == 1 or not failing.kind or failing.cured_by:
        return None
    with suppress(InvalidVariation):
        graph = _as_the_backend_has_them(failing.graph, trials)
        for place in sorted({edge.consumer for edge in graph.edges}):
            # Built anew, so that its own values are right ones.
            if found := trials.alike(failing, partial(Graph, graph.only([place]).case, graph.library)):
                return found if len(found.graph.nodes) == 1 else None
    return None


def smallest_part(failing: Failing, trials: Trials, settled: Collection[str] = ()) -> Failing:
    """Nodes are only left out, so no two meet that did not in the graph, and no other rewrite comes into play."""
    failing = _fewest_nodes(failing, trials, settled)
    upstream = None if settled else _upstream_fault(failing, trials)
    return smallest_part(upstream, trials) if upstream else _kernel_fault(failing, trials) or failing


def _computed_operands(graph: Graph, place: int) -> list[str]:
    return [name for name in graph.nodes[place].reads if name in graph.producers]


def _bypassed(failing: Failing, trials: Trials, place: int) -> Failing | None:
    """The nodes that then meet could have a bug of their own. So the node must do nothing, or any other must do."""
    graph = failing.graph
    if not any(map(graph.is_read, graph.used_outputs(place))):
        return None
    for operand in _computed_operands(graph, place):
        if found := trials.alike(failing, partial(edits.bypassed, graph, place, operand)):
            standing_in = partial(edits.with_stand_in, graph, place, operand)
            is_known_by_message = failing.outcome == "error"
            if is_known_by_message or edits.computes_nothing(graph, place, operand):
                return found
            if trials.alike(failing, standing_in):
                return found
    return None


def _without_bystanders(failing: Failing, trials: Trials, settled: Collection[str]) -> Failing:
    for name in [failing.graph.name_of(place) for place in _open_places(failing.graph, settled)]:
        graph = failing.graph
        if name in graph.producers and (found := _bypassed(failing, trials, graph.producers[name])):
            failing = _tidied(found, graph, graph.producers[name], trials, settled)
    return failing


def _with_plainer_twins(failing: Failing, trials: Trials, settled: Collection[str]) -> Failing:
    """A rewrite often takes all ops of a kind. Those could each have a bug too, so it must give the same numbers."""

    def numbers_of(seen: Failing) -> set[object]:
        arrays = [output.array for run in seen.examination.observation.runs for output in run.outputs]
        return {element.tobytes() for array in arrays if array is not None for element in array.ravel()[:, None]}

    for place in failing.graph.places if len(failing.graph.nodes) > 1 else ():
        node = failing.graph.nodes[place]
        for op in (edits.NO_OP, edits.MOVER) if set(settled).isdisjoint(node.outputs.values()) else ():
            if node.op == op:
                break
            found = trials.alike(failing, partial(edits.with_plainer_twin, failing.graph, place, op))
            is_whole = found and len(found.graph.nodes) == len(failing.graph.nodes)
            if found and is_whole and numbers_of(failing) <= numbers_of(found):
                failing = found
                break
    return failing


def _inside_a_large_graph(graph: Graph) -> set[str]:
    """A fault that needs so many nodes is in a fusion, which knows each op between its first and its last."""
    inner = {edge.producer for edge in graph.edges} & {edge.consumer for edge in graph.edges}
    return set(map(graph.name_of, inner)) if len(graph.nodes) > LARGE_GRAPH else set()


def plainest(failing: Failing, trials: Trials, settled: Collection[str]) -> tuple[Failing, frozenset[int]]:
    """Without the nodes that the fault reaches across. Also the places of those for which any op will do."""
    settled = _inside_a_large_graph(failing.graph).union(settled)
    failing, incidental = _without_bystanders(failing, trials, settled), set[str]()
    for name in [
        own for place in _open_places(failing.graph, settled) for own in failing.graph.used_outputs(place)[:1]
    ]:
        graph = failing.graph
        if len(graph.nodes) > 1 and name in graph.producers:
            place = graph.producers[name]
            operands: list[str | None] = [*_computed_operands(graph, place)]
            for operand in operands or [None]:
                if found := trials.alike(failing, partial(edits.with_stand_in, graph, place, operand)):
                    failing = _tidied(found, graph, place, trials, settled)
                    incidental.add(name)
                    break
    failing = _with_plainer_twins(failing, trials, incidental.union(settled))
    producers = failing.graph.producers
    places = frozenset(producers[name] for name in incidental if name in producers)
    return failing, places if len(failing.graph.nodes) > 1 else frozenset()
