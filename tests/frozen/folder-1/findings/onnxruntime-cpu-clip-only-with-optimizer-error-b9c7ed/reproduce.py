"""Exits with a status other than 0 while this failure is there."""

# onnxruntime-cpu: Clip raises an error, "min_ <= max_ was false", only with the optimiser on and in the chain Relu-Clip.
# Found on onnxruntime 1.32.0, cpu.
#
# input x: float16[1]
# y2 = Relu-6(x)
# y = Clip-6(x=y2, min=-7.0, max=-2.0)
# output y: float16[1]

import base64
import os
import numpy as np

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

MODEL = base64.b64decode(
    "CAQ6aQoNCgF4EgJ5MiIEUmVsdQorCgJ5MhIBeSIEQ2xpcCoNCgNtYXgVAAAAwKABASoNCgNtaW4VAADgwKABARIJb3Bjb25mb3Jt"
    "Wg8KAXgSCgoICAoSBAoCCAFiDwoBeRIKCggIChIECgIIAUIECgAQBg=="
)


def load():
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 2
    session = onnxruntime.InferenceSession(MODEL, settings, providers=["CPUExecutionProvider"])
    return lambda inputs: session.run(None, inputs)


def main():
    run = load()
    inputs = {'x': np.array([-2.0], np.float16)}
    run(inputs)


main()
