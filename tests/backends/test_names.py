"""A value's name may be any text, on every route to a backend."""

import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest

from opconform.backends.driver import Driver
from opconform.backends.lowering import lower
from opconform.backends.mapping import MappingFile
from opconform.backends.registry import resolve
from opconform.diagnosis.script import write_script
from opconform.engine.examiner import examine_observation
from opconform.verdict.model import Verdict
from support.planted_driver import PLANTED
from support.programs import graph, node, ramp

NAMES = [
    *("input.1", "input_1", "input:1", "/layer.0/Relu_output_0", "0", "...", " x ", "x" * 300 + "."),
    *("lambda", "None", "__debug__", "__class__", "self", "func", "model", "given", "_", "float", "sum"),
    *("torch", "jax", "jnp", "paddle", "np", "trt", "net", "v", "x", "y", "a", "b", "x1", "max"),
    *("\ufb01", "fi", "\u00b5", "\u03bc", "\u8f93\u5165", "$array", "$bytes"),
    "']); raise SystemExit('taken for code') #",
    '"""\nraise SystemExit(7)\r\\\x1b[2J\u2028{{ 1 / 0 }}',
]


def spanning(fed_names, constant_names, computed_names):
    """A branching graph that adds each of its inputs and constants once, and the outputs that it must give."""
    fed = {name: ramp(4) + place for place, name in enumerate(fed_names)}
    constants = {name: ramp(4) * place for place, name in enumerate(constant_names)}
    nodes, total, values = [], fed_names[0], fed | constants
    for operand, result in zip([*fed_names[1:], *constant_names], computed_names, strict=False):
        nodes.append(node("Add", {"a": total, "b": operand}, result))
        values[result], total = values[total] + values[operand], result
    nodes.append(node("Max", {"x1": total, "x2": fed_names[0]}, "largest"))
    nodes.append(node("Sum", {"x1": total, "x2": computed_names[0]}, "added"))
    expected = {
        "largest": np.maximum(values[total], values[fed_names[0]]),
        "added": values[total] + values[computed_names[0]],
        computed_names[0]: values[computed_names[0]],
    }
    return graph(nodes, fed, constants, dict.fromkeys(expected, (4,))), list(expected.values())


PLAIN = [f"plain{number}" for number in range(len(NAMES))]
GRAPHS = {
    "inputs": spanning(NAMES, [], PLAIN),
    "constants": spanning(["fed"], NAMES, PLAIN),
    "computed": spanning(["fed"], PLAIN, NAMES),
}


def on(module, label):
    return pytest.param(label, marks=pytest.mark.skipif(not find_spec(module), reason=f"{module} is not installed"))


@pytest.mark.parametrize("role", GRAPHS)
def test_a_vendors_function_takes_the_inputs_by_their_own_names(library, role):
    ops = {"Add": "np.add(a, b)", "Max": "np.max([v + 0 * float(1) for v in x], 0)", "Sum": "sum(x)"}
    case, expected = GRAPHS[role]
    program = lower(case, library, MappingFile.model_validate({"format": 1, "ops": ops}), ())
    np.testing.assert_array_equal(program.function({"np": np}, np.asarray)(**case.runs[0]), expected)


@pytest.mark.parametrize(
    "label",
    [
        on("onnxruntime", "onnxruntime-cpu"),
        on("torch", "torch-cpu"),
        on("torch", "torch-cpu,compile=true,compiler=eager"),
        on("jax", "jax-cpu"),
    ],
)
def test_real_backends_take_any_name(library, label):
    with Driver(resolve(label)) as driver:
        for case, expected in GRAPHS.values():
            (observation,) = driver.observe([case], library)
            assert observation.status == "ran", observation.message
            np.testing.assert_array_equal([output.array for output in observation.runs[0].outputs], expected)


def clipping(x, low, high, y):
    nodes = [node("Clip", {"x": x, "min": low, "max": high}, y)]
    return graph(nodes, {x: ramp(4)}, {low: np.float32(-1), high: np.float32(1)}, {y: (4,)}, tested=0)


@pytest.mark.parametrize(
    "label",
    [
        str(PLANTED),
        on("onnx", "onnx-reference"),
        on("torch", "torch-cpu"),
        on("jax", "jax-cpu"),
        on("paddle", "paddle-cpu"),
        on("tensorrt_rtx_bindings", "tensorrt-rtx"),
    ],
)
def test_a_script_takes_any_name(library, label, tmp_path):
    case = clipping(NAMES[-1], NAMES[-2], "torch", "input.1")
    with Driver(resolve(label)) as driver:
        (observation,) = driver.observe([case], library)
    mapping = driver.greeting.mapping
    examination = examine_observation(case, observation, library, mapping, short_cuts=False)
    assert examination.verdict.outcome == "pass" or "no GPU" in observation.message, observation.message
    accused = replace(examination, verdict=Verdict(outcome="wrong-value"))
    reruns = SimpleNamespace(backend=driver.backend, greeting=lambda: driver.greeting, settings=driver)
    script = tmp_path / "reproduce.py"
    script.write_text(write_script(accused, lower(case, library, mapping, ()), reruns, NAMES[-1], steady=True), "utf-8")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "input.1: expected" in done.stdout or observation.status == "not-run"
