"""The JSON Schema of a spec, for editors. `python -m opconform.spec.schema > specs/spec.schema.json` writes it."""

import ast
import inspect
import json
from itertools import pairwise
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from opconform.spec.model import SpecFile
from opconform.yamlfile import Section


def _field_docstrings(section: type[Section]) -> dict[str, str]:
    """By key. pydantic can gather these itself, but only on import, which would slow every command."""
    found = {}
    for owner in (base for base in reversed(section.__mro__) if issubclass(base, Section)):
        (definition,) = ast.parse(inspect.getsource(owner)).body
        for pair in pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[section.model_fields[name].alias or name] = inspect.cleandoc(text)
    return found


class _Describing(GenerateJsonSchema):
    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        generated = super().model_schema(schema)
        for key, text in _field_docstrings(schema["cls"]).items():
            generated["properties"][key]["description"] = text
        return generated


def _partial(schema: Any) -> Any:
    """A spec that extends a template may leave out any key, or remove one with null."""
    if isinstance(schema, list):
        return [_partial(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    loose = {
        key: {name: _partial(item) for name, item in value.items()}
        if key in ("properties", "$defs")
        else _partial(value)
        for key, value in schema.items()
        if key not in ("required", "title")
    }
    for pattern, entry in loose.get("patternProperties", {}).items():
        loose["patternProperties"][pattern] = {"anyOf": [entry, {"type": "null"}]}
    if isinstance(entry := loose.get("additionalProperties"), dict):
        loose["additionalProperties"] = {"anyOf": [entry, {"type": "null"}]}
    return loose


def spec_schema() -> str:
    strict = SpecFile.model_json_schema(schema_generator=_Describing)
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "opconform spec",
        **_partial(strict),
        "required": ["format", "op"],
        "if": {"not": {"required": ["extends"]}},
        "then": {"required": strict["required"]},
    }
    return json.dumps(schema, indent=1) + "\n"


if __name__ == "__main__":
    print(spec_schema(), end="")
