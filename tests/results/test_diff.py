import pytest

from opconform.errors import InputError
from opconform.results.diff import compare
from support.commands import opconform
from support.runs import HOSTILE, backend, result, run_of, saved

A, B, ANCHOR = (f"Clip/13/float32/{name}" for name in "abc")


def run_with(outcome, digest="1", **header):
    return run_of(result(A, outcome, digest=digest), result(ANCHOR), **header)


@pytest.mark.parametrize(
    ("old", "new", "digest", "kinds", "status"),
    [
        ("pass", "pass", "1", [], 0),
        ("wrong-value", "wrong-value", "1", [], 0),
        ("unsupported", "unsupported", "1", [], 0),
        ("pass", "crash", "1", ["broke"], 1),
        ("unsupported", "wrong-value", "1", ["broke"], 1),
        ("pass", "unsupported", "1", ["dropped"], 1),
        ("error", "pass", "1", ["fixed"], 0),
        ("unsupported", "pass", "1", ["gained"], 0),
        ("error", "unsupported", "1", ["declined"], 0),
        ("error", "crash", "1", ["fails-differently"], 0),
        ("wrong-value", "wrong-value", "2", ["fails-differently"], 0),
        ("pass", "pass", "2", ["answer-changed"], 0),
        ("pass", "not-run", "1", [], 3),
        ("not-run", "error", "1", [], 3),
    ],
)
def test_each_change_has_its_kind_and_status(old, new, digest, kinds, status):
    difference = compare(run_with(old), run_with(new, digest))
    assert ([change.kind for change in difference.changes], difference.status) == (kinds, status)


def test_answers_on_other_data_are_not_compared():
    difference = compare(run_with("pass"), run_with("pass", "2", selection={"seed": 1}))
    assert (difference.changes, "seeds differ" in difference.notes[0]) == ([], True)


def test_backends_pair_by_name_and_options_whatever_the_version():
    def release(version, outcome):
        plain, other = f"one=={version}", f"one=={version},fast=1"
        infos = [backend(plain, name="one"), backend(other, name="one", options={"fast": "1"})]
        return run_of(result(A, "pass", plain), result(A, outcome, other), backends=infos)

    (change,) = compare(release(1, "pass"), release(2, "error")).changes
    assert [info.backend for info in change.backends] == ["one==1,fast=1", "one==2,fast=1"]


@pytest.mark.parametrize(("other", "lacking"), [(result(A, backend="two"), "backend"), (result(B), "case")])
def test_runs_with_nothing_in_common_are_refused(other, lacking):
    with pytest.raises(InputError, match=f"no {lacking}"):
        compare(run_of(result(A)), run_of(other))


def test_what_is_on_one_side_only_is_named():
    notes = compare(run_of(result(A), result(A, backend="two")), run_of(result(A), result(B, "error"))).notes
    assert notes == ["two is only in the old run.", "one: 1 case only in the new run, 1 failing."]


def test_a_backend_that_dropped_out_makes_it_incomplete():
    old = run_of(result(A), result(A, backend="two"))
    new = run_of(result(A), backends=[backend(), backend("two", usable=False, requested=False, reason="no driver")])
    assert (compare(old, new).status, compare(old, new).incomplete) == (3, ["two is no longer usable: no driver"])


def test_the_command_shows_a_regression_on_the_terminal_and_as_a_page(tmp_path):
    saved(run_of(result(A), result(B, "error", message=HOSTILE)), tmp_path / "old")
    saved(run_of(result(A, "wrong-value"), result(B), backends=[backend(version="2.0")]), tmp_path / "new")
    done = opconform("diff", "old", "new", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "new/diff.html")
    page = (tmp_path / "new/diff.html").read_text()
    for text in (done.stdout, page):
        assert text.index("Broke") < text.index("x = nan: expected y = 0.0, got 7.0") < text.index("Fixed")
        assert "one 1.0 to 2.0: 1 Clip case, in float32" in text
        assert "\x1b" not in text
    assert "<img" not in page


def test_two_spellings_of_an_adapters_path_pair():
    difference = compare(run_of(result(A, backend="toy.py")), run_of(result(A, "error", "./toy.py")))
    assert ([change.kind for change in difference.changes], difference.status) == (["broke"], 1)


@pytest.mark.parametrize(
    ("extra", "status"),
    [(result(A, "error", "two"), 1), (result(B, "error"), 1), (result(A, "pass", "two"), 0), (result(B), 0)],
)
def test_a_failure_with_nothing_to_compare_with_is_not_green(extra, status):
    fewer, more = run_of(result(A)), run_of(result(A), extra)
    assert (compare(fewer, more).status, compare(more, fewer).status) == (status, 0)
