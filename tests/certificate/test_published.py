"""A published version of a profile never changes, so that its certificates verify in every later release."""

import os
import shutil
import subprocess
import sys

import pytest

from opconform.certificate.published import describe_profile, read_record, record_path, spec_digest
from opconform.spec.profiles import profile_names, profile_versions
from opconform.yamlfile import read_yaml
from support.bundles import FROZEN
from support.commands import ROOT

LABELS = [profile.label for name in profile_names() for profile in profile_versions(name)]


@pytest.mark.parametrize("label", LABELS)
def test_a_published_version_has_the_cases_that_it_was_published_with(label):
    advice = "Its specs or cases changed. See 'Versions of profiles' in docs/certification.md."
    assert describe_profile(label) == read_record(label), advice


def test_no_published_version_was_removed():
    assert {path.stem for path in record_path("any").parent.glob("*.json")} == set(LABELS)


def test_a_specs_digest_follows_its_meaning_alone(tmp_path):
    text = (ROOT / "specs/Clip.yaml").read_text()

    def digest(changed):
        (tmp_path / "spec.yaml").write_bytes(changed.encode())
        return spec_digest(read_yaml(tmp_path / "spec.yaml"))

    assert digest("\ufeff# More.\r\n" + text.replace("\n", "\r\n").replace("The prose", "The text")) == digest(text)
    assert digest(text.replace("may_refuse: true", "may_refuse: false", 1)) != digest(text)


def test_a_certificate_outlives_a_new_version_of_its_profile(tmp_path):
    """The documented steps, in a copy of the project."""
    for folder in ("src", "specs", "cases", "backends", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))

    def python(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(tmp_path / "src")}
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)

    def count(profile):
        return python("-m", "opconform", "list", "--profile", profile, "--case", "Clip/11/*/unit").stdout.count("\n")

    verify = ("-m", "opconform", "verify", FROZEN / "bundle.zip", "--key", FROZEN / "key.pub")
    assert python("scripts/profiles.py", "bump", "onnx-core").returncode == 0
    spec = tmp_path / "specs/Clip.yaml"
    spec.write_text(spec.read_text().replace("  unit: {min: -1, max: 1}\n", ""))
    (tmp_path / "cases/pinned/Clip.yaml").unlink()
    template = tmp_path / "specs/templates/conversion.yaml"
    template.write_text(template.read_text() + "lowest_opset: 6\n")
    assert "Recorded onnx-core@" in python("scripts/profiles.py", "record").stdout
    assert count("onnx-core") == 0 < count("onnx-core@1")
    assert python(*verify).returncode == 0

    # core was not given a new version, so it can no longer be certified.
    python("-m", "opconform", "keygen", "--out", "key")
    done = python(
        "-m", "opconform", "certify", "-b", "onnx-reference", "--profile", "core", "--key", "key", "--out", "o"
    )
    assert (done.returncode, "is not the spec that core@" in done.stderr) == (2, True)
