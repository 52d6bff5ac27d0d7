"""The real TensorRT-RTX builder and parser, with any GPU hidden."""

import re
from importlib.util import find_spec

import pytest

from support.commands import ROOT, lines, opconform, results

pytestmark = pytest.mark.skipif(not find_spec("tensorrt_rtx_bindings"), reason="run scripts/nvidia-wheels")
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}
BUILT = "the engine was built and not executed, because there is no GPU"
TENSORRTS_OWN_WORDS = r"API Usage Error|UNSUPPORTED_NODE|Unsupported data type"
GUARDS = r"TensorRT has no (float64|int16|uint16|uint32|uint64)|int8 stands for a quantised float"


def core_on(route, folder):
    backend = f"{ROOT}/tests/support/counted_tensorrt.py:{route}"
    done = opconform("run", "-b", backend, "-j", 1, "--out", folder, env={**NO_GPU, "BUILD_LOG": str(folder / "log")})
    assert done.returncode == 3, done.stderr
    by_case = {result["case"]: result for result in results(folder)}
    assert len(by_case) == lines(folder)[0]["cases"]
    sizes = (folder / "log").read_text().split()
    assert 10 < len(sizes) - sizes.count("1") <= 150
    assert len(sizes) < len(by_case) / 10  # cases that are about the optimiser are built alone
    for case, result in by_case.items():
        assert result["outcome"] != "pass"
        assert result["elements"] == 0
        if result["outcome"] == "not-run":
            assert result["message"] == BUILT, case
        if result["outcome"] == "unsupported" and not result.get("allowed"):
            has_dtype = result["dtype"] in ("float16", "bfloat16", "float32", "int32", "int64")
            assert not has_dtype or "layer refused" in result["message"], case
            assert re.search(f"{TENSORRTS_OWN_WORDS}|{GUARDS}", result["message"]), case
    for dtype in ("float16", "bfloat16", "float32", "int32", "int64"):
        for layout in ("rank0", "rank8", "empty", "dynamic", "dynamic-empty", "len1048643"):
            ids = [case for case in by_case if re.fullmatch(f"Clip/13/{dtype}/.*/{layout}", case)]
            assert {by_case[case]["outcome"] for case in ids} == {"not-run"}
    return by_case


def failures(by_case):
    return {case: result for case, result in by_case.items() if result["outcome"] not in ("not-run", "unsupported")}


@pytest.mark.thorough
def test_core_builds_by_layers(tmp_path):
    by_case = core_on("layers", tmp_path)
    assert by_case["Print/1/float32/message/attribute/effect"]["outcome"] == "not-run"
    assert failures(by_case) == {}
    refused = {
        case: result["message"] for case, result in by_case.items() if "layer refused" in result.get("message", "")
    }
    assert len(refused) == 19
    assert {by_case[case]["outcome"] for case in refused} == {"unsupported"}
    assert {case.split("/")[3] for case in refused} == {"infinite", "minus-infinite", "nan"}
    assert "refused alpha = inf: " in refused["ThresholdedRelu/22/float32/infinite/attribute/len259"]
    # The layer keeps float32's limits. That ignores a NaN bound, which is allowed, and is infinite in float16.
    clips = {case.split("/")[1]: case.split("/")[2:4] for case in refused if case.startswith("Clip")}
    assert clips == {version: ["float32", "infinite"] for version in ("6", "11", "12", "13")}


@pytest.mark.thorough
def test_core_builds_through_the_parser_and_its_faults_are_found(tmp_path):
    by_case = core_on("parser", tmp_path)
    narrowed, zeroed = (by_case[f"Clip/13/{dtype}/both/constant/len259"] for dtype in ("float64", "int8"))
    assert (narrowed["outcome"], narrowed["message"]) == ("wrong-dtype", "the network has x as float32, not float64")
    assert (zeroed["outcome"], zeroed["message"]) == ("wrong-value", "min is -3, and the parser's CLIP layer has 0.0")
    # Before version 13 any result is allowed for inverted bounds.
    assert by_case["Clip/12/int8/inverted/constant/len259"]["outcome"] == "not-run"
    others = {case for case, result in failures(by_case).items() if result["dtype"] not in ("float64", "int8")}
    assert {case.split("/")[3] for case in others} == {"infinite", "minus-infinite", "nan"}
