"""What a finding of graphs says: which ops fail, how and when, and whether a rewrite or a kernel is at fault."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise, starmap

from opconform.diagnosis.graphs.graph import Graph
from opconform.diagnosis.graphs.needs import Need
from opconform.diagnosis.graphs.trials import LARGE_GRAPH, OPTIMIZER, Failing
from opconform.engine.examiner import result_line
from opconform.results.causes import what_it_does
from opconform.results.finding import what_happens
from opconform.results.messages import gist
from opconform.text import listed
from opconform.verdict.model import Verdict

_MOST_OPS = 16
_WRONG_VALUES = {
    "far": "gives wrong values",
    "nan": "gives NaN where a number is required",
    "infinite": "gives an infinity that is not the answer",
    "lost-nan": "gives a number where NaN is required",
    "lost-infinity": "gives a finite number where an infinity is required",
    "slight": "is slightly further off than rounding explains",
}


def _subject(graph: Graph, incidental: Collection[int]) -> str:
    first, *others = ["another op" if place in incidental else node.op for place, node in enumerate(graph.nodes)]
    if len(graph.nodes) > LARGE_GRAPH:
        return f"A graph of {len(graph.nodes)} nodes, with {listed(list(dict.fromkeys([first, *others])), _MOST_OPS)},"
    if {edge[:2] for edge in graph.edges} != set(pairwise(graph.places)):
        counts = Counter([first, *others]).items()
        named = [op if count == 1 else f"{op} ({'twice' if count == 2 else f'{count} times'})" for op, count in counts]
        return f"A graph of {listed(named, _MOST_OPS)}"
    if len(others) > 2:
        return f"A chain of {listed([first, *others], _MOST_OPS)}"
    first = "Some op" if 0 in incidental else first
    return f"{first} followed by {' and then '.join(others)}" if others else first


def _how(failing: Failing, hypothesis: str | None) -> tuple[str, str]:
    """The verb, and a detail that comes after the conditions."""
    examination = failing.examination
    message = examination.verdict.message
    if hypothesis:
        return what_it_does(hypothesis), ""
    if failing.kind:
        return _WRONG_VALUES[failing.kind], ""
    if failing.outcome == "error":
        verb = "does not load" if examination.observation.while_compiling else "raises an error"
        return verb, f': "{gist(message)}"'
    if failing.outcome == "crash" and (signal := re.search(r"\bSIG[A-Z]+", message.partition("\n")[0])):
        return f"kills the process with {signal[0]}", ""
    verb, bracket, detail = what_happens([result_line("", examination)]).partition(" (")
    return verb, bracket + detail


def are_right(alone: Sequence[tuple[str, Verdict]]) -> bool:
    return bool(alone) and all(verdict.outcome == "pass" for _, verdict in alone)


def _how_they_fare(alone: Sequence[tuple[str, Verdict]]) -> str:
    if ops := list(dict.fromkeys(op for op, verdict in alone if verdict.failed)):
        return f"{listed(ops)} also {'fails' if len(ops) == 1 else 'fail'} alone"
    return "Each op is right alone" if are_right(alone) else "No op was seen to do so alone"


def blame(failing: Failing, rewrite: str | None, alone: Sequence[tuple[str, Verdict]]) -> str:
    is_one_op, can_be_off = len(failing.graph.nodes) == 1, OPTIMIZER in failing.reruns.switches()
    if failing.cure:
        switch, verdict = failing.cure
        off = "the optimiser off" if switch == OPTIMIZER else f"the option {switch} off"
        named = f" The rewrite {rewrite} is at fault." if rewrite else ""
        if verdict.outcome == "unsupported":
            return f"With {off}, the runtime declines the graph.{named}"
        if verdict.failed:
            return f"With {off}, it fails in another way.{named}"
        said = f"It is right with {off}" if verdict.outcome == "pass" else f"It does not do so with {off}"
        if rewrite:
            return f"{said}, and the rewrite {rewrite} is at fault."
        return f"{said}, so a rewrite is at fault." if switch == OPTIMIZER else f"{said}."
    if is_one_op:
        return (
            "It does so with the optimiser off too, so the kernel is at fault."
            if can_be_off
            else "It needs no other op for that."
        )
    said = _how_they_fare(alone)
    return f"{said}, and turning the optimiser off does not help." if can_be_off else f"{said}."


def _before(words: str, later: str) -> str:
    """Attributes of one op name it once, after the last."""
    attribute, on, op = words.rpartition(" on ")
    return attribute if on and later.endswith(on + op) else words


def sentence(failing: Failing, incidental: Collection[int], needs: Sequence[Need], hypothesis: str | None) -> str:
    verb, detail = _how(failing, hypothesis)
    conditions = list(dict.fromkeys(need.words for need in needs if need.words))
    given = [words.removeprefix("with ") for words in conditions if words.startswith("with ")]
    given = list(starmap(_before, pairwise([*given, ""])))
    clauses = [words.removeprefix("when ") for words in conditions if words.startswith("when ")]
    phrases = [words for words in conditions if not words.startswith(("with ", "when "))]
    phrases += [f"{word} {listed(own, len(own))}" for word, own in (("with", given), ("when", clauses)) if own]
    when = "".join(f" {words}" for words in phrases)
    separator = "," if when and hypothesis else ""
    subject = _subject(failing.graph, incidental)
    return f"{subject} {verb}{separator}{when}{detail}."


def rewrite_evidence(rewrite: str, without: Verdict) -> str:
    said = f"With only {rewrite} left out, its outcome is {without.outcome}."
    return f"{said} It does not fail so when all later rewrites are left out too." if without.failed else said


def switch_evidence(failing: Failing) -> str:
    if failing.cure:
        switch, verdict = failing.cure
        return f"With {switch}=false, its outcome is {verdict.outcome}."
    if switches := failing.reruns.switches():
        return f"It fails alike with {' and with '.join(f'{switch}=false' for switch in switches)}."
    return "The backend has no option that turns its optimiser off, so a rewrite cannot be told from a kernel."
