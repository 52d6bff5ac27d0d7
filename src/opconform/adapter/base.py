"""The class that an adapter extends, and the exceptions by which it reports."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from opconform.adapter.arrays import Array
from opconform.adapter.program import Program

Runner = Callable[[dict[str, Array]], Sequence[Any]]
"""Takes the inputs by name, and returns arrays in the order of `Program.outputs`."""

NO_DEVICE = "no device"
"""`Environment.device` where the adapter can compile and not execute. `details[NO_DEVICE]` says why.

Such a backend runs only when it is asked for by name.
"""


class Unsupported(Exception):
    """The runtime declined: it has no such op, dtype or opset."""


class NotAttempted(Unsupported):
    """The adapter cannot give this to the runtime, which was not asked. Reports count it apart from refusals."""


class NotRun(Exception):
    """Nothing was executed, through no fault of the runtime: an engine was built, and there is no GPU."""


class Unusable(Exception):
    """Raised on start-up: say what is missing here, and how to get it."""


class BadOption(Exception):
    """Raised on start-up: the user gave an option that makes no sense."""


class Miscompiled(Exception):
    """The compiled program was read back, and is wrong without being run."""

    def __init__(self, aspect: Literal["value", "dtype", "shape"], message: str) -> None:
        super().__init__(message)
        self.aspect = aspect


@dataclass(frozen=True)
class Environment:
    """What produced the results."""

    runtime: str
    version: str
    device: str
    details: Mapping[str, str] = field(default_factory=dict)


class Adapter(ABC):
    """Drives one runtime, in a worker process. It never casts, falls back or computes an answer."""

    defaults: ClassVar[Mapping[str, bool | int | str]] = {}
    """The options that users may set. Each arrives in `self.options`, with the type of its default."""

    mapping: str | None = None
    """A YAML file beside the adapter that maps ops to calls. Without one, the adapter is given ONNX."""

    extensions: Collection[str] = ()
    """The values of `Program.extension` that the adapter can run."""

    narrow_dtypes: Collection[str] = ()
    """Those of `NARROW_BITS` that the adapter can give to its runtime. A program with any other is declined for it."""

    takes_strings: bool = False
    """Whether the adapter can give tensors of strings to its runtime. If not, a program with one is declined for it."""

    pack_size: int = 1
    """Above 1, `pack` is told of up to this many programs before they are compiled."""

    max_workers: int | None = None
    """How many workers the device can hold at once."""

    named_rewrites: Sequence[str] = ()
    """What the option `optimize` turns on and `Program.rewrites_off` can leave out, in the order in which they run."""

    umbrella_rewrites: Mapping[str, Collection[str]] = {}
    """Those of `named_rewrites` that are many rules under one name, each with the ops that its rules start from."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.options = options

    @abstractmethod
    def environment(self) -> Environment: ...

    @abstractmethod
    def compile(self, program: Program) -> Runner: ...

    def pack(self, programs: Sequence[Program]) -> None:  # noqa: B027
        """A chance to build the next programs together. Any that then fails is tried again alone."""

    def is_packed(self, program: Program) -> bool:
        """Asked of each program after `pack`. False promises that it is built alone, which spares it a second try."""
        return True

    def healthy(self) -> bool:
        """Asked after an error. False restarts the worker, as a sticky CUDA error requires."""
        return True
