"""Profiles: named, versioned sets of cases."""

from typing import Literal

from opconform.errors import InputError, suggest
from opconform.resources import bundled
from opconform.spec.model import Identifier, Slug, Version
from opconform.yamlfile import Section, read_yaml


class Profile(Section):
    format: Literal[1]
    name: Slug
    version: Version
    summary: str
    ops: list[Identifier] | Literal["all"]
    onnx_only: bool = False
    """Leaves out extensions, and ops that ONNX does not define."""


def profile_names() -> list[str]:
    return sorted({path.stem.partition("@")[0] for path in (bundled("specs") / "profiles").glob("*.yaml")})


def load_profile(request: str) -> Profile:
    """`NAME` is the newest version of a profile, and `NAME@N` pins one."""
    name, pinned, version = (part.strip() for part in request.lower().partition("@"))
    if name not in profile_names():
        raise InputError(f"unknown profile '{name}'. {suggest(name, profile_names())}")
    profile = read_yaml(bundled("specs") / "profiles" / f"{name}.yaml").parse(Profile)
    if pinned and version != str(profile.version):
        raise InputError(f"the profile '{name}' has no version '{version}' here: it has {profile.version}")
    return profile
