"""The types against which the page's scripts are checked describe the data that the page is given."""

import json
import subprocess

import pytest

from opconform.results.file import read_run
from opconform.results.model import Departure, GateLine
from support.commands import ROOT
from support.page_data import unpacked
from support.runs import backend, element, number, result, run_of

TSC = ROOT / "node_modules/.bin/tsc"
TYPES = ROOT / "src/opconform/reports/web/scripts/types.js"
BLOCK_TYPES = {"index": "Index", "errors": "ErrorDetail[]", "findings": "FindingDetail[]", "chunk-0": "CaseResults[]"}
pytestmark = pytest.mark.skipif(not TSC.exists(), reason="scripts/check-javascript installs tsc")


def run_with_every_part():
    a, b, c = (f"Exp/13/float16/{name}" for name in ("a", "b", "sweep"))
    ranged = element() | {"ulps": 3, "all_allowed": [{"value": number("1"), "low": number("0"), "high": number("2")}]}
    accuracy = {"bound": "1 ULP", "worst_ulps": float("inf"), "worst": ranged, "curve": [(0, 1)]}
    ranges = [{"first": number("1.0"), "last": number("2.0"), "count": 2}]
    sweep = {
        "dtype": "float16",
        "inputs": 9,
        "failing": 2,
        "ranges": ranges,
        "worst_ulps": 1,
        "worst_input": number("1"),
    }
    mismatch = {"output": "y", "count": 1, "elements": [ranged], "held_to": ["a/b"]}
    entry = {"backend": "one", "name": "Exp/x", "cases": {"wrong-value": [c]}}
    return run_of(
        result(a, digest="1", accuracy=accuracy, stdout="", extension="lod"),
        result(a, backend="two", digest="2", leeway={"place": "y", "inputs": {}, "actual": "1", "nominal": "2"}),
        result(b, "unsupported", "two", declined_by="adapter"),
        result(b, "unjudged"),
        result(c, "wrong-value", sweep=sweep, mismatch=mismatch),
        backends=[backend(), backend("two", export="folder"), backend("absent", usable=False)],
        gate=GateLine(
            baseline="b", departures=[Departure(kind="k", message="m", cases=[a])], known={"one": [c]}, entries=[entry]
        ),
        coverage={"Exp": {"allowed": ["float16"], "specified": None}},
        parts=[{"backend": "one", "selection": {}, "shard": (1, 1), "finished": True}],
    )


def type_errors(folder, blocks):
    lines = [f"import type {{ CaseResults, ErrorDetail, FindingDetail, Index }} from {json.dumps(str(TYPES))};"]
    lines.append("type Frozen<T> = { readonly [K in keyof T]: Frozen<T[K]> };")
    # By way of a variable, so that fields which the page does not read are allowed.
    lines += [
        f"{{ const data = {text} as const; data satisfies Frozen<{BLOCK_TYPES[name]}>; }}" for name, text in blocks
    ]
    (folder / "data.ts").write_text("\n".join(lines), encoding="utf-8")
    (folder / "tsconfig.json").write_text(json.dumps({"extends": str(ROOT / "tsconfig.json"), "include": ["data.ts"]}))
    done = subprocess.run([TSC, "--project", folder], capture_output=True, text=True, check=False)
    return done.stdout + done.stderr if done.returncode else None


def test_stored_and_made_up_runs_have_the_declared_types(tmp_path):
    runs = [read_run(ROOT / "tests/frozen/results-1"), run_with_every_part()]
    blocks = [(name, json.dumps(data)) for run in runs for name, data in unpacked(run).items()]
    assert type_errors(tmp_path, blocks) is None


def test_a_renamed_field_is_noticed(tmp_path):
    index = json.dumps(unpacked(run_with_every_part())["index"])
    assert "how_seen" in type_errors(tmp_path, [("index", index.replace('"how_seen"', '"seen"'))])
