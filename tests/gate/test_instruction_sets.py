"""A baseline remembers the processor on which it was made."""

import platform

from opconform.worker.processor import instruction_set
from support.gates import gated, update
from support.runs import backend, result, run_of


def run_on(processor):
    return run_of(result(), backends=[backend(details={"instruction_set": processor})])


def test_a_run_on_another_instruction_set_is_warned_and_not_failed(tmp_path):
    update(path := tmp_path / "known.yaml", run_on("x86_64 avx2 avx512f"))
    assert gated(path, run_on("x86_64 avx2 avx512f")).gate.notes == ()
    gate = gated(path, run_on("x86_64 avx2")).gate
    assert gate.departures == ()
    assert "another instruction set (x86_64 avx2 avx512f; here it is x86_64 avx2)" in gate.notes[0]


def test_a_variable_that_limits_the_instruction_set_is_part_of_it(monkeypatch):
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "AVX2")
    words = instruction_set().split()
    assert (words[0], "ONEDNN_MAX_CPU_ISA=AVX2" in words) == (platform.machine(), True)
