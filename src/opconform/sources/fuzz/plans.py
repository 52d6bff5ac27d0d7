"""Random graphs that `--case` names, as plans of a selection."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from opconform.graph.case import Case
from opconform.sources.fuzz.generator import Generator
from opconform.sources.fuzz.ids import parsed_id
from opconform.sources.graph_plan import GraphPlan, Origin
from opconform.spec.library import Library


@dataclass(frozen=True)
class RandomGraphPlan(GraphPlan):
    case: Case = field(compare=False)

    def build(self, library: Library, seed: int) -> Case:  # its id holds its seed
        return self.case

    def origin(self, library: Library) -> Origin:
        why = "Together, the nodes of a random graph give what each op's own rule allows, one after another."
        return Origin(why, "https://onnx.ai/onnx/operators/")


def random_graph_plans(ids: Iterable[str], library: Library) -> list[RandomGraphPlan]:
    generator = Generator(library)
    cases = map(generator.case, dict.fromkeys(parsed_id(text, library) for text in ids))
    return [RandomGraphPlan(c.id, c.op, c.dtype, c.program.opset, _ops(c), c.size, c) for c in cases]


def _ops(case: Case) -> tuple[str, ...]:
    return tuple(sorted({node.op for node in case.program.nodes}))
