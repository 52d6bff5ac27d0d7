"""Says which findings of one backend are one bug, whatever their ops."""

from collections.abc import Sequence

from opconform.results.model import ResultLine, RunLine

_OF_THE_WHOLE_BACKEND = ("computed-in-", "unsigned-as-signed", "subnormals-flushed")


def root_cause(header: RunLine, key: str, results: Sequence[ResultLine]) -> str:
    """The `group` of the finding with this key."""
    first = results[0]
    return key if first.fault or key.startswith(_OF_THE_WHOLE_BACKEND) else f"{first.op}/{key}"
