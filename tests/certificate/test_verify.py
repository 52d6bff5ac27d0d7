"""Each way of tampering with a bundle is refused, with its cause."""

import base64
import json
import struct
import zipfile

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from opconform.certificate import archive
from opconform.certificate.claim import read_claim
from opconform.certificate.invalid import InvalidBundle
from opconform.certificate.keys import read_public_key
from opconform.certificate.verify import verify_bundle
from opconform.engine import examiner
from opconform.rules import NEWEST_RULES
from support.bundles import ACME, ENVELOPE, FROZEN, Bundle
from support.commands import ROOT

ALONE = "Clip/11/float32/both/constant/len259"
CHAIN = "Clip/11/float32/both/constant/after-relu"
JUDGING_SPEC = f"specs/rules-{NEWEST_RULES}/Clip.yaml"


@pytest.fixture
def bundle(issued):
    return Bundle(issued)


@pytest.fixture
def refused(keys, tmp_path):
    def check(bundle, cause):
        with pytest.raises(InvalidBundle, match=cause):
            verify_bundle(bundle.save(tmp_path / "b.zip") if isinstance(bundle, Bundle) else bundle, keys.public)

    return check


def test_the_frozen_certificate_still_verifies():
    certificate = verify_bundle(FROZEN / "bundle.zip", read_public_key(FROZEN / "key.pub")).certificate
    assert (certificate.profile, certificate.seed) == ("onnx-core@1", 7)
    assert certificate.claim == read_claim(FROZEN / "claim.yaml").claim
    assert certificate.verdict.startswith("Conforms with waivers to onnx-core@1, narrowed to dtypes float32 and opsets")


def test_an_honest_bundle_survives_being_zipped_and_signed_again(bundle, keys, tmp_path):
    """So the refusals below are for the tampering, and not for the way in which it was done."""
    bundle.files["specs/Clip.yaml"] = b"# a comment\r\n" + bundle.files["specs/Clip.yaml"].replace(b"\n", b"\r\n")
    bundle.set_lines("observations.jsonl", bundle.lines("observations.jsonl"))
    bundle.sign(keys.private)
    bundle.files["specs/"] = b""
    assert bundle.statement["_type"] == "https://in-toto.io/Statement/v1"
    assert verify_bundle(bundle.save(tmp_path / "b.zip"), keys.public).cases[ALONE].standing == "passed"


def test_every_file_is_covered_by_the_signature(issued, refused):
    for name in Bundle(issued).files.keys() - {ENVELOPE}:
        bundle = Bundle(issued)
        data = bundle.files[name]
        bundle.files[name] = bytes([data[0] ^ 1]) + data[1:]
        refused(bundle, f"{name} was changed")
        del bundle.files[name]
        refused(bundle, f"{name} was signed, and is missing")


def test_an_added_file(bundle, refused):
    bundle.files["README.txt"] = b"Certified for everything."
    refused(bundle, "README.txt was added")


def test_a_changed_or_missing_statement(bundle, refused):
    bundle.certificate["claim"]["waivers"] = []
    payload = base64.b64encode(json.dumps(bundle.statement).encode()).decode()
    envelope = json.loads(bundle.files[ENVELOPE])
    for changed, cause in [({"payload": payload}, "changed after it was signed"), ({"signatures": []}, "malformed")]:
        bundle.files[ENVELOPE] = json.dumps(envelope | changed).encode()
        refused(bundle, cause)
    del bundle.files[ENVELOPE]
    refused(bundle, f"{ENVELOPE} is missing")


def test_another_key(bundle, refused):
    bundle.sign(Ed25519PrivateKey.generate())
    refused(bundle, "not by the key given")


def _wrong_output(bundle):
    bundle.files["outputs/Clip.bin"] = bundle.files["outputs/Clip.bin"][:-4] + struct.pack("<f", 1234.5)


def _dropped_case(bundle):
    lines, line = bundle.take_outputs(ALONE)
    bundle.set_lines("observations.jsonl", [other for other in lines if other is not line])


def _said(case, **fields):
    def forge(bundle):
        lines, line = bundle.take_outputs(case)
        line.update(fields)
        bundle.set_lines("observations.jsonl", lines)

    return forge


def _set(*keys, to):
    def forge(bundle):
        target = bundle.statement
        for key in keys[:-1]:
            target = target[key]
        target[keys[-1]] = to

    return forge


def _dropped_result(bundle):
    bundle.set_lines("results.jsonl", [line for line in bundle.lines("results.jsonl") if line.get("case") != ALONE])


def _later_profile_by_rules_1(bundle):
    bundle.statement["predicateType"] = "urn:opconform:certificate:1"
    bundle.certificate.update(format=1, rules=1, profile="onnx-reductions@2")


def _huge_output(bundle):
    bundle.replace("observations.jsonl", b'"shape":[131]', b'"shape":[131,1000000000000]')


FORGERIES = {
    "wrong output": (_wrong_output, "earn no certificate. Clip: wrong-value in 1 case"),
    "weakened spec": (
        lambda bundle: bundle.replace("specs/Clip.yaml", b"when: lo > hi", b"when: lo != hi"),
        "specs/Clip.yaml is not the published spec",
    ),
    "weakened judging spec": (
        lambda bundle: bundle.replace(JUDGING_SPEC, b"when: lo > hi", b"when: lo != hi"),
        f"{JUDGING_SPEC} is not the published spec of rules",
    ),
    "dropped judging spec": (lambda bundle: bundle.files.pop(JUDGING_SPEC), f"{JUDGING_SPEC} is missing"),
    "no digests of judging specs": (_set("predicate", "judging_specs", to={}), "not the published ones of rules"),
    "earlier rules": (_set("predicate", "rules", to=1), "no certificate of format 2 was judged by rules 1"),
    "later rules": (_set("predicate", "rules", to=99), "rules 99, which this release does not know"),
    "earlier format": (_set("predicate", "format", to=1), "type is not that of its format"),
    "later profile by rules 1": (_later_profile_by_rules_1, "newer than rules 1"),
    "pass called unjudged": (
        lambda bundle: bundle.replace("results.jsonl", b'"outcome": "pass"', b'"outcome": "unjudged"'),
        'records "unjudged" for',
    ),
    "other spec digests": (_set("predicate", "specs", "specs/Clip.yaml", to="0" * 64), "digests of specs"),
    "dropped spec": (lambda bundle: bundle.files.pop("specs/Relu.yaml"), "specs/Relu.yaml is missing"),
    "added file": (lambda bundle: bundle.files.update({"award.html": b"Gold"}), "award.html has no place"),
    "dropped case": (_dropped_case, f"{ALONE} is inside the claim, and is missing"),
    "dropped result": (_dropped_result, f"{ALONE} is missing from results.jsonl"),
    "pass without outputs": (_said(ALONE, status="ran"), "Clip: error in 1 case"),
    "refusal called allowed": (_said(ALONE, status="unsupported", turned_down=True), "unsupported in 1 case"),
    "lack of an op not in it": (_said(CHAIN, status="unsupported", lacking="Conv"), "unsupported in 1 case"),
    "lack of the op itself": (_said(CHAIN, status="unsupported", lacking="Clip"), "unsupported in 1 case"),
    "crash called a lack": (_said(CHAIN, status="crash", lacking="Relu"), "crash in 1 case"),
    "refusal left uncounted": (_said(CHAIN, status="unsupported", lacking="Relu"), 'records "pass" for'),
    "waived case called a pass": (
        lambda bundle: bundle.replace("results.jsonl", b'"outcome": "unsupported"', b'"outcome": "pass"'),
        'records "pass" for',
    ),
    "wider claim": (
        _set("predicate", "claim", "opsets", to=[11, 12]),
        "inside the claim, and is missing",
    ),
    "hidden waiver": (_set("predicate", "claim", "waivers", to=[]), "earn no certificate"),
    "other seed": (_set("predicate", "seed", to=1), "other inputs or seed"),
    "other profile": (_set("predicate", "profile", to="core@1"), "specs/Print.yaml is missing"),
    "unknown version": (_set("predicate", "profile", to="onnx-core@99"), "no profile that this release knows"),
    "unpinned profile": (_set("predicate", "profile", to="onnx-core"), "NAME@VERSION"),
    "later format": (_set("predicateType", to="urn:opconform:certificate:3"), "this release does not know"),
    "other counts": (_set("predicate", "summary", "total", "waived", to=0), "counts are not"),
    "other verdict": (_set("predicate", "verdict", to="Conforms to onnx-core@1."), "verdict is not the one"),
    "other page": (
        lambda bundle: bundle.replace("certificate.html", b"Narrowed", b"Whole"),
        "certificate.html does not",
    ),
    "other badge": (
        lambda bundle: bundle.replace("badge.svg", b"conforms, narrowed", b"conforms"),
        "badge.svg does not",
    ),
    "huge output": (_huge_output, "size past the limit"),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_signed_with_the_right_key(bundle, keys, refused, name):
    forge, cause = FORGERIES[name]
    forge(bundle)
    bundle.sign(keys.private)
    refused(bundle, cause)


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.9999])
def test_a_truncated_file(issued, refused, tmp_path, share):
    whole = issued.read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[: int(share * len(whole))])
    refused(tmp_path / "cut.zip", "truncated")


def test_damage_anywhere_in_the_compressed_data(issued, refused, tmp_path):
    whole = issued.read_bytes()
    for place in range(100, len(whole) - 3_000, len(whole) // 20):
        (tmp_path / "b.zip").write_bytes(whole[:place] + bytes(range(200)) + whole[place + 200 :])
        refused(tmp_path / "b.zip", "damaged|changed")


@pytest.mark.parametrize("name", ["../escape", "specs/../../escape", "/escape", "..\\escape", "C:escape"])
def test_an_unsafe_path(bundle, keys, refused, name):
    bundle.files[name] = b"x"
    bundle.sign(keys.private)
    refused(bundle, "unsafe path")


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_file_that_is_there_twice(bundle, refused, tmp_path):
    with zipfile.ZipFile(bundle.save(tmp_path / "b.zip"), "a") as target:
        target.writestr("certificate.html", bundle.files["certificate.html"])
    refused(tmp_path / "b.zip", "more than once")


def test_absurd_sizes_are_refused_unread(bundle, refused, tmp_path):
    path = bundle.save(tmp_path / "b.zip")
    with zipfile.ZipFile(path, "a") as target:
        target.writestr("bomb.bin", b"")
        target.getinfo("bomb.bin").file_size = 2**40
    refused(path, "bomb.bin unpacks to a size of 1,048,576 MiB")
    with path.open("ab") as file:
        file.truncate(archive.ARCHIVE_BYTES + 1)
    refused(path, "larger than the limit")
    bundle.files |= {f"f{number}": b"" for number in range(archive.FILES)}
    refused(bundle, "past the limit of 4,096 files")


def test_the_command_says_what_is_on_trust_and_replays_a_sample(opconform, issued, keys):
    done = opconform("verify", issued, "--key", keys.public_path, "--seed", 0, "--replay", ACME, "--sample", 20)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "on the vendor's word: It lacks Conv" in done.stdout
    assert "The DMA engine" in done.stdout
    assert "Replayed 20 cases" in done.stdout


def test_a_replay_on_a_device_that_is_wrong_contradicts_the_certificate(opconform, issued, keys, tmp_path):
    source = (ROOT / "backends/onnx_reference/adapter.py").read_text()
    wrong = source.replace("list(evaluator.run(None, inputs))", "[-y for y in evaluator.run(None, inputs)]")
    assert wrong != source
    (tmp_path / "adapter.py").write_text(wrong)
    done = opconform("verify", issued, "--key", keys.public_path, "--replay", tmp_path, "--sample", 30)
    assert done.returncode == 1
    assert "is certified as a pass, and here is wrong-value" in done.stdout


def test_a_fault_in_opconform_is_not_called_the_bundles(opconform, issued, keys, monkeypatch):
    monkeypatch.setattr(examiner, "expect", lambda *_: 1 / 0)
    done = opconform("verify", issued, "--key", keys.public_path)
    assert (done.returncode, done.stdout.startswith("Not verified: "), "ZeroDivision" in done.stdout) == (3, True, True)


def test_the_commands_statuses(opconform, issued, keys, tmp_path):
    for arguments, status, words in [
        ((issued, "--key", FROZEN / "key.pub"), 1, "Not valid: the signature is not by the key given"),
        ((issued, "--key", keys.public_path, "--seed", 5), 1, "Not valid: it was run with seed 0, not 5"),
        ((tmp_path / "absent.zip", "--key", keys.public_path), 2, "no such file"),
    ]:
        done = opconform("verify", *arguments)
        assert (done.returncode, words in done.stdout + done.stderr) == (status, True)
