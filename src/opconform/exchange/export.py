"""Writes cases in ONNX's test-data layout. The allowed answers never leave."""

import hashlib
import json
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from opconform import __version__
from opconform.backends.lowering import Declined, lower
from opconform.engine.examiner import _alone
from opconform.errors import InputError, suggest
from opconform.exchange.manifest import DEVICE, DEVICE_TEMPLATE, MANIFEST, MODEL, Exported, Manifest, data_set
from opconform.exchange.tensors import tensor_bytes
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
    possible = {plan.scenario.extension for plan in suite.plans if plan.scenario.extension}
    impossible = {plan.scenario.extension for plan in suite.plans if not _fits_in_files(plan)}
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


def _probes(case: Case, library: Library) -> Iterator[Case]:
    if others := [node for node in case.program.nodes if node.op != case.op]:
        expectation = expect(case, library)
        yield from (_alone(case, node, expectation) for node in others)


def export_suite(suite: Suite, out: Path, extensions: Collection[str] = ()) -> Manifest:
    """The manifest is written last, so that an export which was cut short cannot be judged."""
    _check_extensions(suite, extensions)
    prepare_folder(out)
    if any(out.iterdir()):
        raise InputError("the folder is not empty, and old outputs must not pass for new. Give another.", out)
    library = suite.library
    cases: dict[str, Exported | None] = {}
    probes: dict[str, Exported] = {}
    for case in map(suite.build, suite.plans):
        try:
            model = lower(case, library, None, extensions).onnx
        except Declined:
            cases[case.id] = None
            continue
        cases[case.id] = _write(out / case.id.replace("/", "__"), case, model, case_digest(case))
        for probe in _probes(case, library):
            if (digest := program_digest(probe.program)) not in probes:
                folder = out / f"probe__{probe.op}__{digest[:12]}"
                probes[digest] = _write(folder, probe, lower(probe, library, None, ()).onnx, digest)
    if not any(cases.values()):
        raise InputError("no selected case is valid ONNX. `--extension NAME` exports those of an extension.")

    specs = {f"spec-{spec.op}.yaml": spec.document.path for spec in library.user_specs}
    for name, path in specs.items():
        shutil.copyfile(path, out / name)
    # The default profile also takes in the user's specs, which a named one does not.
    profile = suite.profile.label if suite.profile and (suite.selection.profile or not specs) else None
    manifest = Manifest(
        suite_version=__version__,
        selection=suite.selection.model_copy(update={"profile": profile, "specs": tuple(specs)}),
        extensions=tuple(extensions),
        cases=cases,
        probes=tuple(probes.values()),
    )
    (out / DEVICE).write_text(DEVICE_TEMPLATE, encoding="utf-8")
    (out / MANIFEST).write_text(json.dumps(manifest.model_dump(), indent=1) + "\n", encoding="utf-8")
    return manifest
