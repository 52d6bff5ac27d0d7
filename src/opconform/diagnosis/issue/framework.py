"""Speaks of a program as the users of a framework do, who know its functions and not ONNX's ops."""

import ast
import re
import textwrap

from opconform.adapter import Program
from opconform.text import listed


def calls(program: Program) -> str:
    """The mapping's Python, without the function around it."""
    return textwrap.dedent("\n".join(program.source.splitlines()[1:-1]))


def _function_of(statement: ast.stmt, modules: set[str]) -> str | None:
    functions = (ast.unparse(node.func) for node in ast.walk(statement) if isinstance(node, ast.Call))
    plain = (name for name in functions if re.fullmatch(r"[\w.]+", name))
    # The outermost need not be the one at fault.
    own = list(dict.fromkeys(name for name in plain if name.partition(".")[0] in modules))
    return f"{own[0]} with {listed(own[1:])}" if own[1:] else next(iter(own), None)


def with_function_names(sentence: str, program: Program, script: str) -> str:
    """Each op's name gives way to the function that stands for it, where that is of a module which `script` imports."""
    imports = (node for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Import))
    modules = {alias.asname or alias.name for node in imports for alias in node.names} - {"np"}
    assignments = [statement for statement in ast.parse(calls(program)).body if isinstance(statement, ast.Assign)]
    # Fetching an input that has an odd name is an assignment too, and those come first.
    functions = zip(reversed(program.nodes), reversed(assignments), strict=False)
    names = {node.op: name for node, statement in functions if (name := _function_of(statement, modules))}
    return re.sub(r'"[^"]*"|\w+', lambda found: names.get(found[0], found[0]), sentence)
