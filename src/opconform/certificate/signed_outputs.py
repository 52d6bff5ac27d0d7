"""A bundle's raw outputs, in the place of a running backend."""

import os
import shutil
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import IO, NamedTuple

from pydantic import Field

from opconform.backends.driver import Greeting
from opconform.backends.mapping import MappingFile, RecordFormat
from opconform.backends.observation import Observation
from opconform.backends.stored import is_probe, stored_greeting
from opconform.certificate import archive
from opconform.certificate.archive import Archive
from opconform.certificate.invalid import InvalidBundle, parsed
from opconform.certificate.observations import StoredObservation
from opconform.certificate.statement import Implementation
from opconform.graph.case import Case
from opconform.graph.digest import case_digest
from opconform.sources.catalogue.selection import Suite
from opconform.spec.library import Library
from opconform.verdict.model import Stored


class _StoredMapping(Stored):
    """What judging needs of `mapping.json`. Its rules are left unread, so that their format may change."""

    records: RecordFormat | None = None
    exports_onnx: bool = False
    since: dict[str, int] = Field(default={})


class _Place(NamedTuple):
    line: bytes
    start: int
    size: int


def _read_mapping(bundle: Archive) -> MappingFile:
    stored = parsed(_StoredMapping, bundle.read(archive.MAPPING), archive.MAPPING)
    mapping = MappingFile(format=1, ops={}, records=stored.records, exports_onnx=stored.exports_onnx)
    return mapping.model_copy(update={"since": stored.since})


class SignedOutputs:
    """Cases are judged in any order and a zip can be read only forwards, so the tensors are copied to `scratch`."""

    def __init__(self, bundle: Archive, implementation: Implementation, suite: Suite, scratch: IO[bytes]) -> None:
        self.label = implementation.name
        self.greeting: Greeting = stored_greeting(
            mapping=_read_mapping(bundle) if implementation.route == "mapping" else None
        )
        self.case_digests: list[str] = []
        """As the bundle states them. `observe` holds each against its case."""
        self._scratch = scratch
        self._places: dict[str, _Place] = {}
        lines = bundle.lines(archive.OBSERVATIONS)
        for op, plans in groupby(suite.plans, lambda plan: plan.op):
            self._take_op(bundle, op, [plan.id for plan in plans], lines)
        if next(lines, None):
            raise InvalidBundle(f"{archive.OBSERVATIONS} has cases that are outside the claim")
        scratch.flush()

    def _take_op(self, bundle: Archive, op: str, case_ids: list[str], lines: Iterator[bytes]) -> None:
        name, start = archive.outputs_name(op), self._scratch.tell()
        end = start + bundle.sizes[name]
        for case_id in case_ids:
            line = next(lines, b"")
            stored = parsed(StoredObservation, line, archive.OBSERVATIONS) if line else None
            if stored is None or stored.case != case_id:
                raise InvalidBundle(f"the case {case_id} is inside the claim, and is missing or out of its place")
            self._places[case_id] = place = _Place(line, start, stored.tensor_bytes())
            self.case_digests.append(stored.digest)
            if (start := start + place.size) > end:
                raise InvalidBundle(f"the raw outputs end before those of {case_id}")
        if start < end:
            raise InvalidBundle(f"{name} holds more than the outputs of its cases")
        with bundle.open(name) as tensors:
            shutil.copyfileobj(tensors, self._scratch)

    def stored(self, case_id: str) -> StoredObservation:
        return StoredObservation.model_validate_json(self._places[case_id].line)

    def observe(self, cases: Sequence[Case], library: Library) -> Iterator[Observation]:
        for case in cases:
            stored, place = self.stored(case.id), self._places[case.id]
            if is_probe(case):
                yield Observation("unsupported" if stored.lacking == case.op else "not-run", stored.message)
            else:
                self._check_fits(stored, case)
                yield stored.restore(os.pread(self._scratch.fileno(), place.size, place.start))

    def _check_fits(self, stored: StoredObservation, case: Case) -> None:
        if stored.digest != case_digest(case):
            raise InvalidBundle(f"the case {case.id} was run with another program, or other inputs or seed")
        outputs = len(case.program.outputs)
        if len(stored.runs) > len(case.runs) or any(len(run.outputs) != outputs for run in stored.runs):
            raise InvalidBundle(f"the outputs of {case.id} are not as many as its program and its runs give")
        if any(run.changed.keys() - inputs.keys() for run, inputs in zip(stored.runs, case.runs, strict=False)):
            raise InvalidBundle(f"the outputs of {case.id} name an input that it does not have")
        mapping = self.greeting.mapping
        if case.watch and (stored.runs or stored.status != "unsupported") and not (mapping and mapping.records):
            raise InvalidBundle(f"{case.id} judges what was printed, and no mapping says how to read that")

    def close(self) -> None:
        """The scratch file is the caller's."""
