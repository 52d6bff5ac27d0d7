"""The path under `certify --out`, where only an earlier certificate may be replaced."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from opconform.certificate import archive
from opconform.certificate.archive import open_archive
from opconform.certificate.envelope import unchecked_payload
from opconform.certificate.invalid import InvalidBundle, parsed
from opconform.certificate.statement import PREDICATE_TYPES, Outline, Subject
from opconform.errors import InputError
from opconform.files import prepare_folder


class _Contents(Outline):
    subject: list[Subject]


def _is_untouched_bundle(path: Path) -> bool:
    """Whether it holds just what its statement lists. Whose key signed that does not matter here."""
    try:
        with open_archive(path) as bundle:
            bundle.sha256(archive.ENVELOPE)  # reports damage
            contents = parsed(_Contents, unchecked_payload(bundle.read(archive.ENVELOPE)), "the statement")
            bundle.check_files(contents.subject)
    except InvalidBundle:
        return False
    return "predicate_type" in contents.model_fields_set and contents.predicate_type in PREDICATE_TYPES.values()


def check_replaceable(path: Path) -> None:
    """An empty file, such as `mktemp` makes, holds nothing to lose."""
    if os.path.lexists(path) and not (path.is_file() and (not path.stat().st_size or _is_untouched_bundle(path))):
        cause = "this is not a certificate as opconform wrote it, so it will not be replaced. Give another --out."
        raise InputError(cause, path)


@contextmanager
def draft_folder(path: Path) -> Iterator[Path]:
    """A temporary folder beside the bundle, from which a draft can take its place in one step."""
    check_replaceable(path)
    prepare_folder(beside := path.resolve().parent)
    with tempfile.TemporaryDirectory(dir=beside, prefix=f".{path.name}.") as folder:
        yield Path(folder)


def put_in_place(draft: Path, path: Path) -> None:
    """A link stays, and its target is replaced."""
    check_replaceable(path)  # again, because a run is long
    draft.replace(path.resolve())
