"""The peer of `opconform check`: loads a model, and runs it once with ONNX's reference evaluator.

python benchmarks/peer_reference_model.py MODEL.onnx INPUTS.npz
"""

import sys

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

outputs = ReferenceEvaluator(onnx.load(sys.argv[1])).run(None, dict(np.load(sys.argv[2])))
print(f"{sum(output.size for output in outputs):,} elements")
