"""What a backend did with a case, before any judgement."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any, Literal

from opconform.adapter import Array, dtype_name
from opconform.local_paths import without_local_folders
from opconform.value_class import value_class
from opconform.worker import wire

Status = Literal[
    "ran", "unsupported", "not-run", "error", "crash", "timeout", "wrong-value", "wrong-dtype", "wrong-shape"
]


@value_class
class Output:
    dtype: str
    shape: tuple[int, ...]
    array: Array | None
    """None where the dtype or the size is too strange to bring over."""
    lod: tuple[tuple[int, ...], ...] | None = None
    like: Literal["input", "constant"] | None = None
    """In a sweep: it is the input bit for bit and has no array, or it is the array's one element throughout."""

    @classmethod
    def of(cls, array: Array) -> "Output":
        return cls(dtype_name(array), array.shape, array)


@value_class
class ObservedRun:
    outputs: list[Output]
    changed: Mapping[str, Array] = field(default_factory=dict)
    """Inputs whose buffers came back different, as they came back."""
    stdout: str = ""


@value_class
class Observation:
    status: Status
    message: str = ""
    runs: list[ObservedRun] = field(default_factory=list)
    """Those that finished, which may be some even when the status is not `ran`."""
    allowed: bool = False
    """For a refusal: the rules permit it."""
    compile_stdout: str = ""
    source: str = ""
    """The Python that the mapping gave."""
    seconds: float = 0.0
    retried: str = ""
    """What went wrong on a first attempt, after which the case was run again alone."""
    attempted: bool = True
    """False for a refusal that is the adapter's or the mapping's, so that the runtime never saw the case."""
    while_compiling: bool = False
    """The adapter raised as it compiled the program, before any run."""
    built_alone: bool = False
    """The adapter makes packs, and this program was in none."""
    next_is_ready: bool = False
    """The backend has answered the next case too, so taking that first keeps nobody waiting."""


def _output(fields: Mapping[str, Any]) -> Output:
    if "like" in fields:
        return Output("", (), fields.get("value"), like=fields["like"])
    array, lod = fields["array"], fields["lod"] and tuple(map(tuple, fields["lod"]))
    if array is None:
        return Output(fields["dtype"], tuple(fields["shape"]), None)
    return Output(dtype_name(array), array.shape, array, lod)


def from_reply(reply: Mapping[str, Any], *, next_is_ready: bool = False) -> Observation:
    runs = [
        ObservedRun([_output(fields) for fields in run["outputs"]], run["changed"], run.get("stdout", ""))
        for run in reply["runs"]
    ]
    columns = map(wire.unstacked, reply.get("columns", ()))
    runs += [ObservedRun(list(map(Output.of, arrays))) for arrays in zip(*columns, strict=True)]
    return Observation(
        reply["status"],
        without_local_folders(reply.get("message", ""), pinned=reply["status"] == "error"),
        runs,
        compile_stdout=reply.get("compile_stdout", ""),
        seconds=reply["seconds"],
        attempted=reply.get("attempted", True),
        while_compiling=reply.get("while_compiling", False),
        next_is_ready=next_is_ready,
    )
