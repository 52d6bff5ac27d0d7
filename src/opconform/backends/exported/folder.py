"""An export that has come back with outputs, in the place of a running backend."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from opconform.backends.exported.manifest import MODEL, Exported, data_set, probe_folder, read_device, read_manifest
from opconform.backends.exported.tensors import Unreadable, read_output, tensor_bytes
from opconform.backends.lowering import Declined, lower
from opconform.backends.observation import Observation, ObservedRun, Status
from opconform.backends.stored import is_probe, stored_greeting
from opconform.graph.case import Case, Inputs
from opconform.graph.digest import case_digest, program_digest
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


class ReturnedFolder:
    """Answers from files, and starts no worker."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        device = read_device(folder)
        self.label = device.name
        greeting = stored_greeting(extensions=self.manifest.extensions)
        self.greeting = replace(greeting, **device.model_dump(exclude={"format", "name"}))

    def observe(self, cases: Sequence[Case], library: Library) -> Iterator[Observation]:
        for case in cases:
            exported = None if is_probe(case) else self.manifest.cases.get(case.id)
            try:
                lower(case, library, None, self.greeting.extensions)
            except Declined as declined:
                if exported:
                    yield Observation("not-run", f"it was exported, although by the manifest {declined}")
                else:
                    yield Observation("unsupported", str(declined), allowed=declined.allowed, attempted=False)
            else:
                yield self._probe(case) if is_probe(case) else self._answer(case, exported)

    def _probe(self, probe: Case) -> Observation:
        """One folder stands for all probes with its program, whatever their inputs, so only its note counts."""
        note = _note(self.folder / probe_folder(probe.op, program_digest(probe.program)))
        return note or Observation("not-run", "the runner left no note on it")

    def _answer(self, case: Case, exported: Exported | None) -> Observation:
        if exported is None:
            return Observation("not-run", "it was not exported")
        if exported.digest != case_digest(case):
            return Observation("not-run", "it was exported with another program or other inputs than it has here")
        return _read_case(self.folder / exported.folder, case, exported)

    def close(self) -> None:
        """It keeps no file open."""
