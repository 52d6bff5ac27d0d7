"""TensorRT's module, with its log, its dtypes and the one builder that a worker keeps."""

import importlib
import re
from importlib.util import find_spec
from typing import Any

from opconform.adapter import Unsupported, Unusable

# TensorRT has no error code for a missing dtype or op, so these are its words for one.
_LACKS = re.compile(
    r"must have type|requires? (inputs?|.* with) (with )?type|must be of type|[Uu]nsupported .*type"
    r"|type.* (is )?not (supported|allowed)|invalid weights type|Quantized constant|requires? hardware with"
    r"|UNSUPPORTED_[A-Z_]+:|Plugin not found|No importer registered|has datatype UInt8 but is not"
    r"|Deconv are currently not supported"
)
# Places in TensorRT's source, and the remark that it adds to any error where there is no driver.
_NOISE = re.compile(r"\s*In \w+ at \S+:\d+|\n.*catchCudaError.*driver version is insufficient.*")


def installed_module(names: tuple[str, ...]) -> str | None:
    return next((name for name in names if find_spec(name)), None)


def without_noise(message: str) -> str:
    return _NOISE.sub("", message)


def failure(message: str) -> Exception:
    """A refusal if the message says that a dtype or an op is lacking, and otherwise an error."""
    message = without_noise(message)
    return Unsupported(message) if _LACKS.search(message) else RuntimeError(message)


class Library:
    def __init__(self, module: str) -> None:
        try:
            trt = importlib.import_module(module)
        except ImportError as error:
            raise Unusable(f"{module} is installed without its libraries ({error}). Install them too.") from None
        self.trt: Any = trt
        self.is_rtx = "rtx" in module
        if not self.is_rtx and tuple(map(int, trt.__version__.split(".")[:2])) < (10, 1):
            raise Unusable(f"TensorRT {trt.__version__} is too old. To get 10.1 or newer: pip install -U tensorrt")
        self._errors: list[str] = []
        errors = self._errors

        class Logger(trt.ILogger):  # type: ignore[name-defined,misc]
            def log(self, severity: Any, message: str) -> None:
                if int(severity) <= int(trt.ILogger.Severity.ERROR):
                    errors.append(message)

        self.logger = Logger()
        self._dtypes = {
            "float16": trt.DataType.HALF,
            "bfloat16": trt.DataType.BF16,
            "float32": trt.DataType.FLOAT,
            "int8": trt.DataType.INT8,
            "uint8": trt.DataType.UINT8,
            "int32": trt.DataType.INT32,
            "int64": trt.DataType.INT64,
            "bool": trt.DataType.BOOL,
        }
        try:
            self.builder = trt.Builder(self.logger)
        except TypeError:  # how the bindings report a null pointer
            raise Unusable(f"TensorRT's builder does not start: {self.take_errors()}") from None

    def take_errors(self) -> str:
        """What was logged since the last call. A failing call mostly returns None or False, and logs why."""
        logged = "\n".join(dict.fromkeys(self._errors))
        self._errors.clear()
        return logged

    def require(self, result: Any, call: str) -> Any:
        if result is None or result is False:
            raise RuntimeError(f"{call} failed: {self.take_errors() or 'nothing was logged'}")
        return result

    def new_network(self) -> Any:
        """Strongly typed, so that TensorRT 10 may not choose another precision. The flag's value differs in 11."""
        self.take_errors()
        flags = 1 << int(self.trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED)
        return self.require(self.builder.create_network(flags), "create_network")

    def data_type(self, dtype: str) -> Any:
        if dtype not in self._dtypes:
            raise Unsupported(f"TensorRT has no {dtype}")
        return self._dtypes[dtype]

    def dtype_of(self, data_type: Any) -> str:
        return next((name for name, each in self._dtypes.items() if each == data_type), str(data_type))

    def shape_of(self, tensor: Any) -> tuple[int, ...]:
        """Asking for a shape makes TensorRT validate the layers before it, which costs far less than a build."""
        try:
            return tuple(tensor.shape)
        except (RuntimeError, ValueError) as error:
            raise failure(self.take_errors() or str(error)) from None
