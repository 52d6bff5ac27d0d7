"""Patterns through the commands, on ONNX Runtime."""

import subprocess
import sys

import pytest

from support.commands import ROOT, opconform, results

pytest.importorskip("onnxruntime")
SAMPLE = ("--specs", ROOT / "tests/frozen/pattern-1")
RUN = ("run", "-b", "onnxruntime-cpu", "--jobs", 1, "--diagnosis-time", 0)


def outcomes(folder):
    return {line["case"]: line["outcome"] for line in results(folder)}


def test_show_gives_the_rewrite_the_graph_and_the_answers():
    shown = opconform("show", "relu-clip/13/float32/default/high.value=-2").stdout
    for part in ("relu_clip_fusion.cc", "A near miss of relu-clip/13/float32/default/plain", "high: float32[] = -2.0"):
        assert part in shown


@pytest.mark.thorough
def test_shards_share_the_cases_out_and_a_baseline_holds_them(tmp_path):
    run, baseline = (*RUN, "--op", "relu-clip"), ("--baseline", tmp_path / "known.yaml")
    assert opconform(*run, *baseline, "--update-baseline", "--out", tmp_path / "whole").returncode == 0
    for shard in ("1", "2"):
        process = opconform(*run, *baseline, "--shard", f"{shard}/2", "--out", tmp_path / shard)
        assert process.returncode == 0, process.stdout + process.stderr
    first, second = outcomes(tmp_path / "1"), outcomes(tmp_path / "2")
    assert first.keys().isdisjoint(second)
    assert first | second == outcomes(tmp_path / "whole")


@pytest.mark.thorough
def test_a_users_pattern_is_exported_with_its_cases(tmp_path):
    chosen = (*SAMPLE, "--case", "pad-pool-sample/13/*/plain")
    assert opconform("export", *chosen, "--out", tmp_path / "cases").returncode == 0
    subprocess.run([sys.executable, ROOT / "examples/run_exported.py", tmp_path / "cases"], check=True)
    process = opconform("judge", tmp_path / "cases", "--out", tmp_path / "judged")
    assert opconform(*RUN, *chosen, "--out", tmp_path / "run").returncode == process.returncode
    assert outcomes(tmp_path / "judged") == outcomes(tmp_path / "run") != {}
