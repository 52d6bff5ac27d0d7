"""A backend's raw outputs as a bundle stores them: a line of JSON for each case, and the tensors' bytes."""

import io
import math
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeInt

from opconform import dtypes, limits, strings
from opconform.adapter import STRING, Array
from opconform.backends.observation import Observation, ObservedRun, Output, Status
from opconform.certificate.invalid import InvalidBundle
from opconform.engine.examiner import Examination
from opconform.graph.digest import case_digest, little_endian
from opconform.verdict.model import Stored

_TENSOR_ELEMENTS = 4 * limits.TENSOR_ELEMENTS


class StoredTensor(Stored):
    dtype: str
    shape: Annotated[tuple[NonNegativeInt, ...], Field(max_length=64)]
    lod: tuple[tuple[int, ...], ...] | None = None
    stored: bool = True
    """False where the dtype or the size is too strange to keep, which is never a pass."""
    text_bytes: NonNegativeInt = 0
    """The size of a tensor of strings, which its shape does not tell."""

    @property
    def size(self) -> int:
        """In bytes."""
        if self.dtype == STRING:
            return self.text_bytes
        return math.prod(self.shape) * dtypes.bits_type(self.dtype).itemsize

    def read(self, source: io.BytesIO) -> Array:
        if self.dtype == STRING:
            try:
                return strings.from_bytes(source.read(self.size), self.shape)
            except ValueError:
                raise InvalidBundle(f"a raw output is not a tensor of strings of shape {list(self.shape)}") from None
        bits = dtypes.bits_type(self.dtype)
        words = np.frombuffer(source.read(self.size), bits.newbyteorder("<")).astype(bits, copy=False)
        return words.view(dtypes.storage(self.dtype)).reshape(self.shape)


class StoredRun(Stored):
    outputs: list[StoredTensor]
    changed: dict[str, StoredTensor] = {}
    stdout: str = ""


class StoredObservation(Stored):
    """Its tensors follow one another in the op's file of outputs, little-endian, in the order named here."""

    case: str
    digest: str
    """Of the case."""
    status: Status
    message: str = ""
    turned_down: bool = False
    """The adapter or its mapping declined the case before the backend saw it."""
    lacking: str | None = None
    """Another op of the chain, which the backend also refused alone."""
    compile_stdout: str = ""
    runs: list[StoredRun] = []

    def tensor_bytes(self) -> int:
        """How much of the op's file is this case's."""
        tensors = [output for run in self.runs for output in run.outputs if output.stored]
        tensors += [tensor for run in self.runs for tensor in run.changed.values()]
        for tensor in tensors:
            if tensor.dtype not in dtypes.ALL or math.prod(size or 1 for size in tensor.shape) > _TENSOR_ELEMENTS:
                raise InvalidBundle(f"an output of {self.case} has an unknown dtype, or a size past the limit")
        return sum(tensor.size for tensor in tensors)

    def restore(self, tensors: bytes) -> Observation:
        source = io.BytesIO(tensors)

        def output(tensor: StoredTensor) -> Output:
            return Output(tensor.dtype, tensor.shape, tensor.read(source) if tensor.stored else None, tensor.lod)

        runs = [
            ObservedRun(
                list(map(output, run.outputs)),
                {name: tensor.read(source) for name, tensor in run.changed.items()},
                run.stdout,
            )
            for run in self.runs
        ]
        allowed = self.turned_down and self.status == "unsupported" and not runs
        return Observation(self.status, self.message, runs, allowed=allowed, compile_stdout=self.compile_stdout)


def store_observation(examination: Examination) -> tuple[StoredObservation, bytes]:
    """The case's line, and its tensors."""
    observation = examination.observation
    tensors: list[bytes] = []

    def store(output: Output) -> StoredTensor:
        stored = output.array is not None and output.dtype in dtypes.ALL
        if stored and output.array is not None:
            tensors.append(little_endian(output.array))
        size = len(tensors[-1]) if stored and output.dtype == STRING else 0
        return StoredTensor(dtype=output.dtype, shape=output.shape, lod=output.lod, stored=stored, text_bytes=size)

    runs = [
        StoredRun(
            outputs=[store(output) for output in run.outputs],
            changed={name: store(Output.of(array)) for name, array in run.changed.items()},
            stdout=run.stdout,
        )
        for run in observation.runs
    ]
    line = StoredObservation(
        case=examination.case.id,
        digest=case_digest(examination.case),
        status=observation.status,
        message=observation.message,
        turned_down=observation.allowed,
        lacking=examination.lacking,
        compile_stdout=observation.compile_stdout,
        runs=runs,
    )
    return line, b"".join(tensors)
