"""The generated file beside a baseline, which pins what each of its cases does."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from opconform.errors import InputError
from opconform.rules import FIRST_RULES
from opconform.yamlfile import read_text

_SUFFIX = ".cases.json"
_MOST_BYTES = 256 * 1024 * 1024

Pins = dict[str, dict[str, dict[str, str]]]
"""By backend, entry and case: the signature of what the case does."""


class PinsFile(BaseModel):
    format: Literal[1]
    rules: int = FIRST_RULES
    backends: Pins
    former: Pins = {}
    """Cases that left an entry with notes for another failure. The entry is kept until they pass or come back."""
    migrated: dict[str, list[str]] = {}
    """For each backend that is `migrating`, the cases that an update has judged by the newer rules."""
    instruction_sets: dict[str, str] = {}
    """By backend, that of the processor on which it was last updated."""

    def write(self, path: Path) -> None:
        with path.open("w", encoding="utf-8") as file:
            json.dump(self.model_dump(exclude_defaults=True), file, indent=0, sort_keys=True)
            file.write("\n")


def pins_path(baseline: Path) -> Path:
    """Where an update writes the pins. Only YAML's suffix is dropped: the `.21` of `ort-1.21` is part of the name."""
    name = baseline.stem if baseline.suffix.lower() in (".yaml", ".yml") else baseline.name
    return baseline.with_name(name + _SUFFIX)


def stored_pins_path(baseline: Path, rules: int) -> Path:
    """Where the pins are. Under rules 1, any suffix was dropped."""
    path, earlier = pins_path(baseline), baseline.with_suffix(_SUFFIX)
    return earlier if rules == FIRST_RULES and not path.exists() and earlier.exists() else path


def pins_digest(cases: Mapping[str, str]) -> str:
    """What an entry says of its pins, so that neither file can change without the other."""
    return hashlib.sha256(json.dumps(cases, sort_keys=True).encode()).hexdigest()[:12]


def read_pins(path: Path) -> PinsFile:
    try:
        return PinsFile.model_validate_json(read_text(path, _MOST_BYTES))
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{'.'.join(map(str, problem['loc']))} {problem['msg']}".strip()
        raise InputError(f"{cause}. Restore the file, or delete it and use --update-baseline.", path) from None
