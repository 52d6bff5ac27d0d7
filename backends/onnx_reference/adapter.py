"""ONNX's reference evaluator."""

import onnx
from onnx.reference import ReferenceEvaluator

from opconform.adapter import NARROW_BITS, Adapter, Environment, Program, Runner, Unsupported


class OnnxReference(Adapter):
    narrow_dtypes = tuple(NARROW_BITS)
    takes_strings = True

    def environment(self) -> Environment:
        return Environment("onnx", onnx.__version__, "cpu")

    def compile(self, program: Program) -> Runner:
        try:
            evaluator = ReferenceEvaluator(onnx.load_from_string(program.onnx))
        except NotImplementedError as error:
            raise Unsupported(str(error)) from error
        return lambda inputs: list(evaluator.run(None, inputs))
