"""Independent programs in one XLA module, which spares each the setting up of the compiler.

XLA's CPU compiler fuses only along the flow of data, and compiles each kernel by itself. So a pointwise program gets
the kernels that it would get alone, as long as it has no computed value in common with another.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import jax
import numpy as np

from opconform.adapter import Array, Program, Runner, numpy_dtype

from .functions import Model, Recent, identity, model_of
from .pointwise import is_pointwise

Signature = tuple[tuple[str, np.dtype[Any], tuple[int, ...]], ...]
"""The name, dtype and shape of each input. JAX compiles a function anew for each."""

# A run computes every member of its module, which soon costs more than the setting up that they share.
_MOST_MEMBERS, _MOST_ELEMENTS = 32, 2**19
_KEPT_MEMBERS = 1024


def signature_of(inputs: Mapping[str, Array]) -> Signature:
    return tuple((name, inputs[name].dtype, inputs[name].shape) for name in sorted(inputs))


def _foreseen(program: Program) -> list[Signature]:
    """Those that its runs are sure to have. One dimension takes both its ends, but several need not do so together."""
    named = {size for value in program.inputs for size in value.shape if isinstance(size, str)}
    if len(named) > 1:
        return []
    values = sorted(program.inputs, key=lambda value: value.name)
    return [
        tuple(
            (value.name, numpy_dtype(value.dtype), tuple(end if isinstance(n, str) else n for n in value.shape))
            for value in values
        )
        for end in (program.dimensions[named.pop()] if named else (0,))
    ]


@dataclass(frozen=True)
class _Member:
    key: Hashable
    op: str
    model: Model
    signature: Signature
    elements: int
    constants: frozenset[bytes]
    """The bytes of those that are not scalars. XLA would merge equal ones, and then what is computed from them."""

    @property
    def shapes(self) -> dict[str, Any]:
        return _shapes(self.signature)


def _shapes(signature: Signature) -> dict[str, Any]:
    return {name: jax.ShapeDtypeStruct(shape, dtype) for name, dtype, shape in signature}


def _in_modules(members: Iterable[_Member]) -> Iterator[list[_Member]]:
    """Each has one op, so that any choice which XLA makes for a whole module is made for that op."""
    by_op: dict[str, list[_Member]] = {}
    for member in sorted(members, key=lambda member: member.elements):
        by_op.setdefault(member.op, []).append(member)
    for alike in by_op.values():
        most = math.ceil(len(alike) / math.ceil(len(alike) / _MOST_MEMBERS))  # even shares leave none over
        modules: list[list[_Member]] = []
        for member in alike:
            if (module := next((one for one in modules if len(one) < most and _fits(member, one)), None)) is None:
                modules.append(module := [])
            module.append(member)
        yield from modules


def _fits(member: _Member, module: Sequence[_Member]) -> bool:
    has_room = member.elements + sum(other.elements for other in module) <= _MOST_ELEMENTS
    return has_room and all(member.constants.isdisjoint(other.constants) for other in module)


class Packer:
    def __init__(self, put: Callable[[Array], Any]) -> None:
        self._put = put
        self._zeros = lru_cache(64)(lambda dtype, shape: put(np.zeros(shape, dtype)))
        self._built = Recent[Runner](_KEPT_MEMBERS)

    def pack(self, programs: Sequence[Program]) -> list[dict[Signature, Runner]]:
        """For each program, a runner for each of its signatures that has a place in a module."""
        wanted: list[dict[Signature, Hashable]] = []
        runners: dict[Hashable, Runner] = {}
        members: dict[Hashable, _Member | None] = {}
        for program in programs:
            function = identity(program)
            wanted.append({signature: (function, signature) for signature in _foreseen(program)})
            for signature, key in wanted[-1].items():
                if runner := self._built.get(key):
                    runners[key] = runner
                elif key not in members:
                    members[key] = self._member(key, program, signature)
        for module in _in_modules(filter(None, members.values())):
            for key, runner in self._compiled(module).items():
                runners[key] = runner
                self._built.add(key, runner)
        return [{signature: runners[key] for signature, key in keys.items() if key in runners} for keys in wanted]

    def _member(self, key: Hashable, program: Program, signature: Signature) -> _Member | None:
        """None if it must be built alone."""
        constants = [array for array in program.source_constants().values() if array.size > 1]
        elements = sum(math.prod(shape) for *_, shape in signature) + sum(array.size for array in constants)
        if program.gradient or elements > _MOST_ELEMENTS // 2:
            return None
        try:
            model = jax.jit(model_of(program, self._put), inline=True)  # so the module does not trace it again
            traced = model.trace(**_shapes(signature))
        except Exception:
            return None  # it says why when it is run alone
        elements += sum(output.size for output in traced.jaxpr.out_avals)
        if not is_pointwise(traced.jaxpr.jaxpr):
            return None
        contents = frozenset(array.tobytes() for array in constants)
        return _Member(key, program.nodes[0].op, model, signature, elements, contents)

    def _compiled(self, members: Sequence[_Member]) -> dict[Hashable, Runner]:
        """By each member's key. Empty if they had better be built alone."""
        if len(members) == 1:
            return {}

        def module(*inputs: dict[str, Any]) -> list[Any]:
            return [member.model(**own) for member, own in zip(members, inputs, strict=True)]

        try:
            executable = jax.jit(module).lower(*(member.shapes for member in members)).compile()
        except Exception:
            return {}  # the one to blame shows it again
        idle = [{name: self._zeros(dtype, shape) for name, dtype, shape in member.signature} for member in members]
        return {member.key: _runner(executable, idle, place) for place, member in enumerate(members)}


def _runner(executable: Model, idle: Sequence[dict[str, Any]], place: int) -> Runner:
    """Runs one member, while the others compute on zeros."""
    before, after = idle[:place], idle[place + 1 :]
    return lambda inputs: executable(*before, inputs, *after)[place]
