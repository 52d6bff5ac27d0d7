"""Spares compiles. Nearly all of one goes into setting up the plugin's passes, whatever the model holds."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from opconform.adapter import Program, Runner

from .converted import Converted, is_plain
from .packs import Pack, in_packs

_PACKS_REMEMBERED = 4  # a failure comes back to be run alone at the end of its batch
_MODELS_KEPT = 8  # each keeps threads, and more would scatter the heap, which slows a compile


class Sharing:
    """Each program goes through the frontend by itself. Only the plugin's work is shared."""

    def __init__(self, core: Any, pack_size: int) -> None:
        self._core = core
        self._converted = lru_cache(_PACKS_REMEMBERED * pack_size)(self._convert)
        self._compiled = lru_cache(_MODELS_KEPT)(self._compile)
        self._packed: dict[bytes, Runner] = {}

    def pack(self, programs: Sequence[Program]) -> None:
        """Only models of one kind share a pack, so that it sets off no pass that is foreign to a member."""
        self._packed = {}
        sources: dict[Converted, list[bytes]] = {}
        for program in filter(is_plain, programs if len(programs) > 1 else ()):
            converted = self._converted(program.onnx)
            if isinstance(converted, Converted) and converted.is_static:
                sources.setdefault(converted, []).append(program.onnx)
        kinds: dict[Hashable, list[Converted]] = {}
        for converted in sources:
            kinds.setdefault(converted.kind, []).append(converted)
        for members in chain.from_iterable(map(in_packs, kinds.values())):
            for member, runner in self._together(members):
                self._packed.update(dict.fromkeys(sources[member], runner))

    def _together(self, members: Sequence[Converted]) -> list[tuple[Converted, Runner]]:
        """Halves a pack that does not compile, until those to blame are left to show it alone."""
        if len(members) < 2:
            return []
        try:
            return list(zip(members, Pack(self._core, members).runners(), strict=True))
        except Exception:
            return self._together(members[: len(members) // 2]) + self._together(members[len(members) // 2 :])

    def in_pack(self, program: Program) -> Runner | None:
        return self._packed.get(program.onnx) if self._packed else None

    def alone(self, program: Program) -> Any:
        """The compiled model of a plain program, or None if it cannot be told from others.

        One with dynamic shapes remembers its last run, so it is made anew.
        """
        converted = self._converted(program.onnx)
        if isinstance(converted, Exception):
            raise converted.with_traceback(None)
        return converted and (self._compiled(converted) if converted.is_static else self._compile(converted))

    def _convert(self, onnx: bytes) -> Converted | Exception | None:
        """What the frontend raises is the case's error. A failure to describe the model is ours, and accuses nobody."""
        try:
            model = self._core.read_model(onnx, b"")
        except Exception as error:
            return error
        try:
            return Converted(model)
        except Exception:
            return None

    def _compile(self, converted: Converted) -> Any:
        return self._core.compile_model(converted.model, "CPU")
