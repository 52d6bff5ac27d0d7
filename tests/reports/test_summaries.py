"""The terminal summary, summary.md, junit.xml and the findings' files."""

import base64
import io
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from opconform.reports.accuracy import measured_errors
from opconform.reports.junit import junit_xml
from opconform.reports.markdown import summary_markdown
from opconform.reports.overview import Overview
from opconform.reports.portability import corners
from opconform.reports.publish import publish
from opconform.reports.terminal import print_lines, summary_lines
from opconform.results.finding import finding_key
from opconform.results.model import Departure, FindingLine, GateLine
from support.runs import HOSTILE, backend, element, number, result, run_of

A, B, C = (f"Clip/13/float32/{name}" for name in "abc")
RANGED = element() | {"expected": [{"value": number("1.0"), "low": number("0.9"), "high": number("1.1")}]}
OUT_OF_RANGE = {"output": "y", "count": 1, "elements": [RANGED]}


def terminal(run, width=120):
    return "\n".join(line.plain for line in summary_lines(Overview(run), width))


def markdown(run):
    return summary_markdown(Overview(run))


def junit(run):
    return ElementTree.fromstring("".join(junit_xml(Overview(run))).encode())


def marks(run):
    return {test.get("name"): [(mark.tag, mark.get("type")) for mark in test] for test in junit(run).iter("testcase")}


def test_the_summary_leads_with_a_concrete_finding_and_ends_with_the_report(tmp_path, capsys):
    publish(run_of(result(A), result(B, "wrong-value"), result(C, "unsupported")), tmp_path)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("Findings")
    assert lines[1] == "  Only on unusual inputs"
    assert "x = nan: expected y = 0.0, got 7.0" in lines[3]
    assert ["Clip", "1", "of", "2", "fail"] in [line.split() for line in lines]
    assert lines[-2:] == ["1 finding: 1 passed, 1 failed, 1 unsupported", str(tmp_path / "report.html")]
    assert {path.name for path in tmp_path.iterdir()} == {"report.html", "junit.xml", "summary.md"}


def test_the_table_of_ninety_ops_fits_a_screen_and_loses_no_count():
    results = [
        result(f"Op{op}/13/float32/a", "wrong-value" if op % 3 == 0 else "pass", f"backend-{name}")
        for op in range(90)
        for name in range(4)
    ]
    text = terminal(run_of(*results), 80)
    table = text[text.index("more in the report") :].splitlines()
    assert len(table) <= 24
    assert max(map(len, table)) <= 80
    assert ["83", "other", "ops", *["23", "of", "83", "fail"] * 4] in [line.split() for line in table]


def test_every_failing_backend_gets_a_finding_on_the_terminal():
    crowd = [result(f"Op{op}/13/float32/a", "wrong-value") for op in range(30)]
    assert "two violates ONNX" in terminal(run_of(*crowd, result(A, "error", "two")))


@pytest.mark.parametrize("render", [terminal, markdown])
class TestWording:
    def test_a_backend_that_does_not_read_onnx_only_differs(self, render):
        text = render(run_of(result(A, "wrong-value"), backends=[backend(reads_onnx=False)]))
        assert "differs from ONNX" in text
        assert "violates" not in text

    def test_an_extension_is_not_held_against_onnx(self, render):
        assert "ONNX" not in render(run_of(result(A, "wrong-value", extension="gradient")))

    def test_a_stand_in_is_named(self, render):
        ops = {"Print": {"rule": "", "source": "", "exported_as": "Identity"}}
        assert "it runs as Identity on one" in render(run_of(result("Print/1/float32/a"), ops=ops))

    def test_backends_that_did_not_run_and_reasons_to_distrust_the_run_are_named(self, render):
        infos = [
            backend(),
            backend("spare", usable=False, requested=False),
            backend("wanted", usable=False, reason="no driver"),
        ]
        text = render(run_of(result(A), backends=infos, finished=False))
        for words in ("Did not run: spare", "wanted is not usable: no driver", "interrupted", "Incomplete: 1 passed"):
            assert words in text

    def test_tolerances_are_called_policy(self, render):
        accuracy = {"bound": "1 ULP", "worst_ulps": 3, "worst": element()}
        text = render(run_of(result(A, "wrong-value", accuracy=accuracy, mismatch=OUT_OF_RANGE)))
        assert "this suite's policy" in text
        assert "violates ONNX" not in text

    def test_a_miss_of_a_range_is_not_called_a_violation_even_if_no_error_was_measured(self, render):
        text = render(run_of(result(A, "wrong-value", mismatch=OUT_OF_RANGE)))
        assert "exceeds the suite's bounds" in text

    def test_unjudged_cases_are_counted_apart_and_explained(self, render):
        text = render(run_of(result(A), result(B, "unjudged"), result("Exp/13/float32/a", "unjudged")))
        for words in ("1 passed, 0 failed, 2 unjudged", "1 pass, 1 unjudged", "neither a pass nor a failure"):
            assert words in text
        assert "unjudged" not in render(run_of(result(A)))

    def test_a_run_that_judged_nothing_is_not_said_to_have_no_failures(self, render):
        assert "Incomplete: 0 passed, 0 failed, 1 unjudged" in render(run_of(result(A, "unjudged")))

    def test_a_failure_that_the_baseline_does_not_cover_is_shown_and_does_not_fail_the_run(self, render):
        gate = GateLine(baseline="b", known={"one": [A]}, uncovered={"one": [B, C]}, notes=["2 cases are uncovered."])
        run = run_of(result(A, "error"), result(B, "wrong-value"), result(C), gate=gate)
        text = render(run)
        assert "Matches the baseline, which does not cover 1 failure: 1 passed, 2 failed (1 known, 1 uncovered)" in text
        assert "(not covered by the baseline): Clip gives wrong values" in text
        assert "2 cases are uncovered." in text
        assert marks(run) == {A: [("skipped", "known-failure")], B: [("skipped", "uncovered-failure")], C: []}

    def test_a_run_that_was_judged_by_earlier_rules_says_so(self, render):
        assert "judged by rules 1" in render(run_of(result(A), rules=1))
        assert "judged by rules" not in render(run_of(result(A)))

    def test_a_sweep_that_crashed_does_not_show_only_its_clean_counts(self, render):
        sweep = {"dtype": "float16", "inputs": 100, "failing": 0}
        run = run_of(result("Exp/13/float16/sweep", "crash", sweep=sweep, message="SIGSEGV"))
        assert "0 of 100 inputs wrong; otherwise crash: SIGSEGV" in render(run)

    def test_part_of_a_sweep_does_not_pass_for_the_whole(self, render):
        sweep = {"dtype": "float32", "inputs": 100, "failing": 0, "worst_ulps": 0.5, "worst_input": number("2.0")}
        text = render(run_of(*(result(f"Exp/13/float32/sweep-{n}of4", sweep=sweep) for n in (1, 3))))
        assert "(only 2 of 4 parts)" in text
        assert "0 of 200 inputs wrong; worst error 0.5 ULP" in text

    def test_a_gate_shows_departures_first_and_known_failures_as_expected(self, render):
        results = [result(A, "wrong-value"), result(B)]
        gate = GateLine(baseline="base.yaml", known={"one": [A]})
        assert "Matches the baseline: 1 passed, 1 failed (1 known)" in render(run_of(*results, gate=gate))
        departure = Departure(
            kind="unexpected-pass", message="now passing", advice="Update it.", backend="one", cases=[B]
        )
        text = render(run_of(*results, gate=gate.model_copy(update={"departures": (departure,)})))
        assert text.index("now passing") < text.index("Update it.") < text.index("known to the baseline")
        assert "1 departure from the baseline: " in text


@pytest.mark.parametrize("render", [terminal, markdown])
def test_the_summaries_lead_with_groups_in_the_order_of_harm(render):
    everyday = {"output": "y", "count": 1, "elements": [element("1.0")]}
    narrow = {"cause": "computed-in-float32", "models": ["computed-in-float32"], "mismatch": everyday}
    results = [result(f"Exp/13/float32/{n}", "wrong-value") for n in range(9)] + [result("Div/13/int32/a", "crash")]
    text = render(run_of(*results, *(result(f"{op}/13/float64/a", "wrong-value", **narrow) for op in ("Add", "Sub"))))
    order = [
        "Silent wrong answers",
        "2 findings in Add and Sub",
        "Crashes and hangs",
        "Div kills",
        "unusual",
        "Exp gives",
    ]
    assert sorted(order, key=text.index) == order
    assert "4 findings in 3 groups" in text


def test_a_fault_costs_an_op_its_dtype_and_is_worse_than_a_refusal():
    results = [result(A, backend=name) for name in ("eager", "careful")]
    for name, outcomes in {"eager": ("crash", "pass", "pass"), "careful": ["unsupported"] * 3}.items():
        results += [result(f"Clip/13/float64/{n}", outcome, name) for n, outcome in enumerate(outcomes)]
    standings = Overview(run_of(*results)).scoreboard.standings
    assert [(own.rank, own.backend, *own.scores) for own in standings] == [(1, "careful", 25), (2, "eager", 25)]


def test_a_backend_that_is_silently_wrong_in_random_graphs_does_not_win_by_running_more():
    def graph(number, op, name, outcome="pass", **fields):
        return result(f"graph/0/float32/{number}", outcome, name, program=f"y = {op}-13(x)", **fields)

    fault = {
        "is_graph": True,
        "traced_to": "Erf/k",
        "mismatch": {"output": "y", "count": 1, "elements": [element("1.0")]},
    }
    results = [graph(0, "Erf", "eager", "wrong-value", **fault), *(graph(n, "Erf", "eager") for n in (1, 2))]
    results += [graph(0, "Erf", "careful"), *(graph(n, "Erf", "careful", "unsupported") for n in (1, 2))]
    results += [graph(3, "Abs", name) for name in ("eager", "careful")]
    text = markdown(run_of(*results, fuzz={"edition": "0"}))
    assert "| 1 | careful | 50% | 2 of 4 | 0 | 0 | 0 | Given all cases, executed 50% |\n| 2 | eager | 25% | " in text
    assert "| 2 | eager | 25% | 3 of 4 | 1 group, 1 op | 0 | 0 | Given all cases, executed 100% |" in text


def test_a_wrong_element_that_no_single_input_explains_is_named_by_its_position():
    mismatch = {"output": "Mean", "count": 1, "elements": [element() | {"inputs": {}, "index": [1, 0]}]}
    run = run_of(result(A, "wrong-value", mismatch=mismatch, program="input x: float32[2, 9]", elements=20))
    assert "\n     expected Mean[1, 0] = 0.0, got 7.0\n" in terminal(run)
    assert "Mean has 1 wrong element. The case has 20 judged elements." in next(junit(run).iter("failure")).text


def test_junit_skips_an_unjudged_case_and_says_why():
    run = run_of(result(A), result(B, "unjudged", message="all undefined"))
    assert marks(run) == {A: [], B: [("skipped", "unjudged")]}
    assert next(junit(run).iter("skipped")).get("message") == "unjudged: all undefined"


def test_the_summary_of_a_merged_run_says_what_each_backend_ran():
    selections = {"one": {"profile": "all"}, "two": {"profile": "all"}, "slow": {"profile": "all", "ops": ["Max"]}}
    parts = [{"backend": name, "selection": chosen, "finished": True} for name, chosen in selections.items()]
    run = run_of(*(result(A, backend=name) for name in selections), parts=parts, profile=None)
    assert "all on one and two; all, Max on slow" in markdown(run)


def test_junit_marks_each_outcome_and_counts_them():
    outcomes = ["pass", "unsupported", "wrong-value", "wrong-effect", "error", "crash", "timeout", "not-run"]
    run = run_of(*(result(f"Clip/13/float32/{each}", each) for each in outcomes))
    tags = [[tag for tag, _ in marks(run)[f"Clip/13/float32/{each}"]] for each in outcomes]
    assert tags == [[], ["skipped"], *[["failure"]] * 2, *[["error"]] * 4]
    for suite in (root := junit(run), *root):
        counted = [len(list(suite.iter(tag))) for tag in ("testcase", "failure", "error")]
        assert [int(suite.get(name)) for name in ("tests", "failures", "errors")] == counted


@pytest.mark.parametrize(
    "run",
    [
        run_of(result(A), finished=False),
        run_of(result(A, "unsupported")),
        run_of(backends=[backend(usable=False)]),
    ],
    ids=["interrupted", "declined everything", "not usable"],
)
def test_junit_of_an_incomplete_run_is_red(run):
    assert marks(run)["incomplete 1"] == [("error", "incomplete")]


def test_junit_of_a_gated_run_fails_on_departures_alone():
    departures = [
        Departure(kind="unexpected-pass", message="m", backend="one", cases=[B]),
        Departure(kind="expired", message="m", backend="one"),
    ]
    gate = GateLine(baseline="b", departures=departures, known={"one": [A]})
    assert marks(run_of(result(A, "error"), result(B), result(C), gate=gate)) == {
        A: [("skipped", "known-failure")],
        B: [("failure", "unexpected-pass")],
        C: [],
        "expired 1": [("failure", "expired")],
    }


def hostile_run():
    failure = result(A, "error", HOSTILE, message=HOSTILE, stdout=HOSTILE, program=HOSTILE)
    finding = FindingLine(backend=HOSTILE, op="Clip", key=finding_key(failure), sentence=HOSTILE)
    gate = GateLine(
        baseline=HOSTILE, departures=[Departure(kind="k", message=HOSTILE, advice=HOSTILE, backend=HOSTILE)]
    )
    infos = [backend(HOSTILE, version=HOSTILE), backend("absent", usable=False, reason=HOSTILE)]
    return run_of(failure, backends=infos, findings=[finding], gate=gate)


def test_hostile_text_stays_text_in_junit():
    errors = [each.text for each in junit(hostile_run()).iter("error") if each.get("type") == "error"]
    assert '</script><img src=x onerror="window.attacked=1"> ]]>' in errors[0]
    assert r"\x1b[2J\x00" in errors[0]


def test_hostile_text_stays_text_in_markdown():
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown(hostile_run()))
    kinds = [each.type for token in tokens for each in (token, *(token.children or ()))]
    assert not {"html_inline", "html_block", "link_open", "image"} & set(kinds)
    assert kinds.count("th_open") == kinds.count("td_open") == 8


def test_hostile_text_stays_text_on_an_ascii_terminal():
    output = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    run = hostile_run()
    run.results.append(result(B, "crash", HOSTILE, message="naïve"))
    print_lines(summary_lines(Overview(run), 80), Console(file=output))
    output.seek(0)
    text = output.read()
    assert (r"[red]\x1b[2J" in text, r"na\xefve" in text) == (True, True)
    assert all(line.isprintable() and not line.lstrip().startswith("::") for line in text.splitlines())


@pytest.mark.thorough
def test_summary_md_fits_a_job_summary_however_large_the_run():
    results = [result(f"{'Long' * 90}{op}/13/float32/a", "error", message="é" * 5_000) for op in range(3_000)]
    text = markdown(run_of(*results))
    assert 900_000 < len(text.encode()) < 2**20
    assert text.endswith("The rest is in `report.html`.\n")


def test_reproductions_become_files_inside_the_folder(tmp_path):
    failure = result(A, "wrong-value", "../../up")
    model = base64.b64encode(b"\x08\x07").decode()
    reproduction = {"case": A, "program": "", "elements": 1, "script": "print(1)", "onnx": model, "markdown": "# Bug"}
    line = FindingLine(backend="../../up", op="Clip", key=finding_key(failure), sentence="s", reproduction=reproduction)
    publish(run_of(failure, findings=[line]), tmp_path)
    (folder,) = (tmp_path / "findings").iterdir()
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert files == {"reproduce.py": b"print(1)", "model.onnx": b"\x08\x07", "issue.md": b"# Bug"}


def test_a_divergence_is_put_down_to_the_corner_on_which_the_backends_differ():
    def passing(case, name, digest, **readings):
        used = [{"corner": c, "reading": r, "inputs": {}, "actual": r} for c, r in readings.items()]
        return result(case, backend=name, digest=digest, readings=used)

    found = corners(
        [
            [passing(A, "one", "1", nan="kept", bound="wide"), passing(A, "two", "2", nan="kept", bound="narrow")],
            [passing(B, "one", "1"), result(B, "wrong-value", "two", digest="2")],
            [passing(C, "one", "1"), passing(C, "two", "2")],
        ]
    )
    assert [(each.name, list(each.diverging)) for each in found] == [("bound", [0]), ("open-value", [2]), ("nan", [])]


def test_the_summaries_count_the_cases_that_backends_pass_with_different_answers():
    same = [result(A, backend=name, digest="1") for name in ("one", "two")]
    failing = [result(B, digest="1"), result(B, "wrong-value", "two", digest="2")]
    apart = [result(C, backend=name, digest=name) for name in ("one", "two", "three")]
    for summary in (terminal, markdown):
        assert "different answers" not in summary(run_of(*same, *failing))
        assert "Backends pass 1 case with different answers" in summary(run_of(*same, *failing, *apart))


def test_faults_read_back_from_a_build_are_kept_apart_and_not_called_executed():
    said = {A: "min is -3, and the layer has 0.0", B: "max is 6, and the layer has 0.0"}
    said[C] = "min is -inf, and the layer has -3.4e+38"
    read_back = {"elements": 0, "digest": "", "mismatch": None}
    run = run_of(*(result(case, "wrong-value", message=text, **read_back) for case, text in said.items()))
    assert [each.extent for each in Overview(run).findings] == [f"{n} of 3 judged cases, in float32" for n in (2, 1)]


def test_thinning_an_error_curve_keeps_its_peak():
    def with_errors(case, curve):
        worst = max(ulps for _, ulps in curve)
        return result(case, accuracy={"bound": "", "worst_ulps": worst, "worst": element(), "curve": curve})

    (one,) = measured_errors([with_errors(A, [(x, 0.5) for x in range(500)]), with_errors(B, [(123, 9.0)])])
    assert (one.result.case, len(one.curve) <= 48, (123, 9.0, 0) in one.curve) == (B, True, True)
