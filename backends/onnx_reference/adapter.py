"""ONNX's reference evaluator."""

import onnx
from onnx.reference import ReferenceEvaluator

from opconform.adapter import MODEL_FILE, NARROW_BITS, Adapter, Environment, Program, Runner, Unsupported


class OnnxReference(Adapter):
    narrow_dtypes = tuple(NARROW_BITS)
    extensions = (MODEL_FILE,)
    takes_strings = True

    def environment(self) -> Environment:
        return Environment("onnx", onnx.__version__, "cpu")

    def compile(self, program: Program) -> Runner:
        model = onnx.load_from_string(program.onnx) if program.onnx else onnx.load(program.onnx_file)
        try:
            evaluator = ReferenceEvaluator(model)
        except NotImplementedError as error:
            raise Unsupported(str(error)) from error
        return lambda inputs: list(evaluator.run(None, inputs))
