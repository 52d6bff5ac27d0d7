"""Runs the cases that `opconform export` wrote, on ONNX Runtime: python run_exported.py DIR

A device's own runner, in any language, does the same. This one needs nothing of opconform.
"""

import ctypes
import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
from onnxruntime import InferenceSession, OrtValue, set_default_logger_severity


def run_on_bits(session, tensors):
    """As bits, because numpy has no bfloat16 of its own."""
    inputs = {}
    for tensor in tensors:
        array = onnx.numpy_helper.to_array(tensor)
        bits = array.view(f"u{array.itemsize}")
        inputs[tensor.name] = OrtValue.ortvalue_from_numpy_with_onnx_type(bits, tensor.data_type)
    for value in session.run_with_ort_values(None, inputs):
        data = ctypes.string_at(value.data_ptr(), value.tensor_size_in_bytes())
        yield onnx.TensorProto(dims=value.shape(), data_type=value.element_type(), raw_data=data)


def run_with_strings(session, tensors):
    inputs = {}
    for tensor in tensors:
        if tensor.data_type == onnx.TensorProto.STRING:  # to_array would drop a NUL at the end
            inputs[tensor.name] = np.array([data.decode() for data in tensor.string_data], object).reshape(tensor.dims)
        else:
            inputs[tensor.name] = onnx.numpy_helper.to_array(tensor)
    return map(onnx.numpy_helper.from_array, session.run(None, inputs))


set_default_logger_severity(4)
for model in sorted(Path(sys.argv[1]).glob("*/model.onnx")):
    try:
        session = InferenceSession(model, providers=["CPUExecutionProvider"])
        types = {value.type for value in (*session.get_inputs(), *session.get_outputs())}
        run = run_with_strings if "tensor(string)" in types else run_on_bits
        for data_set in model.parent.glob("test_data_set_*"):
            for k, actual in enumerate(run(session, map(onnx.load_tensor, data_set.glob("input_*.pb")))):
                onnx.save_tensor(actual, data_set / f"actual_{k}.pb")
    except Exception as error:
        declined = "NOT_IMPLEMENTED" in str(error) or "Type Error" in str(error)
        (model.parent / ("unsupported.txt" if declined else "error.txt")).write_text(str(error), encoding="utf-8")
