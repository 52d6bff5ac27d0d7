"""Baselines and runs of rules 1, met by runs of later rules."""

import json
import shutil

import numpy as np
import pytest

from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.engine.examiner import Examination
from opconform.errors import InputError
from opconform.gate.baseline import read_baseline
from opconform.gate.gating import open_gate
from opconform.results.diff import compare
from opconform.results.file import read_run
from opconform.results.finding import finding_key
from opconform.results.first_rules import is_first_case
from opconform.results.signature import first_signature
from opconform.results.status import exit_status
from opconform.sources.catalogue.selection import Selection, select
from opconform.verdict.model import Verdict
from support.commands import ROOT, opconform
from support.gates import LIBRARY, edit, gated, kinds, update
from support.runs import element, result, run_of

A, B, C = (f"Sqrt/13/float32/default/plain/len{length}" for length in (1, 3, 16))
NEW_CASE, NEW_OP = "Sqrt/13/float32/later/plain/len1", "Later/1/float32/default/plain/len1"


def wrong(case, outputs="a", *, by_rules_1=None, wrong_elements="x"):
    """`by_rules_1` is the digest of the elements that rules 1 reject, or `pass`."""
    first = {"outcome": "pass"} if by_rules_1 == "pass" else {"outcome": "wrong-value", "wrong_elements": by_rules_1}
    mismatch = {"output": "y", "count": 1, "elements": [element()], "digest": wrong_elements}
    return result(case, "wrong-value", digest=outputs, mismatch=mismatch, first_verdict=by_rules_1 and first)


def newer(*results):
    return run_of(*results, result("Sqrt/13/float32/default/plain/len67"), rules=2)


def known(case):
    """The pinned failure, of which tighter bounds reject more elements."""
    return wrong(case, by_rules_1="x", wrong_elements="more")


@pytest.fixture
def path(tmp_path):
    pins = {"one": {"Sqrt/off": {case: first_signature(wrong(case)) for case in (A, B)}}}
    (tmp_path / "known.cases.json").write_text(json.dumps({"format": 1, "backends": pins}))
    entry = "{outcome: wrong-value, cases: 2, reason: It is fast.}"
    (tmp_path / "known.yaml").write_text(f"format: 1\nbackends:\n  one:\n    Sqrt/off: {entry}\n")
    return tmp_path / "known.yaml"


def test_the_cases_of_rules_1_are_those_of_the_first_profiles():
    ids = {name: select(Selection(profile=name, ops=("ReduceSum",)), LIBRARY).plans for name in ("all@1", "all")}
    first = {plan.id for plan in ids["all"] if is_first_case(plan.id, "ReduceSum", LIBRARY)}
    assert first == {plan.id for plan in ids["all@1"]}
    assert len(first) < len(ids["all"])


@pytest.mark.parametrize(
    "uncovered",
    [
        wrong(C, by_rules_1="pass"),
        result(B, first_verdict={"outcome": "wrong-value", "wrong_elements": "x"}),
        result(C, "unjudged"),
        result(B, "unjudged"),
        *(result(case, outcome) for case in (NEW_CASE, NEW_OP) for outcome in ("pass", "error", "unsupported")),
    ],
    ids=lambda line: f"{line.case}-{line.outcome}",
)
def test_what_rules_1_could_not_know_is_uncovered_until_an_update(path, uncovered):
    run = gated(path, newer(known(A), uncovered))
    assert (exit_status(run), run.gate.known, run.gate.uncovered) == (0, {"one": (A,)}, {"one": (uncovered.case,)})
    assert f"{int(uncovered.failed)} failing" in run.gate.notes[0]
    assert "--update-baseline" in run.gate.notes[0]
    run = update(path, newer(known(A), uncovered))
    assert (exit_status(run), run.gate.uncovered) == (0, {})
    assert len(kinds(path, newer(result(uncovered.case, "crash")))) == 1


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        (wrong(A, "b", by_rules_1="y"), "changed-failure"),
        (wrong(A, "b", by_rules_1="pass"), "changed-failure"),
        (result(A), "unexpected-pass"),
        (result(A, first_verdict={"outcome": "pass"}), "unexpected-pass"),
        (wrong(C, by_rules_1="x"), "new-failure"),
        (result(C, "error"), "new-failure"),
        (result(C, "unsupported"), "newly-unsupported"),
        (result(NEW_OP, "not-run"), "not-run"),
    ],
)
def test_what_rules_1_would_have_seen_still_departs(path, line, kind):
    assert kinds(path, newer(line)) == [kind]


NODE = "Celu-28: While validating node 'opset1::Maximum Maximum_{} (opset1::Parameter x[0]:f16[1301])'"


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("cannot convert Maximum_1246013", "cannot convert Maximum_92749", False),
        ("cannot convert Maximum_1246013", "cannot compile Maximum_92749", True),
        (NODE.format(1245983), NODE.format(612), False),
        (NODE.format(612) + " status 5", NODE.format(612) + " status 7", True),
        ("node Relu_0 failed with status 5", "node Relu_0 failed with status 7", True),
        ("node Relu_0 failed with status 5", "node Relu_0 failed with status 5", False),
        ("node Relu_0: NPU_E_101", "node Relu_0: NPU_E_202", True),
        ("NPU_E_101", "NPU_E_202", True),
    ],
)
def test_an_error_stays_known_when_only_the_serial_numbers_of_its_nodes_change(tmp_path, old, new, changed):
    def error(message):
        return result(A, "error", message=message)

    pinned, path = error(old), tmp_path / "known.yaml"
    name = f"Sqrt/{finding_key(pinned)}"
    pins = {"one": {name: {A: first_signature(pinned)}}}
    (tmp_path / "known.cases.json").write_text(json.dumps({"format": 1, "backends": pins}))
    path.write_text(f"format: 1\nbackends:\n  one:\n    {name}: {{outcome: error, cases: 1}}\n")
    assert kinds(path, newer(error(new))) == ["changed-failure"] * changed


def test_an_update_migrates_and_keeps_the_reason(path):
    update(path, newer(known(A), known(B)))
    baseline = read_baseline(path, 0)
    assert (baseline.rules, baseline.migrated, baseline.pinned("one", A).entry.reason) == (2, {}, "It is fast.")
    assert kinds(path, newer(known(A), result(NEW_OP, "error"))) == ["new-failure"]


def test_an_update_on_a_part_leaves_the_rest_under_rules_1(path):
    update(path, newer(known(A), result(NEW_CASE)))
    assert "rules: 2\nmigrating:\n  one: 3\n" in path.read_text()
    run = gated(path, newer(known(A), known(B), result(NEW_OP, "error")))
    assert (exit_status(run), run.gate.known, run.gate.uncovered) == (0, {"one": (A, B)}, {"one": (NEW_OP,)})
    assert kinds(path, newer(wrong(B, "b", by_rules_1="y"), result(NEW_CASE, "error"))) == [
        "new-failure",
        "changed-failure",
    ]
    edit(path, "backends:", "# Ours.\nbackends:")
    update(path, newer(known(B)))
    assert path.read_text().startswith("format: 1\nrules: 2\n# Ours.\nbackends:")


def test_a_baseline_of_rules_to_come_is_refused(path):
    edit(path, "format: 1", "format: 1\nrules: 99")
    with pytest.raises(InputError, match=r"known.yaml:2: rules: .*not 99"):
        read_baseline(path, 0)


@pytest.mark.parametrize(
    ("old", "new", "changes", "status"),
    [
        (result(A, digest="a"), wrong(A, "a", by_rules_1="pass"), ["rejudged"], 0),
        (result(A, digest="a"), result(A, "unjudged", digest="a"), ["rejudged"], 0),
        (wrong(A), result(A, digest="a"), ["rejudged"], 0),
        (wrong(A), known(A), [], 0),
        (result(A, digest="a"), wrong(A, "b", by_rules_1="x"), ["broke"], 1),
        (result(A, digest="a"), result(A, "wrong-effect", digest="a"), ["broke"], 1),
        (result(A), result(A, "crash"), ["broke"], 1),
        (wrong(A), wrong(A, "b", by_rules_1="y", wrong_elements="y"), ["fails-differently"], 0),
        (result(A, digest="a"), result(A, digest="b"), ["answer-changed"], 0),
    ],
)
def test_diff_tells_a_change_of_rules_from_a_change_of_the_backend(old, new, changes, status):
    difference = compare(run_of(old, rules=1), newer(new, result(NEW_OP, "error")))
    assert ([change.kind for change in difference.changes], difference.status) == (changes, status)
    assert "rules 1 and the new one by rules 2" in difference.notes[0]


def test_a_stored_baseline_gates_more_cases_than_it_was_made_from_and_migrates(tmp_path):
    shutil.copytree(ROOT / "tests/frozen/baseline-1-approximate", tmp_path, dirs_exist_ok=True)
    edit(tmp_path / "known.yaml", "cases: 46\n      reason:", "cases: 46\n      reason: It sums in float16.")
    command = ["run", "-b", "lossy.py", "--op", "ReduceSum", "--dtype", "float32", "--baseline", "known.yaml"]
    done = opconform(*command, "--out", "out", cwd=tmp_path)
    assert (done.returncode, "uncovered" in done.stdout) == (0, True), done.stdout
    assert "--update-baseline" in (tmp_path / "out/summary.md").read_text()
    assert "<failure" not in (tmp_path / "out/junit.xml").read_text()
    run = read_run(tmp_path / "out")
    uncovered = set(run.gate.uncovered["lossy.py"])
    assert any(line.failed and line.case in uncovered for line in run.results)
    migrated = update(tmp_path / "known.yaml", run)
    assert (exit_status(migrated), migrated.gate.uncovered) == (0, {})
    case = run.gate.known["lossy.py"][0]
    assert read_baseline(tmp_path / "known.yaml", 0).pinned("lossy.py", case).entry.reason == "It sums in float16."


def test_a_pinned_failure_that_only_the_newer_rules_pass_is_judged_by_rules_1_too(path):
    suite = select(Selection(cases=(A, C)), LIBRARY)
    review, first_verdicts = open_gate(path, LIBRARY, 0).reviewing(lambda examination: examination), {}
    for case in map(suite.build, suite.plans):
        runs = [ObservedRun([Output.of(np.full_like(inputs["x"], -7))]) for inputs in case.runs]
        passed = Examination(case, Observation("ran", runs=runs), Verdict(outcome="pass"), LIBRARY)
        first_verdicts[case.id] = review(passed).first_verdict
    assert (first_verdicts[A].outcome, first_verdicts[C]) == ("wrong-value", None)


def test_the_frozen_sample_of_rules_2_gates_both_its_migrated_cases_and_its_others(tmp_path):
    shutil.copytree(ROOT / "tests/frozen/baseline-1-migrating", tmp_path, dirs_exist_ok=True)
    baseline = read_baseline(tmp_path / "known.yaml", 0)
    assert (baseline.rules, len(baseline.former["lossy.py"])) == (2, 1)
    adapter = (ROOT / "tests/frozen/baseline-1-approximate/lossy.py").read_text()
    command = ["run", "-b", "lossy.py", "--profile", "all@1", "--case", "Sqrt/*/len3", "--case", "Reciprocal/*/len3"]
    command += ["--dtype", "float16", "--dtype", "float32", "--baseline", "known.yaml", "--out", "out"]
    (tmp_path / "lossy.py").write_text(adapter.replace("10001", "70042"))
    assert opconform(*command, cwd=tmp_path).returncode == 1
    gate = read_run(tmp_path / "out").gate
    # Only the new pin can see the status change.
    changed = [(departure.kind, departure.cases) for departure in gate.departures]
    assert changed == [("changed-failure", ("Reciprocal/13/float32/default/plain/len3",))]
    assert (len(gate.known["lossy.py"]), gate.uncovered) == (3, {})


@pytest.mark.parametrize("outcome", ["pass", "wrong-value", "error"])
def test_what_the_adapter_did_not_attempt_then_is_uncovered(tmp_path, outcome):
    pins = {"one": {"Sqrt/refused": {A: "unsupported allowed", B: "unsupported"}}}
    (tmp_path / "known.cases.json").write_text(json.dumps({"format": 1, "backends": pins}))
    (path := tmp_path / "known.yaml").write_text("format: 1\nbackends: {one: {Sqrt/refused: {outcome: unsupported}}}")
    gate = gated(path, newer(result(A, outcome, first_verdict={"outcome": "unsupported"}), result(B, outcome))).gate
    assert gate.uncovered == {"one": (A,)}
    assert [departure.cases for departure in gate.departures] == [(B,)]  # the runtime itself refused that one
    update(path, newer(result(A, outcome, first_verdict={"outcome": "unsupported"})))
    pinned = read_baseline(path, 0).pinned("one", A)
    assert (pinned is None) if outcome == "pass" else (pinned.name != "Sqrt/refused" and pinned.entry.summary)
