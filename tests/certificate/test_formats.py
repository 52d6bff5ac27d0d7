"""A certificate is verified by the rules and in the words of its own time."""

import re

import numpy as np
import pytest

from opconform.certificate.grounds import Ground
from opconform.certificate.keys import key_id, read_public_key
from opconform.certificate.published import judging_documents
from opconform.certificate.verify import verify_bundle
from opconform.certificate.wording import ground_sentence
from opconform.rules import NEWEST_RULES
from opconform.sources.catalogue.selection import Selection, select
from support.bundles import FROZEN, Bundle
from support.commands import ROOT

RELEASED_WORDS = {
    Ground("extension", "lod"): "The extension 'lod' is optional.",
    Ground("outside-onnx", "Print"): "ONNX does not define Print.",
    Ground("old-version"): "A backend that does not read ONNX runs only each op's newest version.",
    Ground("spec", "Clip"): "The spec of Clip lets a backend refuse these arguments.",
    Ground("mapping", "Clip", "{No}" * 51): f"Its mapping declines Clip: {'{No}' * 49}{{...",
    Ground("lacking", "Conv"): "It lacks Conv, in the dtype or opset that these chains need.",
}
SECOND_OLD_VERSION = "The backend does not read ONNX, and its mapping does not express this older version of the op."


@pytest.mark.parametrize("certificate_format", [1, 2])
def test_the_words_of_a_format_never_change(certificate_format):
    words = RELEASED_WORDS | ({Ground("old-version"): SECOND_OLD_VERSION} if certificate_format == 2 else {})
    assert {ground: ground_sentence(ground, certificate_format) for ground in words} == words


def test_a_released_certificate_of_a_mapping_with_printed_records_and_odd_text():
    folder = FROZEN.with_name("certificate-1-mapped")
    verified = verify_bundle(folder / "bundle.zip", read_public_key(folder / "key.pub"))
    certificate = verified.certificate
    assert (certificate.format, certificate.rules, certificate.implementation.route) == (1, 1, "mapping")
    assert (certificate.summary.ops["Print"].passed, len(certificate.summary.refusals)) == (58, 4)
    assert verified.newest.rejected == verified.newest.not_run == []


def test_a_released_certificate_stays_valid_and_is_told_what_todays_rules_reject(opconform, keys, tmp_path):
    """A float16 sum of 131 terms is put off by 2%, which only rules 1 allow."""
    bundle = Bundle(FROZEN.with_name("certificate-1-reductions") / "bundle.zip")
    off = "ReduceSum/13/float16/last/constant/3x131"

    def two_percent_more(data):
        sums = np.frombuffer(data, "<f2")
        return np.where(sums > 600, sums * 1.02, sums).astype("<f2").tobytes()  # the others are whole, and so exact

    bundle.change_outputs(off, two_percent_more)
    bundle.replace("certificate.html", bundle.certificate["key"].encode(), key_id(keys.public).encode())
    bundle.certificate["key"] = key_id(keys.public)
    bundle.sign(keys.private)
    done = opconform("verify", bundle.save(tmp_path / "b.zip"), "--key", keys.public_path)
    assert (done.returncode, "356 cases, judged again from the raw outputs by rules 1" in done.stdout) == (0, True)
    counts = re.search(r"Today's rules \(\d+\) reject (\d+) of its 356 passes, and leave \d+ unjudged", done.stdout)
    rejected = done.stdout.partition("Rejected today:")[2].split()
    assert (off in rejected, int(counts[1])) == (True, len(rejected))


def test_a_new_certificate_holds_the_specs_that_made_its_cases_and_those_that_judged_them(issued):
    bundle = Bundle(issued)
    assert bundle.statement["predicateType"] == "urn:opconform:certificate:2"
    assert (bundle.certificate["profile"], bundle.certificate["rules"]) == ("onnx-core@1", NEWEST_RULES)
    assert bundle.files["specs/Conv.yaml"] == (ROOT / "specs/kept/1/Conv.yaml").read_bytes()
    assert bundle.files[f"specs/rules-{NEWEST_RULES}/Conv.yaml"] == (ROOT / "specs/Conv.yaml").read_bytes()
    assert f"specs/rules-{NEWEST_RULES}/Conv.yaml" in bundle.certificate["judging_specs"]
    assert f"Rules {NEWEST_RULES}".encode() in bundle.files["certificate.html"]
    assert bundle.certificate["implementation"]["name"] == "acme_npu"
    for signed in (bundle.files["certificate.html"].decode(), bundle.files["results.jsonl"].decode(), bundle.statement):
        assert str(ROOT) not in str(signed)


def test_the_specs_that_judge_include_those_that_a_meaning_calls(library):
    suite = select(Selection(cases=("LayerNormalization/17/float32-float32/axes",)), library)
    assert {"specs/LayerNormalization.yaml", "specs/ReduceMean.yaml"} <= judging_documents(suite).keys()


def test_the_frozen_certificate_of_format_2_still_verifies():
    """It fails if the specs of rules 2 change before they are kept: see 'Versions of profiles' in the docs."""
    folder = FROZEN.with_name("certificate-2")
    certificate = verify_bundle(folder / "bundle.zip", read_public_key(folder / "key.pub")).certificate
    total = certificate.summary.total
    assert (certificate.format, certificate.rules, certificate.profile) == (2, 2, "onnx-core@1")
    assert (total.passed, total.unjudged, total.refused, total.waived) == (80, 1, 3, 1)
