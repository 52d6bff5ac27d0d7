"""ONNX's reference evaluator."""

import re

import onnx
from onnx.reference import ReferenceEvaluator

from opconform.adapter import MODEL_FILE, NARROW_BITS, Adapter, Environment, Program, Runner, Unsupported

# For an op version that it lacks, its loader raises a plain RuntimeError.
NO_SUCH_VERSION = re.compile(r"No (default )?implementation for operator")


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
        except RuntimeError as error:
            if NO_SUCH_VERSION.match(str(error)):
                raise Unsupported(str(error)) from error
            raise
        return lambda inputs: list(evaluator.run(None, inputs))
