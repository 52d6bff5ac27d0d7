"""An export is judged whole or not at all: no edit of its manifest hides a failing case."""

import json
import shutil

import pytest

from opconform.api.stored_runs import judge_export
from opconform.backends.exported.manifest import case_folder
from opconform.errors import InputError
from opconform.exchange.export import export_suite
from opconform.exchange.returned import open_export
from opconform.sources.catalogue.selection import Selection, select
from support.commands import ROOT

RELEASED = ROOT / "tests/frozen/export-1-narrowed"
FAILING = "Clip/6/float16/negative/attribute/after-relu"
REFUSED = "Clip/6/float64/negative/attribute/after-relu"
EXCUSED = "Clip/13/float64/both/constant/after-conv"


def judged(folder):
    return {result.case: result for result in judge_export(folder, jobs=1).results}


def edit_manifest(folder, change):
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "cases")


@pytest.fixture
def fresh(tmp_path, library):
    """The same cases, exported today, with the same answers."""
    ids = tuple(json.loads((RELEASED / "manifest.json").read_text())["cases"])
    export_suite(select(Selection(cases=ids), library), tmp_path / "cases")
    answers_only = shutil.ignore_patterns("manifest.json", "model.onnx")
    return shutil.copytree(RELEASED, tmp_path / "cases", ignore=answers_only, dirs_exist_ok=True)


@pytest.mark.parametrize("export", ["released", "fresh"])
def test_an_export_is_judged_as_the_release_judged_it(request, export):
    results = judged(request.getfixturevalue(export))
    not_passed = {
        case: (result.outcome, result.allowed) for case, result in results.items() if result.outcome != "pass"
    }
    assert not_passed == {FAILING: ("error", False), REFUSED: ("unsupported", False), EXCUSED: ("unsupported", True)}
    assert len(results) == 8


def test_a_released_exports_selection_means_the_cases_of_that_time(library):
    returned = open_export(RELEASED)
    today = select(returned.suite.selection, library).plans
    assert any("ten-operands" in plan.id for plan in today)
    assert len(returned.suite.plans) < returned.selected < len(today)
    assert returned.suite.library.rules == library.rules
    assert returned.profile_and_seed("onnx-elementwise", None) == ("onnx-elementwise@1", 0)


def _deleted(manifest):
    del manifest["cases"][FAILING]


def _deselected(manifest):
    _deleted(manifest)
    manifest["selection"]["cases"] = list(manifest["cases"])


def _whole_opset_deleted(manifest):
    del manifest["cases"][FAILING], manifest["cases"][REFUSED]


def _set(**fields):
    return lambda manifest: manifest["cases"][FAILING].update(fields)


EDITS = {
    "deleted": (_deleted, "lacks 1 case of its selection, such as " + FAILING),
    "deleted from the selection too": (_deselected, "does not list it"),
    "deleted as a claim might have": (_whole_opset_deleted, "does not list it"),
    "called outside ONNX": (lambda manifest: manifest["cases"].update({FAILING: None}), "does not list it"),
    "given a refused case's folder": (_set(folder=case_folder(REFUSED)), "has another's folder"),
    "none left": (lambda manifest: manifest["cases"].clear(), "at least 1 item"),
    "another digest": (_set(digest="0" * 64), None),
    "another model": (_set(model="0" * 64), None),
    "another seed": (lambda manifest: manifest["selection"].update(seed=1), None),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_of_a_released_manifest(released, name):
    change, refusal = EDITS[name]
    edit_manifest(released, change)
    if refusal is None:
        assert judged(released)[FAILING].outcome == "not-run"
    else:
        with pytest.raises(InputError, match=refusal):
            open_export(released)


def test_a_case_deleted_with_its_folder(released):
    shutil.rmtree(released / case_folder(FAILING))
    edit_manifest(released, lambda manifest: manifest["cases"].update({FAILING: None}))
    assert judged(released)[FAILING].outcome == "not-run"
    edit_manifest(released, _deleted)
    with pytest.raises(InputError, match="lacks 1 case"):
        open_export(released)


def test_a_case_that_was_asked_for_by_id_is_due_whatever_a_claim_might_have_said(tmp_path):
    only_float16 = "Softmax/13/float16/default/plain/8x16"
    shutil.copy(ROOT / "tests/frozen/export-1-approximate/manifest.json", tmp_path)
    edit_manifest(tmp_path, lambda manifest: manifest["cases"].pop(only_float16))
    with pytest.raises(InputError, match=f"such as {only_float16}"):
        open_export(tmp_path)


def test_any_edit_of_a_new_manifest_is_refused(fresh):
    written = (fresh / "manifest.json").read_text()
    shutil.rmtree(fresh / case_folder(FAILING))
    more = [lambda manifest: manifest.pop("digest"), lambda manifest: manifest.update(format=1)]
    for change in [*(change for change, _ in EDITS.values()), *more]:
        (fresh / "manifest.json").write_text(written)
        edit_manifest(fresh, change)
        with pytest.raises(InputError, match=r"changed after it was exported|at least 1 item"):
            open_export(fresh)


def test_a_new_manifest_may_be_saved_again_in_another_layout(fresh):
    text = json.dumps(json.loads((fresh / "manifest.json").read_text()), indent=4, sort_keys=True)
    (fresh / "manifest.json").write_bytes(("\ufeff" + text.replace("\n", "\r\n")).encode())
    assert len(open_export(fresh).suite.plans) == 8


def test_a_case_that_is_listed_twice(released):
    text = (released / "manifest.json").read_text()
    (released / "manifest.json").write_text(text.replace('"cases": {', f'"cases": {{"{FAILING}": null,'))
    with pytest.raises(InputError, match=f"has '{FAILING}' more than once"):
        open_export(released)


def test_dropping_an_extension_does_not_excuse_its_cases(tmp_path, library):
    suite = select(Selection(cases=("Clip/13/int8/both/*/vector-bounds",)), library)
    export_suite(suite, tmp_path, ["vector-bounds"])
    edit_manifest(tmp_path, lambda manifest: (manifest.update(format=1, extensions=[]), manifest.pop("digest")))
    assert {result.outcome for result in judged(tmp_path).values()} == {"not-run"}


def test_no_stored_crash_is_left_unjudged(tmp_path, library):
    """A live backend that does nothing but die is given up on, after twelve cases."""
    suite = select(Selection(cases=("Neg/13/*/len67", "Abs/13/*/len67")), library)
    export_suite(suite, tmp_path)
    for model in tmp_path.glob("*/model.onnx"):
        model.with_name("crash.txt").write_text("signal 11")
    assert len(suite.plans) > 12
    assert {result.outcome for result in judged(tmp_path).values()} == {"crash"}


def test_export_leaves_a_folder_with_anything_in_it_alone(tmp_path, library):
    (tmp_path / "device.yaml").write_text("mine")
    with pytest.raises(InputError, match="not empty"):
        export_suite(select(Selection(cases=(FAILING,)), library), tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
