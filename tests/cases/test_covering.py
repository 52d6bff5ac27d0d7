from itertools import combinations, product

import pytest

from opconform.sources.catalogue.covering import AllowedRows, Constraint, SearchLimitError

SIZES = [4, 3, 1, 5, 2, 3]
# The two together rule out the pair (0: 3, 3: 4), which neither names.
CONSTRAINTS = [
    Constraint(frozenset({0, 1}), lambda row: row[0] != 3 or row[1] == 2),
    Constraint(frozenset({1, 3}), lambda row: row[1] + row[3] < 6),
]
ALLOWED = [row for row in product(*map(range, SIZES)) if all(constraint.holds(row) for constraint in CONSTRAINTS)]


def meetings(rows, strength):
    return {some for row in rows for some in combinations(enumerate(row), strength)}


@pytest.mark.parametrize(("strength", "most_rows"), [(1, 6), (2, 24), (3, 75)])
def test_every_allowed_meeting_is_in_some_row_and_every_row_is_allowed(strength, most_rows):
    rows = list(AllowedRows(SIZES, CONSTRAINTS).covering([], strength))
    assert set(rows) <= set(ALLOWED)
    assert meetings(rows, strength) == meetings(ALLOWED, strength)
    assert len(rows) <= most_rows < len(ALLOWED)


def test_each_combination_of_the_crossed_choices_gets_an_array_of_its_own():
    rows = list(AllowedRows(SIZES, CONSTRAINTS).covering([0, 4], 2))
    for crossed in product(range(4), range(2)):
        own, allowed = ([row for row in some if (row[0], row[4]) == crossed] for some in (rows, ALLOWED))
        assert meetings(own, 2) == meetings(allowed, 2)


def test_crossing_every_choice_gives_every_allowed_row():
    assert list(AllowedRows(SIZES, CONSTRAINTS).covering(range(len(SIZES)), 2)) == ALLOWED


def test_constraints_that_nothing_meets_give_no_row():
    assert not list(AllowedRows(SIZES, [Constraint(frozenset(), lambda row: False)]).covering([], 2))
    assert not list(AllowedRows([3, 0], []).covering([], 2))


def test_a_search_that_would_not_end_is_refused():
    with pytest.raises(SearchLimitError):
        next(AllowedRows([64] * 8, []).covering(range(8), 2))
