"""Publicly reported bugs, on releases that have them: the pinned case fails, and generated cases fail in the same way.

The releases are installed, so a test runs only if OPCONFORM_TEST_INSTALL names its backend.
"""

import os
import platform
import shlex
import shutil
import sys
from dataclasses import dataclass
from importlib.util import find_spec

import pytest

from support.commands import ROOT, opconform, results

OLD_RUNTIME, RUNTIME = "onnxruntime-cpu==1.23.2", "onnxruntime-cpu==1.32.0"
OLD_EVALUATOR, EVALUATOR = "onnx-reference==1.17.0", "onnx-reference==1.24.0"


@dataclass(frozen=True)
class Bug:
    pinned: str
    generated: str
    """A glob for the generated cases that have what brings the bug out."""
    release: str
    outcome: str = "wrong-value"
    fixed_in: str | None = None
    """A later release that is right, or else another runtime."""

    @property
    def op(self):
        return self.generated.partition("/")[0]


BUGS = [
    Bug("tie-in-the-middle", "Resize/*/nearest/*/round-prefer-ceil_to-one_sizes", OLD_RUNTIME, fixed_in=RUNTIME),
    Bug("same-padding-counted", "AveragePool/19/*/usual-windows/*/2d_same-upper*pad1", OLD_RUNTIME, fixed_in=RUNTIME),
    Bug("common-offset", "LayerNormalization/17/float32*/values/*/offset*", OLD_RUNTIME, fixed_in=RUNTIME),
    Bug("capped-mask", "Attention/23/float32*/masks/*_infinite_*softcap*", OLD_RUNTIME, fixed_in=RUNTIME),
    Bug("no-rows-by-vector", "MatMul/13/float32/empty/*/matrix-vector_no-rows", OLD_RUNTIME, "error", RUNTIME),
    Bug("backward-to-int-max", "Slice/13/*/clamping/*/from-minus1_to-max_steps-*", RUNTIME, "wrong-shape"),
    Bug(
        "ties-with-an-odd-zero-point",
        "QuantizeLinear/13/*-uint8/usual-ties/*/per-tensor_z1_*",
        "openvino-cpu==2026.5.1",
        fixed_in=RUNTIME,
    ),
    Bug("ties", "TopK/11/float32/ties", OLD_EVALUATOR, fixed_in=EVALUATOR),
    Bug("maximum-of-one-element", "ScatterND/18/*/tuples/*/max_pairs_elements_*", OLD_EVALUATOR, "error", EVALUATOR),
    Bug("flattened-zeros", "Softmax/11/float32/flattened/*/cube*", EVALUATOR),
    Bug("4096-ones", "ReduceMean/18/bfloat16/one-long-slice/*/ones", EVALUATOR),
]
SATURATION = Bug("two-large-products", "MatMulInteger/10/uint8-int8/extremes/*/K2_*", "onnxruntime-cpu")


@dataclass(frozen=True)
class WrongRewrite:
    case: str
    """One of the profile `patterns`."""
    release: str
    """The last that was seen to be wrong."""
    outcome: str = "wrong-value"
    needs_the_optimiser: bool = True


REWRITES = [
    WrongRewrite("cast-run/13/float32/int32/y.dtype=bool", OLD_RUNTIME, needs_the_optimiser=False),
    WrongRewrite("pad-pool/13/float32/max/plain", "onnxruntime-cpu==1.29.0"),
    WrongRewrite("layer-norm/17/float32/default/every-ReduceMean.keepdims=0", RUNTIME),
    WrongRewrite("rms-norm/17/float32/default/shifted.swap-a-b", "onnxruntime-cpu==1.26.0"),
    WrongRewrite("qdq-gemm/13/uint8/real/sum.alpha=2", "onnxruntime-cpu==1.26.0"),
    WrongRewrite("double-quantize/13/uint8/default/second_scale.value=0.375", RUNTIME),
    WrongRewrite("reshape-run/14/float32/given/shaped.allowzero=1+x.axis0=0", "onnxruntime-cpu==1.26.0", "wrong-shape"),
]


def skip_unless_installable(*releases):
    needed = {release.partition("==")[0] for release in releases if release}
    if missing := needed - set(os.environ.get("OPCONFORM_TEST_INSTALL", "").split(",")):
        pytest.skip(f"OPCONFORM_TEST_INSTALL does not name {', '.join(sorted(missing))}")


def run(bug, backend, folder, *options):
    """The result of the bug's pinned case, and those of its generated cases by id."""
    cases = ("--case", f"{bug.op}/*/pinned/*/{bug.pinned}", "--case", bug.generated)
    arguments = ("--profile", "all", *cases, "--jobs", 1, "--diagnosis-time", 0, "--out", folder, *options)
    process = opconform("run", "-b", backend, *arguments)
    assert process.returncode in (0, 1), process.stdout + process.stderr
    found = {line["case"]: line for line in results(folder)}
    (pinned,) = (case for case in found if "/pinned/" in case)
    return found.pop(pinned), found


@pytest.mark.thorough
@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug.op)
def test_generated_cases_find_the_bug(bug, tmp_path):
    skip_unless_installable(bug.release, bug.fixed_in)
    pinned, generated = run(bug, bug.release, tmp_path / "wrong")
    assert pinned["outcome"] == bug.outcome
    finders = {case for case, line in generated.items() if line["outcome"] == bug.outcome}
    assert finders
    if bug.fixed_in:
        pinned, generated = run(bug, bug.fixed_in, tmp_path / "fixed")
        assert pinned["outcome"] == "pass"
        assert any(generated[case]["outcome"] == "pass" for case in finders)


@pytest.mark.thorough
@pytest.mark.parametrize("bug", REWRITES, ids=lambda bug: bug.case.partition("/")[0])
def test_a_near_miss_finds_the_wrong_rewrite(bug, tmp_path):
    """It passes with the optimiser off, and on the newest release if that has a fix."""
    skip_unless_installable(bug.release)
    wanted = {bug.release: bug.outcome}
    wanted |= {f"{bug.release},optimize=false": "pass"} if bug.needs_the_optimiser else {}
    wanted.setdefault(RUNTIME, "pass")
    backends = [part for backend in wanted for part in ("-b", backend)]
    chosen = ("--profile", "patterns", "--case", bug.case, "--jobs", 1, "--diagnosis-time", 0)
    process = opconform("run", *backends, *chosen, "--out", tmp_path)
    assert process.returncode == 1, process.stdout + process.stderr
    assert {line["backend"]: line["outcome"] for line in results(tmp_path)} == wanted


def test_the_profile_has_the_near_misses_that_find_them():
    listed = opconform("list", "--profile", "patterns").stdout.split()
    assert [bug.case for bug in REWRITES if bug.case not in listed] == []


@pytest.mark.thorough
@pytest.mark.skipif(
    not (platform.machine() == "x86_64" and shutil.which("valgrind") and find_spec("onnxruntime")),
    reason="it needs ONNX Runtime, and Valgrind on x86-64",
)
def test_generated_cases_find_the_saturation_on_avx2(tmp_path):
    # The processor that Valgrind emulates has AVX2, and neither AVX-512 nor VNNI.
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nexec valgrind --tool=none -q {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)
    pinned, generated = run(SATURATION, SATURATION.release, tmp_path / "out", "--python", python)

    def is_saturated(line):
        return line["outcome"] == "wrong-value" and line["mismatch"]["elements"][0]["actual"]["text"] == "32767"

    assert is_saturated(pinned)
    assert any(map(is_saturated, generated.values()))


def test_the_manual_names_the_same_cases():
    manual = (ROOT / "docs" / "discrepancies.md").read_text()
    assert [bug.op for bug in [*BUGS, SATURATION] if f"`{bug.generated}`" not in manual] == []
    assert [bug.case for bug in REWRITES if f"`{bug.case}`" not in (ROOT / "docs" / "patterns.md").read_text()] == []
