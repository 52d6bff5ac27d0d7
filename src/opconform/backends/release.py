"""What one release of a runtime needs, as its backend's folder declares it."""

from dataclasses import dataclass
from typing import Annotated

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version
from pydantic import AfterValidator, Field, StrictBool

from opconform.yamlfile import Section

OLDEST_PYTHON = "3.10"
"""That a worker can run under."""


def _requirement(text: str) -> str:
    return str(Requirement(text.strip()))


def _bare_requirement(text: str) -> str:
    requirement = Requirement(text.strip())
    if requirement.specifier or requirement.url or requirement.marker:
        raise ValueError("give the package's name alone, with its extras if it has any")
    return str(requirement)


Package = Annotated[str, AfterValidator(_bare_requirement)]
Versions = Annotated[str, AfterValidator(lambda text: str(SpecifierSet(text)))]


class Need(Section):
    versions: Versions = ""
    """The releases to which this applies, such as `<1.19`. By default, all."""
    packages: list[Annotated[str, AfterValidator(_requirement)]] = Field(default=[])
    python: Versions = ""


@dataclass(frozen=True)
class Recipe:
    """Everything that fixes an environment. The release itself is the first requirement."""

    requirements: tuple[str, ...]
    python: str
    without: tuple[str, ...]
    build: bool


class Releases(Section):
    """How to install `NAME==VERSION`."""

    package: Package
    """The one whose version is meant."""
    same_version: list[Package] = Field(default=[])
    """Packages that are released together with it."""
    needs: list[Need] = Field(default=[])
    without: list[Package] = Field(default=[])
    """Dependencies that are left out, such as telemetry."""
    build: StrictBool = False
    """Packages that have no wheel may be built."""

    def recipe(self, release: str) -> Recipe:
        needs = [need for need in self.needs if SpecifierSet(need.versions).contains(release, prereleases=True)]
        pinned = [f"{package}=={release}" for package in (self.package, *self.same_version)]
        # A worker itself needs numpy.
        requirements = [*pinned, "numpy", *(package for need in needs for package in need.packages)]
        python = ",".join(dict.fromkeys([f">={OLDEST_PYTHON}", *(need.python for need in needs if need.python)]))
        return Recipe(tuple(dict.fromkeys(requirements)), python, tuple(self.without), self.build)


def is_release(reported: str, release: str) -> bool:
    """Whether a runtime's own version is that release. One that is no version number contradicts nothing."""
    try:
        return Version(Version(reported).base_version) == Version(Version(release).base_version)
    except InvalidVersion:
        return True
