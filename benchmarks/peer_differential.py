"""A peer: runs graphs that are already made with ONNX Runtime's optimiser on and off, and compares the two."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import pickle
import sys
from pathlib import Path

import numpy as np
import onnxruntime

LEVELS = (onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL, onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL)


def outputs(model: bytes, inputs: dict[str, np.ndarray], level: object) -> list[np.ndarray]:
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads, settings.graph_optimization_level, settings.log_severity_level = 1, level, 4
    return onnxruntime.InferenceSession(model, settings, providers=["CPUExecutionProvider"]).run(None, inputs)


graphs, alike = pickle.loads(Path(sys.argv[1]).read_bytes()), 0
for graph in graphs:
    try:
        alike += all(map(np.allclose, *(outputs(*graph, level) for level in LEVELS)))
    except Exception:
        continue
print(f"{len(graphs):,} graphs, {alike:,} alike")
