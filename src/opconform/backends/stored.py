"""What the backends that answer from stored outputs share."""

from collections.abc import Sequence

from opconform.backends.driver import Greeting
from opconform.backends.mapping import MappingFile
from opconform.graph.case import Case


def is_probe(case: Case) -> bool:
    """Whether it is another op of a refused chain, tried alone. Such a case has the chain's id."""
    return case.op != case.id.partition("/")[0]


def stored_greeting(mapping: MappingFile | None = None, extensions: Sequence[str] = ()) -> Greeting:
    """One that names no runtime, and sets no limit on how many processes read at once."""
    return Greeting(
        runtime="",
        version="",
        device="",
        details={},
        options={},
        mapping=mapping,
        extensions=list(extensions),
        pack_size=1,
        max_workers=None,
    )
