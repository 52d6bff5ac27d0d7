"""Random graphs are gated by their findings, since each seed has other graphs."""

from opconform.results.model import ResultLine, Traced
from support.gates import edit, gated, kinds, update
from support.runs import result, run_of

KNOWN, OTHER = "FuseReluClip/rewrite-error", "Pad_Fusion/rewrite-error"


def graph(seed, index, outcome="error", traced_to=None, message="no"):
    fields = {"outcome": outcome, "traced_to": traced_to, "is_graph": outcome == "error", "message": message}
    return ResultLine(backend="one", case=f"fuzz/0123abcd/seed{seed}/{index}", op="graph", dtype="float32", **fields)


def baseline(folder):
    graphs = [graph(0, 7, traced_to=KNOWN), graph(0, 10, traced_to=KNOWN), graph(0, 3, "unsupported")]
    update(folder / "known.yaml", run_of(*graphs))
    return folder / "known.yaml"


def test_a_known_bug_in_a_new_graph_is_known_with_its_reason(tmp_path):
    path = baseline(tmp_path)
    edit(path, "reason:", "reason: reported")
    others = [graph(5, 2, "unsupported"), graph(5, 3, "unjudged"), graph(5, 4, "pass")]
    gate = gated(path, run_of(graph(5, 1, traced_to=KNOWN, message="other words"), *others)).gate
    assert (gate.departures, gate.known) == ((), {"one": ("fuzz/0123abcd/seed5/1",)})
    assert [(entry.name, entry.reason) for entry in gate.entries] == [(KNOWN, "reported")]


def test_a_new_bug_departs_and_so_does_a_failure_that_was_not_traced(tmp_path):
    gate = gated(baseline(tmp_path), run_of(graph(5, 1, traced_to=OTHER), graph(5, 2))).gate
    assert [departure.kind for departure in gate.departures] == ["new-failure"] * 2
    assert [OTHER in departure.message for departure in gate.departures] == [False, True]


def test_an_update_with_another_seed_adds_only_new_findings(tmp_path):
    path = baseline(tmp_path)
    before = path.read_text()
    update(path, run_of(graph(5, 1, traced_to=KNOWN), graph(5, 2), graph(5, 3, "unjudged")))
    assert path.read_text() == before
    update(path, run_of(graph(6, 1, traced_to=OTHER)))
    assert kinds(path, run_of(graph(7, 1, traced_to=OTHER), graph(7, 2, traced_to=KNOWN))) == []


def test_an_entry_goes_when_its_graph_passes_and_no_other_shows_the_bug(tmp_path):
    path, mended = baseline(tmp_path), graph(0, 7, "pass")
    assert kinds(path, run_of(mended)) == ["unexpected-pass"]
    assert not update(path, run_of(mended, graph(0, 10, traced_to=KNOWN))).gate.departures
    update(path, run_of(mended, graph(0, 10, "pass")))
    assert KNOWN not in path.read_text()


def test_a_new_bug_does_not_hide_behind_a_known_one_in_its_graph(tmp_path):
    path, both = baseline(tmp_path), graph(5, 1, traced_to=KNOWN)
    run = run_of(both.model_copy(update={"also_traced_to": (Traced(traced_to=OTHER),)}))
    assert kinds(path, run) == ["new-failure"]
    update(path, run)
    assert kinds(path, run_of(graph(6, 1, traced_to=OTHER))) == []


def test_an_entry_expires(tmp_path):
    path = baseline(tmp_path)
    edit(path, "expires:", "expires: 2020-01-01")
    assert kinds(path, run_of(graph(5, 1, traced_to=KNOWN))) == ["expired"]


def test_a_pattern_is_still_gated_case_by_case(tmp_path):
    failing = result("relu-clip/13/float16/a", "error", is_graph=True, traced_to=KNOWN)
    assert kinds(baseline(tmp_path), run_of(failing)) == ["new-failure"]
