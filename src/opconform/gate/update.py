"""`--update-baseline`: takes a run into a baseline's two files, or leaves both as they were."""

import glob
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from opconform.errors import InputError
from opconform.files import prepare_folder, replacing
from opconform.gate.baseline import MOST_BYTES, Baseline, BaselineFile, read_locked
from opconform.gate.locking import locked
from opconform.gate.pins import pins_path, read_pins, stored_pins_path
from opconform.gate.repin import Repinning
from opconform.gate.rewrite import rewritten
from opconform.results.file import Run
from opconform.results.status import why_backend_is_incomplete
from opconform.yamlfile import read_text, read_yaml


class _Edited(Exception):
    """The YAML file changed after it was read, so nothing was written. Editors do not wait for a lock."""


def _others_with_the_same_pins(path: Path) -> Iterator[Path]:
    pins = pins_path(path)
    for other in path.parent.glob(glob.escape(pins.name.removesuffix(".cases.json")) + "*"):
        if other != pins and other.is_file() and other.resolve() != path.resolve():
            with suppress(InputError):  # then it is no baseline
                if stored_pins_path(other, read_yaml(other, MOST_BYTES).parse(BaselineFile).rules) == pins:
                    yield other


def prepare_update(path: Path) -> None:
    """Raises `InputError` if an update could not write its files, or would replace one that is not its own."""
    prepare_folder(path.parent)
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError("it is read-only, so it cannot be updated", path)
    if pins_path(path).exists():
        read_pins(pins_path(path))
        for other in _others_with_the_same_pins(path):
            raise InputError(f"{other} keeps its cases in {pins_path(path).name} too. Give one another name.", path)


def _text_now(path: Path) -> str:
    return read_text(path, MOST_BYTES) if path.exists() else ""


def _write(baseline: Baseline, repinning: Repinning) -> None:
    path, pins_file = baseline.path, repinning.file()
    # The pins are replaced first, because the lock is on the YAML file and ends with it.
    with replacing(path.resolve()) as draft, replacing(pins_path(path).resolve()) as pins_draft:
        draft.write_text(rewritten(baseline, repinning, pins_file), encoding="utf-8")
        pins_file.write(pins_draft)
        try:
            read_yaml(draft, MOST_BYTES).parse(BaselineFile)
        except InputError as error:
            raise InputError(f"not updated, as it could not be read again: {error.cause}", path) from None
        if _text_now(path) != (baseline.document.text if baseline.document else ""):
            raise _Edited


def _notes(baseline: Baseline, repinning: Repinning) -> Iterator[str]:
    if baseline.distrusted:
        yield (
            f"Pins that did not belong to the baseline were dropped ({baseline.distrusted[0]}). "
            "If this run was only a part of what you gate, update with the rest too."
        )
    for key, entries in repinning.pins.items():
        if emptied := [name for name, cases in entries.items() if not cases and baseline.pins.get(key, {}).get(name)]:
            others = f", nor as {len(emptied) - 1:,} more do" if emptied[1:] else ""
            yield (
                f"{key}: no case now fails as '{emptied[0]}' says{others}. "
                "The baseline keeps such an entry for its notes, until its cases pass or you delete it."
            )


def update_baseline(path: Path, run: Run) -> list[str]:
    """Applies the run to the baseline as it is now, with any edit or other update since the run began.

    A backend whose run is incomplete changes nothing. Returns sentences on what was left out, kept and written.
    """
    reasons = {info.backend: why_backend_is_incomplete(run, info) for info in run.header.backends if info.usable}
    notes = [f"The baseline was not updated for {backend}: {why}" for backend, why in reasons.items() if why]
    complete = [info for info in run.header.backends if info.usable and not reasons[info.backend]]
    while complete:
        with suppress(_Edited), locked(path, updating=True):
            baseline = read_locked(path, run.header.selection.seed, updating=True)
            keys = {info.backend: baseline.key_of(info) for info in complete}
            if len(set(keys.values())) < len(keys):
                raise InputError(
                    "two backends of this run share an entry, as versions of one do. Update with one.", path
                )
            repinning = Repinning(baseline, run, keys)
            _write(baseline, repinning)
            written = f"This run was taken into {path.name} and {pins_path(path).name}. Commit both."
            return [*notes, *_notes(baseline, repinning), written]
    return notes
