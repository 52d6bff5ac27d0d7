"""A backend's raw outputs as a bundle stores them: a line of JSON for each case, and the tensors' bytes."""

import math
from collections.abc import Callable
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeInt

from opconform import dtypes, limits
from opconform.adapter import Array
from opconform.backends.observation import Observation, ObservedRun, Output, Status
from opconform.certificate.invalid import Invalid
from opconform.graph.case import Case
from opconform.graph.digest import case_digest, little_endian
from opconform.verdict.model import Stored

_TENSOR_ELEMENTS = 4 * limits.TENSOR_ELEMENTS


class Tensor(Stored):
    dtype: str
    shape: Annotated[tuple[NonNegativeInt, ...], Field(max_length=64)]
    lod: tuple[tuple[int, ...], ...] | None = None
    stored: bool = True
    """False where the dtype or the size is too strange to keep, which is never a pass."""


class RunEvidence(Stored):
    outputs: list[Tensor]
    changed: dict[str, Tensor] = {}
    stdout: str = ""


class Evidence(Stored):
    """Its tensors follow one another in the op's file of outputs, little-endian, in the order named here."""

    case: str
    digest: str
    status: Status
    message: str = ""
    turned_down: bool = False
    """The adapter or its mapping declined the case before the backend saw it."""
    lacking: str | None = None
    """Another op of the chain, which the backend also refused alone."""
    compile_stdout: str = ""
    runs: list[RunEvidence] = []


def to_evidence(case: Case, observation: Observation, lacking: str | None) -> tuple[Evidence, list[bytes]]:
    blobs: list[bytes] = []

    def keep(output: Output) -> Tensor:
        stored = output.array is not None and output.dtype in dtypes.ALL
        if stored and output.array is not None:
            blobs.append(little_endian(output.array))
        return Tensor(dtype=output.dtype, shape=output.shape, lod=output.lod, stored=stored)

    runs = [
        RunEvidence(
            outputs=[keep(output) for output in run.outputs],
            changed={name: keep(Output.of(array)) for name, array in run.changed.items()},
            stdout=run.stdout,
        )
        for run in observation.runs
    ]
    evidence = Evidence(
        case=case.id,
        digest=case_digest(case),
        status=observation.status,
        message=observation.message,
        turned_down=observation.allowed,
        lacking=lacking,
        compile_stdout=observation.compile_stdout,
        runs=runs,
    )
    return evidence, blobs


def to_observation(evidence: Evidence, case: Case, read: Callable[[int], bytes]) -> Observation:
    def array(tensor: Tensor) -> Array:
        if tensor.dtype not in dtypes.ALL or math.prod(size or 1 for size in tensor.shape) > _TENSOR_ELEMENTS:
            raise Invalid(f"an output of {case.id} has an unknown dtype, or a size past the limit")
        bits = dtypes.bits_type(tensor.dtype)
        size = math.prod(tensor.shape) * bits.itemsize
        if len(data := read(size)) < size:
            raise Invalid(f"the raw outputs end before those of {case.id}")
        words = np.frombuffer(data, bits.newbyteorder("<")).astype(bits, copy=False)
        return words.view(dtypes.storage(tensor.dtype)).reshape(tensor.shape)

    if len(evidence.runs) > len(case.runs) or any(
        len(run.outputs) != len(case.program.outputs) for run in evidence.runs
    ):
        raise Invalid(f"the outputs of {case.id} are not as many as its program and its runs give")
    runs = [
        ObservedRun(
            [Output(each.dtype, each.shape, array(each) if each.stored else None, each.lod) for each in run.outputs],
            {name: array(each) for name, each in run.changed.items()},
            run.stdout,
        )
        for run in evidence.runs
    ]
    return Observation(
        evidence.status, evidence.message, runs, allowed=evidence.turned_down, compile_stdout=evidence.compile_stdout
    )
