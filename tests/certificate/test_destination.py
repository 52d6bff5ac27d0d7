"""`certify --out` replaces only a certificate as opconform wrote it."""

import shutil
import zipfile

import pytest

from opconform.certificate.destination import check_replaceable, put_in_place
from opconform.errors import InputError
from support.bundles import ACME, FROZEN, Bundle


def _zip_of_the_user(path):
    with zipfile.ZipFile(path, "w") as target:
        target.writestr("thesis.tex", "Years of work.")


def _bundle_with(files):
    def make(path):
        bundle = Bundle(FROZEN / "bundle.zip")
        bundle.files |= files
        bundle.save(path)

    return make


NOT_OURS = {
    "a zip": _zip_of_the_user,
    "a text": lambda path: path.write_text("notes"),
    "a folder": lambda path: path.mkdir(),
    "a link to nothing": lambda path: path.symlink_to("elsewhere"),
    "a bundle with a file added": _bundle_with({"notes.txt": b"Sent in May."}),
    "a bundle with a file edited": _bundle_with({"certificate.html": b"<p>Translated."}),
    "another tool's attestation": _bundle_with({"statement.dsse.json": b"{}"}),
}


@pytest.mark.parametrize("name", NOT_OURS)
def test_what_opconform_did_not_write_is_kept(tmp_path, name):
    (tmp_path / "draft").write_text("new")
    NOT_OURS[name](tmp_path / "out.zip")
    with pytest.raises(InputError, match="will not be replaced"):
        put_in_place(tmp_path / "draft", tmp_path / "out.zip")
    assert (tmp_path / "draft").exists()


def test_an_earlier_certificate_is_replaced_through_its_link(tmp_path, issued):
    check_replaceable(issued)
    shutil.copy(FROZEN / "bundle.zip", tmp_path / "may.zip")
    (tmp_path / "latest.zip").symlink_to("may.zip")
    (tmp_path / "draft").write_text("new")
    put_in_place(tmp_path / "draft", tmp_path / "latest.zip")
    assert ((tmp_path / "latest.zip").is_symlink(), (tmp_path / "may.zip").read_text()) == (True, "new")


@pytest.mark.parametrize("name", ["out.zip", "out-report/certificate.html", "out-report/badge.svg"])
def test_certify_refuses_before_it_runs(opconform, keys, tmp_path, name):
    (tmp_path / "out-report").mkdir()
    _zip_of_the_user(tmp_path / name)
    before = (tmp_path / name).read_bytes()
    done = opconform("certify", "-b", ACME, "--profile", "onnx-core", "--key", keys.path, "--out", "out.zip")
    assert (done.returncode, name in done.stderr, "Running" in done.stderr) == (2, True, False)
    assert (tmp_path / name).read_bytes() == before
