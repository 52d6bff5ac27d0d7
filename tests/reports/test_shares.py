"""Backends that were given unequal shares of two profiles, in one report."""

import pytest

from opconform.api.stored_runs import merge_runs
from opconform.reports.overview import Overview
from support.commands import opconform
from support.runs import result, run_of, saved

OPS = ("Abs", "Add", "Exp", "Neg")
PROFILES = {
    "all": [f"{op}/13/float32/{name}" for op in OPS for name in "abcd"],
    "patterns": [f"conv-relu/13/float32/{name}" for name in "abcd"],
}
COVERAGE = {op: {"allowed": ["float32"]} for op in OPS}


def buggy(case):
    """Right on the first case of each op, and crashing on the last of two."""
    return "crash" if case.startswith(("Add", "Exp")) and case.endswith("d") else "pass"


def runs(folder, backend, outcome, shard=None, **header):
    index, count = shard or (1, 1)
    return [
        saved(
            run_of(
                *(result(case, outcome(case), backend) for case in cases[index - 1 :: count]),
                selection={"profile": profile},
                profile=f"{profile}@1",
                shard=shard,
                coverage=COVERAGE,
                **header,
            ),
            folder / f"{backend}-{profile}-{index}",
        )
        for profile, cases in PROFILES.items()
    ]


@pytest.fixture
def whole(tmp_path):
    shy = runs(tmp_path, "shy", lambda case: "pass" if case.startswith("Abs") else "unsupported")
    return [*runs(tmp_path, "buggy", buggy), *shy]


def table(board):
    return [[own.rank, own.backend, *own.cells()[:-3], own.cells()[-2]] for own in board.standings]


def test_a_share_is_ranked_only_against_what_others_did_on_its_cases(tmp_path, whole):
    shares = [*runs(tmp_path, "twin", buggy, (1, 4)), *runs(tmp_path, "tiny", buggy, (1, 8))]
    report = merge_runs(whole, tmp_path / "out", shares)
    assert (report.status, report.why_incomplete) == (1, [])
    # The first three are one backend, so running less gains nothing, though the shares met none of its faults.
    assert table(report.overview.scoreboard) == [
        [1, "buggy", "60%", "100%", "100%", "4 of 4", "2 groups, 2 ops"],
        [2, "twin", "", "100%", "100%", "4 of 4", "none seen"],
        [3, "tiny", "", "", "100%", "2 of 2", "none seen"],
        [4, "shy", "20%", "20%", "33%", "1 of 4", "0"],
    ]
    summary = (tmp_path / "out/summary.md").read_text()
    for words in (
        r"all\@1 plus patterns\@1; a share of that on twin and tiny",
        "| Score on all 20 cases | on 5 cases | on 3 cases |",
        "Given 25% of the cases (shard 1/4), executed 100%",
        "Given all cases, executed 20%",
    ):
        assert words in summary


def test_a_share_excuses_neither_a_missing_shard_of_another_run_nor_its_own_interruption(tmp_path, whole):
    shares = [*runs(tmp_path, "twin", buggy, (1, 4)), *runs(tmp_path, "cut", buggy, (1, 4), finished=False)]
    report = merge_runs([*whole, *runs(tmp_path, "half", buggy, (1, 2))], tmp_path / "out", shares)
    reasons = ["half is missing shard 2/2", "cut did not finish its share, shard 1/4"]
    assert (report.status, report.why_incomplete) == (3, reasons)


def test_a_share_stays_one_when_it_is_merged_again(tmp_path, whole):
    shares = [word for folder in runs(tmp_path, "twin", buggy, (1, 4)) for word in ("--share", folder)]
    assert opconform("report", *whole[:2], *shares, "--out", tmp_path / "first").returncode == 1
    assert merge_runs([tmp_path / "first", *whole[2:]], tmp_path / "second").status == 1


def test_shares_merge_without_a_whole_run_and_nothing_does_not(tmp_path):
    shares = [word for folder in runs(tmp_path, "twin", buggy, (1, 4)) for word in ("--share", folder)]
    assert opconform("report", *shares, "--out", tmp_path / "alone", "--exit-zero").returncode == 0
    assert opconform("report", "--out", tmp_path / "none").returncode == 2


def test_backends_that_only_overlap_are_ranked_on_what_they_have_in_common():
    a, b, c = PROFILES["all"][:3]
    results = [result(a), result(b, "crash"), result(b, backend="two"), result(c, "crash", "two")]
    board = Overview(run_of(*results)).scoreboard
    assert [(own.backend, own.cells()[3]) for own in board.standings] == [
        ("two", "0 (+1 in other cases)"),
        ("one", "1 group, 1 op"),
    ]


def test_a_share_stands_below_every_backend_that_did_as_well_on_it(tmp_path):
    def passing(*endings):
        return lambda case: "pass" if case.endswith(endings) else "unsupported"

    whole = [*runs(tmp_path, "broad", passing("b", "c", "d")), *runs(tmp_path, "narrow", passing("a"))]
    shares = [*runs(tmp_path, "lucky", passing("a"), (1, 4)), *runs(tmp_path, "idle", passing("z"), (1, 4))]
    standings = merge_runs(whole, tmp_path / "out", shares).overview.scoreboard.standings
    assert [(own.rank, own.backend) for own in standings] == [(1, "broad"), (2, "narrow"), (3, "lucky"), (None, "idle")]
