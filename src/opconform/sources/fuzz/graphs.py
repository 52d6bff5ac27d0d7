"""Random graphs as a source of cases."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import count

from opconform.graph.case import Case
from opconform.sources.catalogue.selection import Selection
from opconform.sources.fuzz.chance import Chance
from opconform.sources.fuzz.generator import Generator
from opconform.sources.fuzz.ids import PREFIX, GraphId, edition, index_in
from opconform.sources.fuzz.request import FuzzRequest
from opconform.sources.model.parts import SEVERAL
from opconform.sources.source import CaseNotMade, Entry
from opconform.spec.library import Library

_MOST_OPS_IN_AN_ID = 4
_USUAL_ELEMENTS = 64


@dataclass(frozen=True)
class RandomGraphs:
    request: FuzzRequest
    library: Library
    specs: tuple[str, ...] = ()
    """The paths of the user's, as they were given."""
    indices: tuple[int, ...] | None = None
    """Only these graphs."""

    @cached_property
    def _generator(self) -> Generator:
        return Generator(self.library)

    @property
    def selection(self) -> Selection:
        request = self.request
        cases = (f"{PREFIX}{request.edition}",)
        return Selection(ops=request.ops, cases=cases, specs=self.specs, seed=request.seed, opset=request.opset)

    def graph_id(self, index: int) -> GraphId:
        """Of many ops that were asked for, each graph takes a few, so that its id stays short."""
        request, ops = self.request, self.request.ops
        if len(ops) > _MOST_OPS_IN_AN_ID:
            ops = tuple(sorted(Chance(str(index)).shuffled(ops)[:_MOST_OPS_IN_AN_ID]))
        return GraphId(request.edition, request.seed, index, ops, request.opset)

    def share(self, shard: tuple[int, int] | None) -> range | Iterator[int]:
        """The indices of a shard's graphs, which take turns with those of the other shards."""
        place, shards = shard or (1, 1)
        return (
            count(place - 1, shards) if self.request.graphs is None else range(place - 1, self.request.graphs, shards)
        )

    def entry(self, index: int) -> Entry:
        return Entry(str(self.graph_id(index)), SEVERAL, "", _USUAL_ELEMENTS, index)

    def only(self, ids: Iterable[str]) -> "RandomGraphs":
        return replace(self, indices=tuple(sorted(set(map(index_in, ids)))))

    def entries(self) -> Iterator[Entry]:
        return map(self.entry, self.share(None) if self.indices is None else self.indices)

    def case(self, entry: Entry) -> Case:
        try:
            return self._generator.case(self.graph_id(entry.recipe))
        except Exception as error:  # one graph must not end a long run, which `--resume` could then never pass
            raise CaseNotMade(f"{type(error).__name__}: {error}") from error

    def remake(self) -> Callable[[Library], "RandomGraphs"]:
        return partial(RandomGraphs, self.request, specs=self.specs, indices=self.indices)

    def fingerprint(self) -> str:
        return f"{edition(self.library)} {self.request.model_dump_json()}"
