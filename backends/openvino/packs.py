"""Several converted models side by side in one compiled model. They share no node, input or constant."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import openvino

from opconform.adapter import Array, Runner

from .converted import Converted
from .tensors import feed, ones, to_array

_MOST_MEMBERS = 32
_MOST_WORK = 2**20  # members times elements, past which the runs cost more than another compile
_OWN_KERNELS = {"CPU_RUNTIME_CACHE_CAPACITY": "0"}  # or a node could be given the kernel that was made for another


def in_packs(alike: Iterable[Converted]) -> Iterator[list[Converted]]:
    """Packs are small, since each run of a member computes all the others."""
    pack: list[Converted] = []
    elements = 0
    for member in sorted(alike, key=lambda member: member.elements):
        work = (len(pack) + 1) * (elements + member.elements)
        if pack and (len(pack) == _MOST_MEMBERS or work > _MOST_WORK):
            yield pack
            pack, elements = [], 0
        pack.append(member)
        elements += member.elements
    yield pack


def _renamed(model: Any, prefix: str) -> Any:
    copy = model.clone()
    for node in copy.get_ops():
        node.set_friendly_name(prefix + node.get_friendly_name())
        for value in node.outputs() if node.get_type_name() != "Result" else ():
            value.set_names({prefix + name for name in value.get_names()})
    return copy


class Pack:
    """Each run computes every member. The others are fed ones, so that none leaves the right answer in a buffer."""

    def __init__(self, core: Any, members: Sequence[Converted]) -> None:
        parameters: list[Any] = []
        results: list[Any] = []
        self._places: list[tuple[range, range]] = []
        for number, member in enumerate(members):
            model = _renamed(member.model, f"member{number}/")
            first_input, first_output = len(parameters), len(results)
            parameters += model.get_parameters()
            results += model.get_results()
            self._places.append((range(first_input, len(parameters)), range(first_output, len(results))))
        compiled = core.compile_model(openvino.Model(results, parameters), "CPU", _OWN_KERNELS)
        self._request = compiled.create_infer_request()
        self._fillers = [ones(parameter.get_element_type(), parameter.get_shape()) for parameter in parameters]
        self._fed = range(len(parameters))

    def runners(self) -> list[Runner]:
        return [partial(self._run, *places) for places in self._places]

    def _run(self, inputs: range, outputs: range, arrays: dict[str, Array]) -> Sequence[Array]:
        for place in self._fed if self._fed != inputs else ():
            self._request.set_input_tensor(place, self._fillers[place])
        self._fed = inputs
        feed(self._request, arrays.values(), inputs.start)
        self._request.infer(share_outputs=True)
        return [to_array(self._request.get_output_tensor(place)) for place in outputs]
