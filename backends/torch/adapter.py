"""torch, through the calls in mapping.yaml. It is imported late, since that takes seconds and a GPU may be missing."""

import runpy
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from opconform.adapter import Adapter, BadOption, Environment, NvidiaGpu, Program, Runner, Unusable, Value

if TYPE_CHECKING:
    from .execution import Host

_PROBE = Program(
    0,
    inputs=(Value("x", "float32", (2,)),),
    constants=(),
    nodes=(),
    outputs=(Value("y", "float32", (2,)),),
    source="def model(x): return [torch.relu(x)]",
)


class _Torch(Adapter):
    defaults: ClassVar = {"compile": False, "compiler": "inductor"}
    mapping = "mapping.yaml"
    extensions = (
        "strided",
        "gradient",
        "in-place",
        "in-place-gradient",
        "integers",
        "vector-bounds",
        "mixed-dtypes",
        "print",
    )

    def start(self, place: "Host") -> None:
        """Runs one op, so that a missing compiler or an unsupported GPU is not blamed on every case."""
        import torch

        self.place, self.compiler = place, self.options["compiler"] if self.options["compile"] else None
        if not self.compiler and self.options["compiler"] != _Torch.defaults["compiler"]:
            raise BadOption("the option 'compiler' needs compile=true")
        if self.compiler and self.compiler not in (known := torch.compiler.list_backends(())):
            raise BadOption(f"torch has no compiler '{self.compiler}'. It has: {', '.join(known)}.")
        try:
            self.compile(_PROBE)({"x": np.zeros(2, np.float32)})
        except Exception as error:
            raise Unusable(f"torch cannot run a float32 relu on {place.device}: {error}") from None

    def compile(self, program: Program) -> Runner:
        from .execution import runner

        return runner(program, self.place, self.compiler)


class TorchCpu(_Torch):
    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        from .execution import Host

        self.start(Host())

    def environment(self) -> Environment:
        import torch

        return Environment("torch", torch.__version__, "cpu", {"capability": torch.backends.cpu.get_cpu_capability()})


def _what_is_missing() -> Iterator[str]:
    spec = find_spec("torch")
    if spec is None or spec.origin is None:
        yield "torch is not installed. To get it: pip install torch"
    elif not (build := runpy.run_path(str(Path(spec.origin).with_name("version.py"))))["cuda"]:
        yield f"torch {build['__version__']} was built without CUDA. Install a CUDA build in its place."


class TorchCuda(_Torch):
    defaults: ClassVar = {**_Torch.defaults, **NvidiaGpu.defaults}

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self._gpu = gpu = NvidiaGpu(options, list(_what_is_missing()))
        self.max_workers = gpu.max_workers
        import torch

        from .execution import Gpu

        device = torch.device("cuda", gpu.index)
        try:
            torch.cuda.set_device(device)
            total = torch.cuda.get_device_properties(device).total_memory
        except RuntimeError as error:
            driver = gpu.details["driver's CUDA"]
            raise Unusable(
                f"torch is built for CUDA {torch.version.cuda}, and the driver has {driver}: {error}"
            ) from None
        torch.cuda.set_per_process_memory_fraction(min(1.0, gpu.memory_limit / total), device)
        torch.set_default_device(device)  # for tensors that a mapping makes
        torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
        self.start(Gpu(device, torch.cuda.synchronize))

    def environment(self) -> Environment:
        import torch

        tf32 = "on" if torch.backends.cudnn.allow_tf32 or torch.backends.cuda.matmul.allow_tf32 else "off"
        built = {"built for CUDA": torch.version.cuda, "cudnn": str(torch.backends.cudnn.version()), "tf32": tf32}
        return Environment("torch", torch.__version__, self._gpu.name, {**self._gpu.details, **built})

    def compile(self, program: Program) -> Runner:
        return self._gpu.within_memory(super().compile, program)

    def healthy(self) -> bool:
        return self._gpu.healthy()
