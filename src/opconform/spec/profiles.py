"""Profiles: named, versioned sets of cases.

The newest version is `specs/profiles/NAME.yaml`, and an older one is `NAME@N.yaml`.
"""

from pathlib import Path
from typing import Literal

from pydantic import Field

from opconform.errors import InputError, suggest
from opconform.resources import bundled
from opconform.spec.model import Identifier, Slug, Version
from opconform.spec.pattern import PatternName
from opconform.yamlfile import Section, read_yaml


def profiles_folder() -> Path:
    return bundled("specs") / "profiles"


class Profile(Section):
    format: Literal[1]
    name: Slug
    version: Version
    kept: Version | None = None
    """Its cases come from the specs in `specs/kept/N`, and so never change. By default, from the live specs."""
    summary: str
    ops: list[Identifier] | Literal["all"]
    patterns: list[PatternName] | Literal["all"] = Field(default=[])
    onnx_only: bool = False
    """Leaves out extensions, and ops that ONNX does not define."""
    chosen: bool = False
    """Of a shipped spec, it has only the cases in `NAME@N.json`, which catch the spec's mutants."""

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"


def profile_names() -> list[str]:
    return sorted({path.stem.partition("@")[0] for path in profiles_folder().glob("*.yaml")})


def profile_versions(name: str) -> list[Profile]:
    """Oldest first."""
    paths = [*profiles_folder().glob(f"{name}@*.yaml"), profiles_folder() / f"{name}.yaml"]
    return sorted((read_yaml(path).parse(Profile) for path in paths), key=lambda profile: profile.version)


def load_profile(request: str) -> Profile:
    """`NAME` is the newest version of a profile, and `NAME@N` pins one."""
    name, pinned, version = (part.strip() for part in request.lower().partition("@"))
    if name not in profile_names():
        raise InputError(f"unknown profile '{name}'. {suggest(name, profile_names())}")
    versions = {str(profile.version): profile for profile in profile_versions(name)}
    if pinned and version not in versions:
        raise InputError(f"the profile '{name}' has no version '{version}' here: it has {', '.join(versions)}")
    return versions[version] if pinned else list(versions.values())[-1]
