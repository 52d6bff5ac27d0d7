"""Format 1 of an export's `manifest.json`, and of the `device.yaml` in which the vendor describes the device."""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import StringConstraints, ValidationError

from opconform.errors import InputError
from opconform.sources.catalogue.selection import Selection
from opconform.verdict.model import Stored
from opconform.yamlfile import Section, read_text, read_yaml

MANIFEST, DEVICE, MODEL = "manifest.json", "device.yaml", "model.onnx"
_MANIFEST_BYTES = 256 * 2**20

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.+-]*$")]

DEVICE_TEMPLATE = """\
# What ran these cases. Reports and certificates show it.
format: 1
name: exported
runtime: ""
version: ""
device: ""
details: {}  # such as {firmware: "4.2", compiler: "-O2"}
"""


class Exported(Stored):
    folder: Name
    digest: str
    """Of the case, or of a probe's program."""
    model: str
    """The SHA-256 of its `model.onnx`."""


class Manifest(Stored):
    format: Literal[1] = 1
    suite_version: str
    selection: Selection
    """With the profile's version pinned, and the user's specs by the names of their copies in the folder."""
    extensions: tuple[str, ...] = ()
    cases: dict[str, Exported | None]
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


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"there is no {MANIFEST}. Give the folder that `opconform export` wrote.", folder)
    try:
        return Manifest.model_validate(json.loads(read_text(path, _MANIFEST_BYTES)))
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"] == ("format",):
            cause = f"format {problem['input']} is not known to this release of opconform. Upgrade it."
        else:
            cause = f"not an export's manifest: {'.'.join(map(str, problem['loc']))}: {problem['msg']}"
    except (ValueError, RecursionError) as error:
        cause = f"not JSON: {error}"
    raise InputError(cause, path)


def read_device(folder: Path) -> Device:
    return read_yaml(folder / DEVICE).parse(Device) if (folder / DEVICE).exists() else Device(format=1)
