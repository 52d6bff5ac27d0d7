"""`onnx:MODULE[:ATTRIBUTE]`: anything that implements `onnx.backend.base.Backend`."""

import importlib
import inspect
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any, ClassVar

import onnx

from opconform.adapter import (
    MODEL_FILE,
    NARROW_BITS,
    Adapter,
    Array,
    Environment,
    Program,
    Runner,
    Unsupported,
    Unusable,
)


@contextmanager
def _declining() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # By name, because importing the module that defines ONNX's own takes seconds.
        names = {kind.__name__ for kind in type(error).__mro__}
        if names & {"BackendIsNotSupposedToImplementIt", "NotImplementedError"}:
            raise Unsupported(str(error) or type(error).__name__) from error
        raise


class OnnxBridge(Adapter):
    defaults: ClassVar = {"module": "", "device": "CPU"}
    narrow_dtypes = tuple(NARROW_BITS)
    extensions = (MODEL_FILE,)
    takes_strings = True

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        name, _, attribute = options["module"].partition(":")
        sys.path.append(str(Path.cwd()))
        module = importlib.import_module(name)
        self._package = name.partition(".")[0]
        self._backend: Any = reduce(getattr, filter(None, attribute.split(".")), module)
        if not hasattr(self._backend, "prepare"):
            raise Unusable(f"{options['module']} has no prepare(). Name the backend, as onnx:{name}:CLASS")
        if isinstance(self._backend, type) and inspect.isfunction(inspect.getattr_static(self._backend, "prepare")):
            self._backend = self._backend()
        if not getattr(self._backend, "supports_device", lambda _: True)(options["device"]):
            raise Unusable(f"{options['module']} does not support the device {options['device']}")

    def environment(self) -> Environment:
        version = getattr(sys.modules[self._package], "__version__", "unknown")
        return Environment(self._package, version, self.options["device"], {"onnx": onnx.__version__})

    def compile(self, program: Program) -> Runner:
        model = onnx.load_from_string(program.onnx) if program.onnx else onnx.load(program.onnx_file)
        device = self.options["device"]
        with _declining():
            if not getattr(self._backend, "is_compatible", lambda *_: True)(model, device):
                raise Unsupported("its is_compatible() says no")
            prepared = self._backend.prepare(model, device)

        def run(inputs: dict[str, Array]) -> Sequence[Any]:
            with _declining():
                outputs: Any = prepared.run(list(inputs.values()))
            if isinstance(outputs, Mapping):
                return [outputs[value.name] for value in program.outputs]
            return outputs  # type: ignore[no-any-return]

        return run
