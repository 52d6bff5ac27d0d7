"""Writes cases in ONNX's test-data layout. The allowed answers never leave."""

import hashlib
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from opconform import __version__
from opconform.backends.exported.manifest import (
    DEVICE,
    DEVICE_TEMPLATE,
    MODEL,
    Exported,
    Manifest,
    case_folder,
    data_set,
    probe_folder,
    write_manifest,
)
from opconform.backends.exported.tensors import tensor_bytes
from opconform.backends.lowering import Declined, lower
from opconform.engine.probes import probes
from opconform.errors import InputError, suggest
from opconform.files import prepare_folder
from opconform.graph.case import Case
from opconform.graph.digest import case_digest, program_digest
from opconform.oracle.answers import expect
from opconform.sources.catalogue.plan import Plan
from opconform.sources.catalogue.selection import Suite
from opconform.spec.library import Library


def _fits_in_files(plan: Plan) -> bool:
    scenario = plan.scenario
    beyond = (
        scenario.gradient,
        scenario.in_place,
        scenario.strided,
        scenario.lod,
        scenario.watch,
        scenario.export_opset,
    )
    return not any(beyond)


def _check_extensions(suite: Suite, extensions: Collection[str]) -> None:
    possible = {plan.scenario.extension for plan in suite.op_plans if plan.scenario.extension}
    impossible = {plan.scenario.extension for plan in suite.op_plans if not _fits_in_files(plan)}
    for name in extensions:
        if name in impossible:
            raise InputError(f"the extension '{name}' needs more than a model and its tensors, and so an adapter")
        if name not in possible:
            raise InputError(f"no selected case has the extension '{name}'. {suggest(name, possible - impossible)}")


def _write(folder: Path, case: Case, model: bytes, digest: str) -> Exported:
    folder.mkdir()
    (folder / MODEL).write_bytes(model)
    for run, inputs in enumerate(case.runs):
        (folder / data_set(run)).mkdir()
        for place, value in enumerate(case.program.inputs):
            (folder / data_set(run) / f"input_{place}.pb").write_bytes(tensor_bytes(value.name, inputs[value.name]))
    return Exported(folder=folder.name, digest=digest, model=hashlib.sha256(model).hexdigest())


def _probes_of(case: Case, library: Library) -> list[Case]:
    is_chain = any(node.op != case.op for node in case.program.nodes)
    return probes(case, expect(case, library)) if is_chain else []


def _take_folder(out: Path) -> None:
    """The first file is made only if it is not there, so that of two exports at once, one is refused."""
    prepare_folder(out)
    if not any(out.iterdir()):
        with suppress(FileExistsError), (out / DEVICE).open("x", encoding="utf-8") as file:
            file.write(DEVICE_TEMPLATE)
            return
    raise InputError("the folder is not empty, and old outputs must not pass for new. Give another.", out)


def export_suite(suite: Suite, out: Path, extensions: Collection[str] = ()) -> Manifest:
    """Writes into a new or empty folder. The manifest comes last, so that an export cut short cannot be judged."""
    _check_extensions(suite, extensions)
    _take_folder(out)
    library = suite.library
    cases: dict[str, Exported | None] = {}
    written_probes: dict[str, Exported] = {}
    for case in map(suite.build, suite.plans):
        try:
            model = lower(case, library, None, extensions).onnx
        except Declined:
            cases[case.id] = None
            continue
        cases[case.id] = _write(out / case_folder(case.id), case, model, case_digest(case))
        for probe in _probes_of(case, library):
            if (digest := program_digest(probe.program)) not in written_probes:
                probe_model = lower(probe, library, None, ()).onnx
                written_probes[digest] = _write(out / probe_folder(probe.op, digest), probe, probe_model, digest)
    if not any(cases.values()):
        (out / DEVICE).unlink()
        raise InputError("no selected case is valid ONNX. `--extension NAME` exports those of an extension.")

    specs = {f"spec-{spec.op}.yaml": spec.document.path for spec in library.user_specs}
    others = [path for path in library.user_files if path not in specs.values()]
    specs |= {f"spec-{number}.yaml": path for number, path in enumerate(others, 1)}
    for name, path in specs.items():
        shutil.copyfile(path, out / name)
    # The default profile also takes in the user's specs, which a named one does not.
    profile = suite.profile.label if suite.profile and (suite.selection.profile or not specs) else None
    manifest = Manifest(
        format=2,
        rules=library.rules,
        suite_version=__version__,
        selection=suite.selection.model_copy(update={"profile": profile, "specs": tuple(specs)}),
        extensions=tuple(extensions),
        cases=cases,
        probes=tuple(written_probes.values()),
    )
    write_manifest(manifest, out)
    return manifest
