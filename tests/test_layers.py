"""What import-linter cannot see, since the shipped adapters are in no package."""

import ast

from support.commands import ROOT


def _imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_shipped_adapters_import_only_what_a_vendors_may():
    names = {name for path in (ROOT / "backends").rglob("*.py") for name in _imported(path)}
    assert {".".join(name.split(".")[:2]) for name in names if name.startswith("opconform")} == {"opconform.adapter"}
