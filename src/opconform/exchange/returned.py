"""Finds the cases of an export that has come back, and makes sure that none was dropped on the way."""

from dataclasses import dataclass, replace
from pathlib import Path

from opconform.backends.exported.folder import ReturnedFolder
from opconform.backends.exported.manifest import MANIFEST, Manifest, case_folder
from opconform.errors import InputError
from opconform.lint.preflight import checked_library
from opconform.rules import NEWEST_RULES
from opconform.sources.catalogue.narrowing import dtypes_of, is_within, opset_of
from opconform.sources.catalogue.plan import Plan
from opconform.sources.catalogue.selection import Suite, select
from opconform.sources.graph_plan import GraphPlan
from opconform.spec.profiles import profile_names, profile_versions
from opconform.text import counted, shorten

_AGAIN = "Restore the folder as it was exported, or export it again."


@dataclass(frozen=True)
class ReturnedExport:
    backend: ReturnedFolder
    suite: Suite
    """The exported cases, generated again, and judged by the newest rules."""
    selected: int
    """How many cases its selection has. A claim may have left some of them out."""

    def profile_and_seed(self, profile: str | None, seed: int | None) -> tuple[str, int]:
        """Those to certify, which default to the export's. A profile's bare name means its version of that time."""
        manifest, folder = self.backend.manifest, self.backend.folder
        exported = manifest.selection
        if seed is not None and seed != exported.seed:
            raise InputError(f"it was exported with seed {exported.seed}, not {seed}", folder)
        if profile is None and exported.profile is None:
            raise InputError("it was not exported from a profile, so name one with --profile", folder)
        name = (profile or "").strip().lower()
        if exported.profile and (profile is None or name == exported.profile.partition("@")[0]):
            return exported.profile, exported.seed
        versions = profile_versions(name) if name in profile_names() else []
        of_its_time = [version.label for version in versions if (version.kept or NEWEST_RULES) <= manifest.rules]
        return of_its_time[-1] if of_its_time else name, exported.seed


def _due_in_format_1(selected: Suite, listed: list[Plan | GraphPlan]) -> list[Plan | GraphPlan]:
    """Such a manifest has no digest, and does not say whether a claim narrowed it.

    So the cases due are those of the narrowest claim that has all the listed ones, and any that was asked for by id.
    """
    dtypes = {dtype for plan in listed for dtype in dtypes_of(plan, selected.library)}
    opsets = {opset_of(plan, selected.library) for plan in listed}
    named = {glob.strip().lower() for glob in selected.selection.cases}
    return [
        plan for plan in selected.plans if plan.id.lower() in named or is_within(plan, selected.library, dtypes, opsets)
    ]


def _check_folders(folder: Path, manifest: Manifest) -> None:
    """A case's folder that the manifest does not list would go unjudged."""
    listed = {case_folder(case_id) for case_id, exported in manifest.cases.items() if exported}
    for path in sorted(folder.glob("*__*__*__*")):
        if path.is_dir() and path.name not in listed:
            raise InputError(f"this is a case's folder, and {MANIFEST} does not list it. {_AGAIN}", path)


def open_export(folder: Path) -> ReturnedExport:
    """Raises `InputError` unless the manifest lists exactly the cases that were exported."""
    backend = ReturnedFolder(folder)
    manifest = backend.manifest
    specs = [folder / Path(name).name for name in manifest.selection.specs]
    library = checked_library(specs)
    selection = manifest.selection.model_copy(update={"specs": tuple(map(str, specs))})
    # Later rules have more specs and more cases, which `--profile all` and `--op` would take in.
    selected = select(selection, library.under(manifest.rules))
    listed = [plan for plan in selected.plans if plan.id in manifest.cases]
    if unknown := manifest.cases.keys() - {plan.id for plan in listed}:
        example = shorten(min(unknown), 200)
        cause = f"it lists cases that this release does not generate for its selection, such as {example}."
        raise InputError(f"{cause} opconform {manifest.suite_version} exported it.", folder / MANIFEST)
    if manifest.format == 1 and len(listed) < len(selected.plans):
        missing = [plan.id for plan in _due_in_format_1(selected, listed) if plan.id not in manifest.cases]
        if missing:
            cause = f"it lacks {counted(len(missing), 'case')} of its selection, such as {missing[0]}. {_AGAIN}"
            raise InputError(cause, folder / MANIFEST)
    _check_folders(folder, manifest)
    return ReturnedExport(backend, replace(selected, library=library, plans=listed), len(selected.plans))
