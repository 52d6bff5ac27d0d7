"""What the patterns say about optimisers: which ops they touch, and which op follows which."""

from opconform.graph.case import Case
from opconform.sources.fuzz.chance import Chance
from opconform.spec.library import Library


class Corpus:
    def __init__(self, library: Library) -> None:
        self._ops = library.ops

    def op_after(self, chance: Chance, op: str | None) -> str:
        return chance.one_of(self._ops)

    def pattern(self, chance: Chance, ops: tuple[str, ...]) -> Case | None:
        return None
