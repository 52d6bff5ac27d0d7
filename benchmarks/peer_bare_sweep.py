"""A peer: one core makes all 2^32 float32 inputs and runs Clip on them. It checks nothing."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx.parser
import onnxruntime

CHUNK = 2**18
MODEL = f"""
<ir_version: 7, opset_import: ["" : 13]>
clip (float[{CHUNK}] x) => (float[{CHUNK}] y) <float low = {{-3}}, float high = {{6}}> {{ y = Clip(x, low, high) }}
"""

settings = onnxruntime.SessionOptions()
settings.intra_op_num_threads = 1
model = onnx.parser.parse_model(MODEL).SerializeToString()
session = onnxruntime.InferenceSession(model, settings, providers=["CPUExecutionProvider"])
bits = np.arange(CHUNK, dtype=np.uint32)
for _ in range(2**32 // CHUNK):
    session.run(None, {"x": bits.view(np.float32)})
    bits += np.uint32(CHUNK)
print(f"{2**32:,} inputs")
