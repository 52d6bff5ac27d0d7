import json
import math
import sys

import pytest

from opconform.errors import InputError
from opconform.results import file, shelf
from opconform.results.file import read_run
from opconform.results.model import Departure, FindingLine, GateLine, ResultLine
from support.commands import ROOT, lines, opconform
from support.runs import HOSTILE, element, result, run_of, saved

FROZEN = ROOT / "tests/frozen/results-1"


def full_run():
    accuracy = {"bound": "1 ULP", "worst_ulps": 0.5, "worst": element(), "curve": [(1.0, 0.5)]}
    reading = {"corner": "nan", "reading": "kept", "inputs": {"x": "nan"}, "actual": "nan"}
    return run_of(
        result("Clip/13/float32/a", accuracy=accuracy, readings=[reading]),
        result("Clip/13/float32/b", "wrong-value"),
        result("Clip/13/float32/c", "error", message=HOSTILE),
        result("Clip/13/float32/d", "wrong-value", readings=[reading | {"inputs": {"x": "1"}}]),
        findings=[FindingLine(backend="one", op="Clip", key="k", sentence="s")],
        gate=GateLine(baseline="b", departures=[Departure(kind="expired", message="m")], known={"one": ["x"]}),
    )


def dumped(run):
    return [line.model_dump() for line in (run.header, *run.results, *run.findings, run.gate, run.end)]


@pytest.mark.parametrize("held", [0, 10**6], ids=["shelved", "small"])
def test_every_kind_of_line_reads_back(tmp_path, monkeypatch, held):
    monkeypatch.setattr(shelf, "HELD_WHOLE_UP_TO", held)
    run = read_run(saved(full_run(), tmp_path))
    assert dumped(run) == dumped(full_run())
    assert (type(run.results[0]) is ResultLine) == bool(held)
    changed = run.results[1].model_copy(update={"cause": "x"})
    assert (changed.cause, run.results[1].cause, run.results[3].cause) == ("x", None, None)


def holds(read, stored):
    """Later releases may add fields, and must keep all that was stored."""
    if isinstance(stored, dict):
        return all(name in read and holds(read[name], value) for name, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(holds, read, stored))
    return read == stored


def test_the_frozen_sample_of_format_1_opens_whole_and_gives_reports(tmp_path):
    stored = lines(FROZEN)
    assert {line["type"] for line in stored} == {"run", "result", "finding", "gate", "end"}
    assert holds(json.loads(json.dumps(dumped(read_run(FROZEN)))), stored)
    done = opconform("report", FROZEN, "--out", tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    assert holds(lines(tmp_path), stored)
    assert "ThresholdedRelu passes NaN on" in (tmp_path / "summary.md").read_text()


def test_an_unbounded_error_is_strict_json(tmp_path):
    saved(run_of(result(accuracy={"bound": "", "worst_ulps": math.inf, "worst": element()})), tmp_path)
    line = (tmp_path / "results.jsonl").read_text().splitlines()[1]
    assert json.loads(line, parse_constant=pytest.fail)["accuracy"]["worst_ulps"] == sys.float_info.max


def test_a_bom_crlf_and_blank_lines_change_nothing(tmp_path):
    path = saved(full_run(), tmp_path) / "results.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert dumped(read_run(tmp_path)) == dumped(full_run())


def test_a_last_line_cut_short_leaves_an_incomplete_run(tmp_path):
    path = saved(run_of(result(), result("Clip/13/float32/b"), finished=False), tmp_path) / "results.jsonl"
    path.write_text(path.read_text()[:-20])
    run = read_run(tmp_path)
    assert ([each.case for each in run.results], run.end) == (["Clip/13/float32/a"], None)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "first line must be"),
        (lambda text: "[" * 100_000, ":1: not JSON"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "format 2 is not known"),
        (lambda text: text.replace('"outcome": "pass"', '"outcome": "fine"'), ":2: result.outcome"),
        (lambda text: text + text, "more than one run"),
        (lambda text: text.replace('"results": 4', '"results": 5'), "counts 5 results, but it has 4"),
        (lambda text: text.replace('"result", "backend": "one"', '"result", "backend": "x"'), "results of 'x'"),
        (lambda text: text + text.splitlines(keepends=True)[1], "more than one run"),
        (lambda text: text.replace("float32/b", "float32/a"), "two results for Clip/13/float32/a"),
    ],
)
def test_a_spoilt_file_is_refused_with_the_cause(tmp_path, spoil, cause):
    path = saved(full_run(), tmp_path) / "results.jsonl"
    path.write_text(spoil(path.read_text()))
    with pytest.raises(InputError, match=cause):
        read_run(tmp_path)


def test_only_a_result_that_is_still_in_its_place_keeps_its_line(tmp_path):
    first, second, third, fourth = full_run().results
    earlier = [(each, json.dumps(each.model_dump(), separators=(",", ":")) + "\n") for each in (first, second, third)]
    changed = second.model_copy(update={"message": "changed"})
    file.write_run(run_of(first, changed, fourth, third), tmp_path, earlier)
    assert read_run(tmp_path).results == [first, changed, fourth, third]
    assert (tmp_path / file.FILE_NAME).read_text().splitlines(keepends=True)[1] == earlier[0][1]
