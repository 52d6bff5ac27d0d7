"""Failing graphs become one finding for each bug."""

import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import opconform
from opconform.adapter import Constant
from opconform.backends.registry import resolve
from opconform.diagnosis.explain import explain
from opconform.diagnosis.graphs.graph import Graph
from opconform.diagnosis.graphs.names import with_plain_names
from opconform.diagnosis.graphs.pinning import can_be_pinned, pinned_text
from opconform.diagnosis.reruns import Reruns, RerunSettings
from opconform.diagnosis.variations import declared, with_operands
from opconform.engine.inline import inline_scheduler
from opconform.engine.runner import Workload
from opconform.graph.digest import case_digest
from opconform.lint.preflight import load_suite
from opconform.results.finding import findings
from opconform.results.groups import Group
from opconform.results.merge import merge
from opconform.sources.catalogue.selection import Selection
from opconform.sources.given import GivenCases
from support.commands import ROOT
from support.graphs import graph
from support.runs import run_of

MISFUSED = str(ROOT / "tests/support/misfused.py")
NAMED = str(ROOT / "tests/support/named_rewrites.py")
X = np.float32([[-3.5, 2.25, -1.5], [4, -0.75, 9]])
B = np.float32([0.5, -1, 0.25])
needs_onnxruntime = pytest.mark.skipif(not find_spec("onnxruntime"), reason="onnxruntime is not installed")

# Each name begins with the bug that the graph is to be put down to.
GRAPHS = {
    "relu-1": ("s = Add(x, b); y = Relu(s)", {}),
    "relu-2": ("n = Neg(x); s = Add(b, n); r = Relu(s); y = Mul(r, b)", {}),
    "relu-across-a-no-op": ("s = Add(x, b); i = Identity(s); r = Relu(i); y = Neg(r)", {}),
    "relu-in-float64": ("s = Add(x, b); r = Relu(s); y = Floor(r)", {"x": X.astype(float), "b": B.astype(float)}),
    "alpha-1": ("m = Mul(x, b); y = LeakyRelu<alpha=0.5>(m)", {}),
    "alpha-behind-a-common-bug": ("s = Add(x, b); r = Relu(s); m = Mul(r, b); y = LeakyRelu<alpha=2.0>(m)", {}),
    "alpha-in-float64": ("m = Mul(x, b); y = LeakyRelu<alpha=0.5>(m)", {"x": X.astype(float), "b": B.astype(float)}),
    "ceil-1": ("c = Ceil(x); y = Mul(c, b)", {}),
    "ceil-2": ("a = Abs(x); c = Ceil(a); y = Sub(b, c)", {}),
    "ceil-3": ("c = Ceil(x); y = Neg(c)", {}),
    "left-1": ("f = Floor(x); y = Sub(f, b)", {}),
    "left-or-right": ("f = Floor(x); y = Sub(b, f)", {}),
    "crash-1": ("d = Sub(x, b); a = Abs(d); y = Floor(a)", {}),
    "crash-2": ("n = Neg(x); d = Sub(n, b); a = Abs(d); y = Add(a, n)", {}),
    "crash-3": ("n = Relu(x); d = Sub(b, n); a = Abs(d); y = Mul(a, a)", {}),
    "error-1": ("size = Abs(x); y = Relu(size)", {}),
    "error-with-other-names": ("n = Neg(x); other = Abs(n); r = Relu(other); y = Add(r, b)", {}),
    "sqrt-1": ("a = Abs(x); y = Sqrt(a)", {}),
    "sqrt-magnified": ("r = Sqrt(x); y = Floor(r)", {"x": np.float32([4.0001, 9.0001])}),
    "perm-1": ("t = Transpose<perm=[0, 1]>(x); y = Neg(t)", {}),
    "perm-then-an-error": ("t = Transpose<perm=[0, 1]>(x); y = Add(t, b)", {}),
}


def case_of(name, library, nodes, constants=(), opset=22, outputs="y", **inputs):
    case = declared(graph(nodes, outputs, opset, **inputs), library)
    fed = {own: array for own, array in case.runs[0].items() if own not in constants}
    held = [*case.program.constants, *(Constant(own, case.runs[0][own]) for own in constants)]
    return replace(with_operands(case, [fed], held, library), id=name, op="graph", tested=None)


def planted(library, *names):
    return [case_of(name, library, GRAPHS[name][0], **{"x": X, "b": B} | GRAPHS[name][1]) for name in names]


def failures_of(cases, library, label, timeout=60):
    source = GivenCases(library, cases)
    with inline_scheduler(Workload(source, timeout), {label: resolve(label)}) as scheduler:
        (info,) = scheduler.start()
        results = [judged.result for judged in scheduler.results({label: source.entries()})]
    assert not [result.case for result in results if not result.failed]
    return run_of(*results, backends=[info])


def by_case(run, cases, library, **settings):
    backends = [resolve(run.header.backends[0].backend)]
    found = findings(explain(run, GivenCases(library, cases), backends, RerunSettings(**settings)))
    assert not [line for finding in found for line in finding.detail.evidence if "fault in opconform" in line]
    return {result.case: finding for finding in found for result in finding.results}


def only(run, *names):
    return replace(run, results=[result for result in run.results if result.case in names])


@pytest.fixture(scope="module")
def failures(library):
    return failures_of(planted(library, *GRAPHS), library, MISFUSED)


@pytest.fixture(scope="module")
def found(failures, library):
    return by_case(failures, planted(library, *GRAPHS), library)


def test_graphs_share_a_finding_just_when_they_share_their_ops_and_harm(found):
    pairs = {(name.partition("-")[0], (finding.op, finding.key)) for name, finding in found.items()}
    assert len(pairs) == len({bug for bug, _ in pairs}) == len({key for _, key in pairs}) == 8


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("relu-1", "Add followed by Relu gives wrong values. It is right with the optimiser off, so a rewrite is at"),
        ("alpha-1", "Mul followed by LeakyRelu gives wrong values with alpha=0.5 on LeakyRelu. It is right with"),
        ("ceil-1", "Ceil followed by another op gives wrong values. It is right with"),
        ("crash-1", "Sub followed by Abs kills the process with SIGSEGV. It is right with"),
        ("error-1", 'Abs followed by Relu does not load: "'),
        (
            "sqrt-1",
            "Sqrt is slightly further off than rounding explains. It does so with the optimiser off too, so the",
        ),
        ("perm-1", "Transpose gives the wrong shape with perm=[0, 1] (y1 has shape"),
    ],
)
def test_the_sentence_names_the_ops_and_tells_a_rewrite_from_a_kernel(found, name, sentence):
    assert found[name].sentence.startswith(sentence)


def test_a_rare_bug_in_the_same_ops_is_listed_as_a_form(found):
    finding = found["alpha-in-float64"]
    assert finding.sentence.endswith("The finding has 2 forms.")
    common, rare = finding.detail.evidence[-2:]
    assert common.startswith("Form 1 of 2, in 2 graphs, as in alpha-")
    assert rare == (
        "Form 2 of 2, in 1 graph, as in alpha-in-float64: Mul followed by LeakyRelu gives wrong values in float64."
    )
    assert "Form 2 of 2" in finding.detail.reproduction.markdown


@pytest.fixture(scope="module")
def named(library):
    cases = planted(library, "relu-1", "alpha-1", "alpha-in-float64", "error-1", "left-1", "crash-1", "ceil-3")
    return by_case(failures_of(cases, library, NAMED), cases, library)


def test_a_named_rewrite_has_one_finding_for_each_sort_of_harm(named):
    assert {case: f"{finding.op}/{finding.key}" for case, finding in named.items()} == {
        "relu-1": "Activations/rewrite-wrong-answer",  # the last of two that it takes
        "alpha-1": "Activations/rewrite-wrong-answer",
        "alpha-in-float64": "Activations/rewrite-wrong-answer",
        "error-1": "Activations/rewrite-error",
        "left-1": "AroundFloor+Sub/rewrite-wrong-answer",  # an umbrella
        "crash-1": "Distance/rewrite-crash",  # the later umbrella has no Floor to work on
        "ceil-3": "Ceil/rewrite-wrong-answer",  # its rewrite has no name
    }
    assert named["relu-1"].op_sets == {frozenset({"Add", "Relu"}), frozenset({"Mul", "LeakyRelu"})}


def test_the_rewrite_is_named_wherever_a_maintainer_reads(named):
    detail = named["crash-1"].detail
    for text in (detail.sentence, detail.reproduction.markdown.splitlines()[0], detail.reproduction.script):
        assert "the rewrite Distance is at fault" in text
    assert {"With only Distance left out, its outcome is pass.", "It takes the rewrite AroundFloor too."} <= {
        *detail.evidence
    }
    assert "so a rewrite is at fault" in named["ceil-3"].sentence


def test_a_reproduction_has_the_fewest_nodes_and_elements(found):
    for name, nodes in (("relu-2", 2), ("crash-2", 2), ("sqrt-1", 1)):
        reproduction = found[name].detail.reproduction
        assert (reproduction.program.count("("), reproduction.elements) == (nodes, 1)


def test_a_key_does_not_depend_on_the_other_graphs(found, failures, library):
    names = ["relu-in-float64", "ceil-2", "error-with-other-names", "sqrt-magnified", "perm-then-an-error"]
    alone = by_case(only(failures, *names), planted(library, *names), library)
    assert [(alone[name].op, alone[name].key) for name in names] == [
        (found[name].op, found[name].key) for name in names
    ]


def test_a_graph_with_two_rare_bugs_makes_both_findings(failures, library):
    name = "alpha-behind-a-common-bug"
    run = explain(only(failures, name), GivenCases(library, planted(library, name)), [resolve(MISFUSED)])
    assert {finding.op for finding in findings(run) if finding.detail.reproduction} == {"Add+Relu", "Mul+LeakyRelu"}


@pytest.mark.thorough
def test_a_known_crash_is_told_without_another_crash(failures, library, monkeypatch):
    def crashes(*names):
        seen, examine = [], Reruns.examine
        with monkeypatch.context() as patch:
            patch.setattr(Reruns, "examine", lambda *given: seen.append(examine(*given)) or seen[-1])
            by_case(only(failures, *names), planted(library, *names), library)
        return sum(examination.verdict.outcome == "crash" for examination in seen)

    assert crashes("crash-1", "crash-2", "crash-3") == crashes("crash-1")


@pytest.mark.thorough
def test_a_hang_is_shrunk_too(library):
    cases = [case_of("hang", library, "n = Neg(x); r = Relu(n); y = Mul(r, n)", x=X.astype(np.int32))]
    finding = by_case(failures_of(cases, library, MISFUSED, timeout=2), cases, library, timeout=2)["hang"]
    assert finding.sentence.startswith("Relu followed by Mul hangs")


def test_shards_that_met_one_bug_merge_into_one_finding(failures, library):
    shards = {
        Path(name): explain(only(failures, name), GivenCases(library, planted(library, name)), [resolve(MISFUSED)])
        for name in ("alpha-1", "alpha-in-float64")
    }
    merged = merge(shards)
    assert (len(merged.findings), [len(finding.results) for finding in findings(merged)]) == (1, [2])
    (line,) = merged.findings
    assert sorted(form.cases for form in line.forms) == [("alpha-1",), ("alpha-in-float64",)]
    assert [own[:11] for own in line.evidence if own.startswith("Form")] == ["Form 1 of 2", "Form 2 of 2"]
    assert merge({Path("both"): merged, **shards}).findings[0].forms == line.forms


def test_a_group_of_graphs_has_a_title_that_reads(found):
    first = found["error-1"]
    title = Group(first.backend, "", [first, replace(first, op="Abs+Neg")]).title
    assert title == f"{first.sentence} The same fault shows in Abs+Neg."


def test_a_large_graph_shrinks_to_the_same_finding(found, library):
    chain = "; ".join(f"n{step + 1} = Neg(n{step})" for step in range(18))
    cases = [case_of("large", library, f"{chain}; s = Add(n18, b); y = Relu(s)", n0=X, b=B)]
    assert by_case(failures_of(cases, library, MISFUSED), cases, library)["large"].key == found["relu-1"].key


def test_what_there_was_no_time_for_is_said_to_be_untraced(failures, library):
    untraced = by_case(failures, planted(library, *GRAPHS), library, seconds=0)
    assert {finding.key for finding in untraced.values()} == {f"not-traced-{own.outcome}" for own in failures.results}
    assert "may be several bugs" in untraced["relu-1"].sentence
    assert "--diagnosis-time" in untraced["relu-1"].detail.evidence[0]


def test_ctrl_c_keeps_what_was_traced(failures, library, monkeypatch):
    names, examine = ["relu-1", "sqrt-1"], Reruns.examine

    def interrupting(reruns, case, *switch):
        if case.id == "sqrt-1":
            monkeypatch.undo()
            raise KeyboardInterrupt
        return examine(reruns, case, *switch)

    monkeypatch.setattr(Reruns, "examine", interrupting)
    found = by_case(only(failures, *names), planted(library, *names), library)
    assert (found["relu-1"].op, bool(found["relu-1"].detail.reproduction)) == ("Add+Relu", True)
    assert found["sqrt-1"].detail.evidence == ("They were not shrunk: they were interrupted.",)


def test_a_failure_that_does_not_come_back_joins_no_other(failures, library):
    (right,) = cases = [case_of("once", library, "n = Neg(x); y = Abs(n)", x=X)]
    once = only(failures, "relu-1").results[0].model_copy(update={"case": right.id})
    finding = by_case(replace(failures, results=[once]), cases, library)["once"]
    assert (finding.key, finding.cause) == ("not-repeated-wrong-value", "not-deterministic")


@needs_onnxruntime
def test_real_bugs_have_a_script_and_a_pinned_case_that_show_them(library, tmp_path):
    twice = "q = QuantizeLinear(n, s, z); d = DequantizeLinear(q, s, z); p = QuantizeLinear(d, t, z);"
    scales = {"s": np.float32(1), "t": np.float32(0.25), "z": np.int8(0)}
    clip = "r = Relu(x); c = Clip(r, low); y = Neg(c)"
    cases = [
        case_of("double", library, clip, ["low"], 13, x=X.astype(float), low=np.float64(1)),
        case_of("integer", library, clip, ["low"], 14, x=X.astype(np.int32), low=np.int32(1)),
        case_of("twice", library, f"n = Neg(x); {twice} y = DequantizeLinear(p, t, z)", scales, 13, x=X, **scales),
    ]
    found = by_case(failures_of(cases, library, "onnxruntime-cpu"), cases, library)
    assert found["double"] is found["integer"]
    assert found["double"].sentence.startswith("Relu followed by Clip does not load in float64 when Clip's min is a")
    assert (found["double"].op, found["twice"].op) == ("FuseReluClip", "DoubleQDQPairsRemover")
    for name in ("double", "twice"):
        (tmp_path / f"{name}.yaml").write_text(found[name].detail.reproduction.pinned)
    script = subprocess.run([sys.executable, "-c", found["twice"].detail.reproduction.script], capture_output=True)
    assert b"is wrong at" in script.stderr
    again = opconform.run("onnxruntime-cpu", specs=[tmp_path], cases="pinned-*")
    assert [result.failed for result in again.results] == [True, True]
    assert {(own.op, own.key) for own in again.findings} == {(own.op, own.key) for own in found.values()}


@needs_onnxruntime
def test_real_bugs_that_several_ops_show_are_one_finding_each(library):
    pool = "y = {}<kernel_shape=[2], pads=[2, 0], dilations=[2]>(x)"
    half, line = "h = Cast<to=10>(x); ", np.float32([[[1, 2, 3]]])
    cases = [
        *(case_of(op, library, pool.format(op), x=line) for op in ("AveragePool", "LpPool", "MaxPool")),
        case_of("floor", library, f"{half} y = Floor(h)", x=np.float32([2.9999])),
        case_of("equal", library, f"{half} y = Equal(h, b)", x=np.float32([2.9999]), b=np.float16([3])),
    ]
    found = by_case(failures_of(cases, library, "onnxruntime-cpu"), cases, library)
    assert {f"{own.op}/{own.key}": len(own.detail.forms) for own in found.values()} == {
        "AveragePool/kernel-error": 3,
        "Cast/chain-wrong-answer-unrounded": 2,
    }


@needs_onnxruntime
def test_rewrites_that_fail_in_the_same_words_are_not_one_group(library):
    one, flag = np.float32(1), np.array([True, False, True])
    cases = [
        case_of("div", library, "i = Identity(x); r = Div(one, b); y = Mul(r, i)", ["one"], 13, x=B, b=B, one=one),
        case_of("not", library, "n = Not(c); y = Where(n, n, c)", (), 13, c=flag),
    ]
    found = by_case(failures_of(cases, library, "onnxruntime-cpu"), cases, library)
    assert [own.group for own in found.values()] == [f"{own.op}/rewrite-error" for own in found.values()]


def test_a_sparse_constant_is_not_pinned_since_the_file_could_not_be_read():
    suite = load_suite(Selection(profile="all", ops=("Constant",)))
    cases = [case for case in map(suite.case, suite.entries()) if case.dtype == "float32" and len(case.runs) == 1]
    is_sparse = [any("sparse" in name for node in case.program.nodes for name in node.attributes) for case in cases]
    assert set(is_sparse) == {True, False}
    assert [not can_be_pinned(Graph(case, suite.library)) for case in cases] == is_sparse


@pytest.mark.parametrize(
    ("nodes", "outputs", "given"),
    [
        ("a = LeakyRelu<alpha=0.33333334>(x); y = Selu<alpha=2.0, gamma=1e-10>(a)", "y, a", {"x": X / 7}),
        (
            'a = Clip(x, "", c); y = Cast<to=7>(a)',
            "y",
            {"x": np.float16([np.nan, -np.inf, -0.0, 6e-8]), "c": np.float16(0.1)},
        ),
        ("k = Constant<value=double[2] {0.1, 1e-300}>(); a = Add(x, k); y = Neg(a)", "y", {"x": np.zeros((0, 2))}),
        ("a = Not(x); y = Where(a, c, c)", "y", {"x": np.array([[True], [False]]), "c": np.int64([2**63 - 1])}),
        ('a = Pad<mode="edge">(x, c); y = Transpose<perm=[1, 0]>(a)', "y", {"x": X, "c": np.int64([0, 1, 0, 0])}),
    ],
)
def test_a_pinned_case_is_the_same_graph_on_the_same_bits(library, tmp_path, nodes, outputs, given):
    case = with_plain_names(case_of("", library, nodes, given.keys() & {"c"}, 21, outputs, **given))
    (tmp_path / "pinned.yaml").write_text(pinned_text(Graph(case, library), "Some+Ops/key-abc123", "$why: #", "Here."))
    suite = load_suite(Selection(specs=(str(tmp_path),), ops=("pinned-some-ops-abc123",)))
    (read,) = map(suite.case, suite.entries())
    assert case_digest(replace(with_plain_names(read), id="")) == case_digest(case)
