"""All that opconform needs from a vendor."""

from opconform.adapter import Adapter, Environment, Program, Runner, Unsupported

from . import runtime


class AcmeAdapter(Adapter):
    def environment(self) -> Environment:
        return Environment("acme-npu", runtime.VERSION, "simulator")

    def compile(self, program: Program) -> Runner:
        try:
            return runtime.Model(program.onnx).run
        except runtime.CannotCompile as refusal:
            raise Unsupported(str(refusal)) from refusal
