"""An export's `manifest.json`, and the `device.yaml` in which the vendor describes the device.

Format 2 of the manifest adds `rules` and `digest`.
"""

import hashlib
import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from opconform.errors import InputError
from opconform.rules import FIRST_RULES, NEWEST_RULES
from opconform.sources.catalogue.selection import Selection
from opconform.text import shorten
from opconform.yamlfile import Section, read_text, read_yaml

MANIFEST, DEVICE, MODEL = "manifest.json", "device.yaml", "model.onnx"
_MANIFEST_BYTES = 256 * 2**20

FolderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.+-]*$")]

DEVICE_TEMPLATE = """\
# What ran these cases. Reports and certificates show it.
format: 1
name: exported
runtime: ""
version: ""
device: ""
details: {}  # such as {firmware: "4.2", compiler: "-O2"}
"""


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Exported(_Frozen):
    folder: FolderName
    digest: str
    """Of the case, or of a probe's program."""
    model: str
    """The SHA-256 of its `model.onnx`."""


class Manifest(_Frozen):
    format: Literal[1, 2] = 1
    rules: int = FIRST_RULES
    """Those among whose specs the selection chose."""
    suite_version: str
    selection: Selection
    """With the profile's version pinned, and the user's specs by the names of their copies in the folder."""
    extensions: tuple[str, ...] = ()
    cases: dict[str, Exported | None] = Field(min_length=1)
    """By id. None for a case that ONNX cannot express, which is an allowed refusal."""
    probes: tuple[Exported, ...] = ()
    """The other ops of chains, each alone. Refusing one excuses the chains that need it."""


class Device(Section):
    format: Literal[1]
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] = "exported"
    runtime: str = ""
    version: str = ""
    device: str = ""
    details: dict[str, str] = {}


def data_set(run: int) -> str:
    return f"test_data_set_{run}"


def case_folder(case_id: str) -> str:
    return case_id.replace("/", "__")


def probe_folder(op: str, program_digest: str) -> str:
    return f"probe__{op}__{program_digest[:12]}"


def _digest(fields: dict[str, Any]) -> str:
    """Of what a manifest says, however its JSON is laid out. It shows an edit, and is no signature."""
    said = {key: value for key, value in fields.items() if key != "digest"}
    return hashlib.sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()


def write_manifest(manifest: Manifest, folder: Path) -> None:
    fields = manifest.model_dump()
    with (folder / MANIFEST).open("x", encoding="utf-8") as file:
        file.write(json.dumps(fields | {"digest": _digest(fields)}, indent=1) + "\n")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON's readers keep the last of two equal keys, which would hide the first."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"it has '{shorten(key, 200)}' more than once")
    return fields


def _alteration(manifest: Manifest, fields: dict[str, Any]) -> str | None:
    if (manifest.format > 1 or "digest" in fields) and fields.get("digest") != _digest(fields):
        return "its digest does not match"
    for case_id, exported in manifest.cases.items():
        if exported and exported.folder != case_folder(case_id):
            return f"{shorten(case_id, 200)} has another's folder"
    return None


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"there is no {MANIFEST}. Give the folder that `opconform export` wrote.", folder)
    try:
        fields = json.loads(read_text(path, _MANIFEST_BYTES), object_pairs_hook=_without_repeats)
        manifest = Manifest.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"] == ("format",):
            cause = f"format {problem['input']} is not known to this release of opconform. Upgrade it."
        else:
            cause = f"not an export's manifest: {'.'.join(map(str, problem['loc']))}: {problem['msg']}"
        raise InputError(cause, path) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"not JSON as opconform writes it: {error}", path) from None
    if alteration := _alteration(manifest, fields):
        raise InputError(f"it was changed after it was exported: {alteration}. Restore it, or export again.", path)
    if not FIRST_RULES <= manifest.rules <= NEWEST_RULES:
        raise InputError(f"rules {manifest.rules} are not known to this release of opconform. Upgrade it.", path)
    return manifest


def read_device(folder: Path) -> Device:
    return read_yaml(folder / DEVICE).parse(Device) if (folder / DEVICE).exists() else Device(format=1)
