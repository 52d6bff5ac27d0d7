"""A published version of a profile never changes, so that its certificates verify in every later release."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter, defaultdict

import pytest

from opconform.certificate.published import OpCases, published_suite, record_path, spec_digest
from opconform.graph.digest import case_digest, joint_digest
from opconform.rules import NEWEST_RULES
from opconform.spec.profiles import load_profile, profile_names, profile_versions
from opconform.yamlfile import read_yaml
from support.commands import ROOT

LABELS = [profile.label for name in profile_names() for profile in profile_versions(name)]


# test_released.py holds the bytes of a share of the first kept cases on every commit.
@pytest.mark.parametrize("kept", [None, *(pytest.param(n, marks=pytest.mark.thorough) for n in range(1, NEWEST_RULES))])
def test_a_published_version_has_the_cases_that_it_was_published_with(kept, thorough):
    """Profiles that draw on the same specs share most cases, so each is built once."""
    digests = {}
    for label in [label for label in LABELS if load_profile(label).kept == kept]:
        (suite, record), by_op = published_suite(label, seed=0), defaultdict(list)
        assert Counter(plan.op for plan in suite.plans) == {op: of.cases for op, of in record.ops.items()}, label
        tried = set(record.ops) & set([*suite.library.ops, *suite.library.patterns][:: 1 if thorough else 12])
        for plan in sorted((plan for plan in suite.plans if plan.op in tried), key=lambda plan: plan.id):
            digests[plan.id] = digests.get(plan.id) or case_digest(suite.build(plan))
            by_op[plan.op].append(digests[plan.id])
        found = {op: OpCases(cases=len(of_op), digest=joint_digest(of_op)) for op, of_op in by_op.items()}
        assert found == {op: record.ops[op] for op in tried}, (
            f"The cases of {label} changed. See 'Versions of profiles' in docs/development.md."
        )


def test_no_published_version_was_removed():
    assert {path.stem for path in record_path("any").parent.glob("*.json")} == set(LABELS)


def test_a_specs_digest_follows_its_meaning_alone(tmp_path):
    text = (ROOT / "specs/Clip.yaml").read_text()

    def digest(changed):
        (tmp_path / "spec.yaml").write_bytes(changed.encode())
        return spec_digest(read_yaml(tmp_path / "spec.yaml"))

    assert digest("\ufeff# More.\r\n" + text.replace("\n", "\r\n").replace("The prose", "The text")) == digest(text)
    assert digest(text.replace("may_refuse: true", "may_refuse: false", 1)) != digest(text)


@pytest.mark.thorough
def test_a_certificate_outlives_a_new_version_of_its_profile(tmp_path):
    """The documented steps, in a copy of the project whose only live profile is a small one."""
    for folder in ("src", "specs", "cases", "backends", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    profiles = tmp_path / "specs/profiles"
    for profile in (profile_versions(name)[-1] for name in profile_names()):
        if profile.kept is None:
            (profiles / f"{profile.name}.yaml").unlink()
            for older in profiles.glob(f"{profile.name}@*"):
                older.unlink()
    (profiles / "small.yaml").write_text("format: 1\nname: small\nversion: 1\nsummary: One op.\nops: [Not]\n")

    def python(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(tmp_path / "src")}
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)

    def publish(*arguments):
        done = python("scripts/profiles.py", *arguments)
        return done.stdout + done.stderr

    def certify(profile):
        options = ("-b", "onnx-reference", "--profile", profile, "--key", "key", "--out", f"{profile}.zip")
        return python("-m", "opconform", "certify", *options)

    assert publish("record").startswith("Recorded small@1")
    python("-m", "opconform", "keygen", "--out", "key")
    assert certify("small").returncode == 0
    template = tmp_path / "specs/templates/unary.yaml"
    published = template.read_text()
    changed = published.replace("crossing: lean", "crossing: full")

    # Without the steps, the changed profile can be neither certified nor kept.
    template.write_text(changed)
    done = certify("small@1")
    assert (done.returncode, "is not the spec that small@1" in done.stderr) == (2, True)
    assert "small@1 has already changed" in publish("keep")
    assert "Run `keep` first" in publish("bump", "small")

    template.write_text(published)
    assert "with small@1" in publish("keep")
    assert "Started small@2" in publish("bump", "small")
    template.write_text(changed)
    assert publish("record", "--unreleased").startswith("Recorded small@2")
    first, second = (json.loads((tmp_path / f"cases/profiles/small@{n}.json").read_text()) for n in (1, 2))
    assert first["cases"] < second["cases"]
    assert python("-m", "opconform", "verify", "small.zip", "--key", "key.pub").returncode == 0
