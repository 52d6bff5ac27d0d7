"""The pytest entry: one test for each case on each backend. `pytest --help` lists the --opconform options."""

from collections.abc import Callable


def test_conformance(opconform_case: Callable[[], None]) -> None:
    opconform_case()
