"""Runs the examples of docs/discrepancies.md straight on a runtime, with nothing of opconform.

    python examples/bugs/run.py onnxruntime [NAME]...

The examples are in RUNTIME.yaml beside this file. Each has a `model` in ONNX's text format, its `opset`, and the
inputs `given`, which are repeated to fill their shapes. For a wrong answer, `right` is the right first output, and a
float may be off by the share `within`. For an error or a crash, `error` is a part of the message or the signal's name.
The status is 1 if an example does not show its bug.
"""

import multiprocessing
import signal
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from ruamel.yaml import YAML
from runtimes import RUNTIMES, Inputs, Runtime

SHOWN = 10  # the status of a child that saw the bug


def dtype_of(value: onnx.ValueInfoProto) -> np.dtype:
    return onnx.helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type)


def built(example: dict[str, Any]) -> tuple[onnx.ModelProto, Inputs]:
    model = onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["": {example["opset"]}]> bug {example["model"]}')
    onnx.checker.check_model(model, full_check=True)
    inputs = {}
    for value in model.graph.input:
        shape = [axis.dim_value for axis in value.type.tensor_type.shape.dim]
        inputs[value.name] = np.resize(np.array(example["given"][value.name], dtype_of(value)), shape)
    return model, inputs


def is_right(actual: np.ndarray, right: np.ndarray, within: float) -> bool:
    if (actual.shape, actual.dtype) != (right.shape, right.dtype):
        return False
    if right.dtype.kind == "f":
        return np.allclose(actual, right, rtol=within, atol=0, equal_nan=True)
    return np.array_equal(actual, right)


def attempt(runtime: Runtime, model: onnx.ModelProto, inputs: Inputs, example: dict[str, Any]) -> None:
    try:
        actual = np.asarray(runtime(model, inputs))
    except Exception as error:
        print("raises ...", " ".join(str(error).split())[-160:])
        sys.exit(SHOWN if "error" in example and example["error"] in str(error) else 0)
    print(f"gives {actual.dtype} {actual.tolist()}")
    if "right" in example:
        right = np.array(example["right"], dtype_of(model.graph.output[0]))
        print(f"  right: {right.dtype} {example['right']}")
        sys.exit(0 if is_right(actual, right, example.get("within", 1e-6)) else SHOWN)


def shows_its_bug(runtime: Runtime, example: dict[str, Any]) -> bool:
    # In a child, since some of the examples kill the process.
    child = multiprocessing.get_context("fork").Process(target=attempt, args=(runtime, *built(example), example))
    child.start()
    child.join()
    if child.exitcode >= 0:
        return child.exitcode == SHOWN
    death = signal.Signals(-child.exitcode).name
    print("dies of", death)
    return death == example.get("error")


def main(runtime_name: str = "", *names: str) -> None:
    if runtime_name not in RUNTIMES:
        sys.exit(f"Name a runtime: {', '.join(RUNTIMES)}")
    examples = YAML(typ="safe").load(Path(__file__).with_name(f"{runtime_name}.yaml"))
    if unknown := set(names) - set(examples):
        sys.exit(f"{runtime_name}.yaml has no example {', '.join(sorted(unknown))}")
    runtime = RUNTIMES[runtime_name]()
    not_shown = []
    for name in names or examples:
        print(f"{name}: ", end="", flush=True)
        if not shows_its_bug(runtime, examples[name]):
            not_shown.append(name)
    if not_shown:
        sys.exit(f"These did not show their bug: {', '.join(not_shown)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
