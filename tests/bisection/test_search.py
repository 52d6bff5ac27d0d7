"""The order in which releases are tried, on made-up histories."""

import math
from itertools import combinations, pairwise

import pytest

from opconform.bisection.history import History
from opconform.bisection.search import next_place
from opconform.bisection.wording import account

STATES = {".": "right", "x": "wrong", "s": "skipped"}


def search(truth):
    states = {}
    while (place := next_place(len(truth), states, [states])) is not None:
        assert place not in states
        states[place] = STATES[truth[place]]
    return states


def changes(states):
    return [(change.before, change.after) for change in History(states, {}, None).changes]


def true_changes(truth):
    judged = [place for place, mark in enumerate(truth) if mark != "s"]
    return [(before, after) for before, after in pairwise(judged) if truth[before] != truth[after]]


@pytest.mark.parametrize("count", [1, 2, 3, 7, 36, 100])
def test_both_ends_of_a_fault_are_found_in_a_logarithmic_number_of_tries(count):
    steps = math.ceil(math.log2(count))
    widest_gap = math.ceil(count / max(2 * steps, 1))
    for start, end in combinations(range(count + 1), 2):
        truth = "." * start + "x" * (end - start) + "." * (count - end)
        states = search(truth)
        assert len(states) <= 3 * steps + 2, truth
        if end - start >= widest_gap or start == 0 or end == count:
            assert changes(states) == true_changes(truth), truth


@pytest.mark.parametrize(
    "truth",
    [
        "s" * 21 + "x" + "." * 14,  # only the first release that has the op is wrong
        "." * 9 + "s" * 4 + "x" * 23,
        "." * 9 + "ss.sxss" + "x" * 20,
        "x" * 8 + "." * 9 + "x" * 10 + "." * 9,
        "." * 20 + "x" + "s" * 15,
    ],
)
def test_skipped_releases_and_returning_faults(truth):
    assert changes(search(truth)) == true_changes(truth)


def test_many_releases_that_cannot_load_the_model_are_not_all_tried():
    states = search("s" * 900 + "x" * 100)
    assert min(place for place, state in states.items() if state == "wrong") == 900
    assert len(states) <= 20


def test_a_long_run_of_skipped_releases_within_a_change_is_only_sampled():
    states = search("." * 100 + "s" * 800 + "x" * 100)
    assert changes(states) == [(99, 900)]
    assert len(states) <= 50


def test_a_change_behind_skipped_releases_is_not_pinned_on_one():
    history = History(search("..ssxx"), {2: "no wheel", 3: "no wheel"}, None, ["case"])
    text = "\n".join(account("Bisection", list("abcdef"), [history], is_finished=True))
    assert "skipped  c, d (no wheel)" in text
    assert "Brought by a release from c to e, as some were skipped: the last right release is b" in text
