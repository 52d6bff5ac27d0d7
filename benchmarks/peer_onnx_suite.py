"""A peer: ONNX's own node tests on ONNX Runtime's CPU. An argument narrows them by name. Nothing is downloaded."""

import io
import os
import re
import sys
import unittest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnx.backend.test
import onnxruntime.backend

pattern = re.compile(rf"test_({sys.argv[1] if len(sys.argv) > 1 else ''}).*_cpu$")
node_tests = onnx.backend.test.BackendTest(onnxruntime.backend, __name__).test_cases["OnnxBackendNodeModelTest"]
suite = unittest.TestSuite(node_tests(name) for name in dir(node_tests) if pattern.match(name))
result = unittest.TextTestRunner(stream=io.StringIO()).run(suite)
print(f"{result.testsRun:,} cases")
