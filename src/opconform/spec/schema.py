"""The JSON Schema of a spec, for editors. `python -m opconform.spec.schema > specs/spec.schema.json` writes it."""

import json
from typing import Any

from opconform.spec.model import SpecFile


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
    strict = SpecFile.model_json_schema()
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
