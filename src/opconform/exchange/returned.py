"""An export that has come back with outputs, in the place of a running backend."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from opconform.backends.driver import Driver, Greeting
from opconform.backends.lowering import Declined, lower
from opconform.backends.observation import Observation, ObservedRun, Status
from opconform.errors import InputError
from opconform.exchange.manifest import MANIFEST, MODEL, Exported, data_set, read_device, read_manifest
from opconform.exchange.tensors import Unreadable, read_output, tensor_bytes
from opconform.graph.case import Case, Inputs
from opconform.graph.digest import case_digest, program_digest
from opconform.lint.preflight import load_suite
from opconform.results.model import BackendInfo
from opconform.sources.catalogue.selection import Suite
from opconform.spec.library import Library

# Worst first, for a runner that leaves several.
_NOTES: tuple[Status, ...] = ("crash", "timeout", "error", "unsupported")
_NOTE_BYTES = 4_000


def _note(folder: Path) -> Observation | None:
    """What the runner says became of a case, in a file named after that."""
    for status in _NOTES:
        if (path := folder / f"{status}.txt").is_file():
            with path.open("rb") as file:
                text = file.read(_NOTE_BYTES).decode("utf-8-sig", "replace").replace("\r\n", "\n").strip()
            return Observation(status, text or f"the runner left an empty {path.name}")
    return None


def _check_unchanged(path: Path, sha256: str) -> None:
    """What was sent need not come back. If it does, and differs, the outputs answer another question."""
    if path.is_file():
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
                raise Unreadable(f"{path.name} is not the one that was exported")


def _read_run(folder: Path, case: Case, inputs: Inputs) -> ObservedRun:
    for place, value in enumerate(case.program.inputs):
        sent = hashlib.sha256(tensor_bytes(value.name, inputs[value.name])).hexdigest()
        _check_unchanged(folder / f"input_{place}.pb", sent)
    outputs = []
    for place in range(len(case.program.outputs)):
        try:
            outputs.append(read_output(folder / f"actual_{place}.pb"))
        except Unreadable as fault:
            raise Unreadable(f"{folder.name}/actual_{place}.pb {fault}") from None
    return ObservedRun(outputs)


def _read_case(folder: Path, case: Case, exported: Exported) -> Observation:
    runs: list[ObservedRun] = []
    try:
        _check_unchanged(folder / MODEL, exported.model)
    except Unreadable as fault:
        return Observation("not-run", str(fault))
    # Nothing shows whether the device or the transfer lost an output, so that accuses no one.
    ending = Observation("ran")
    for run, inputs in enumerate(case.runs):
        if (folder / data_set(run) / f"actual_{len(case.program.outputs)}.pb").exists():
            ending = Observation("error", f"the backend returned more than {len(case.program.outputs)} outputs")
            break
        try:
            runs.append(_read_run(folder / data_set(run), case, inputs))
        except Unreadable as fault:
            ending = Observation("not-run", str(fault))
            break
    return replace(_note(folder) or ending, runs=runs)


class ReturnedFolder(Driver):
    """Answers from files, and starts no worker."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self._probes = {probe.digest: probe for probe in self.manifest.probes}
        device = read_device(folder)
        facts = device.model_dump(exclude={"format", "name"})
        self.info = BackendInfo(backend=device.name, name=device.name, usable=True, **facts)
        extensions = list(self.manifest.extensions)
        self.greeting = Greeting(**facts, options={}, mapping=None, extensions=extensions, pack_size=1, max_workers=1)

    @property
    def label(self) -> str:
        return self.info.backend

    def close(self) -> None:
        pass

    def exported_suite(self) -> Suite:
        """Generated again, so that the outputs are judged on the inputs that the specs give."""
        selection = self.manifest.selection
        specs = tuple(str(self.folder / Path(name).name) for name in selection.specs)
        suite = load_suite(selection.model_copy(update={"specs": specs}))
        plans = [plan for plan in suite.plans if plan.id in self.manifest.cases]
        if not plans or len(plans) < len(self.manifest.cases):
            release = self.manifest.suite_version
            cause = f"it lists cases that this release does not generate. opconform {release} exported it."
            raise InputError(cause, self.folder / MANIFEST)
        return replace(suite, plans=plans)

    def observe(self, cases: Sequence[Case], library: Library) -> Iterator[Observation]:
        for case in cases:
            try:
                lower(case, library, None, self.greeting.extensions)
            except Declined as declined:
                yield Observation("unsupported", str(declined), allowed=declined.allowed)
            else:
                yield self._observation(case)

    def _observation(self, case: Case) -> Observation:
        exported = self.manifest.cases.get(case.id)
        if exported and exported.digest == case_digest(case):
            return _read_case(self.folder / exported.folder, case, exported)
        # One probe stands for all with its program, whatever their inputs, so only its refusal counts.
        if (probe := self._probes.get(program_digest(case.program))) and (note := _note(self.folder / probe.folder)):
            return note
        if exported:
            return Observation("not-run", "it was exported with another program or other inputs than it has here")
        return Observation("not-run", "it was not exported")
