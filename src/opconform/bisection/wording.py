"""Says what a bisection found."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from opconform.bisection.history import Change, History
from opconform.bisection.trials import CANNOT_LOAD, Subject
from opconform.results.finding import sentence
from opconform.text import counted, shorten

_NAMED_SUBJECTS, _REASON_CHARACTERS = 3, 300


def _subject(subject: Subject) -> str:
    if isinstance(subject, str):
        return subject
    return f"{'Node' if len(subject) == 1 else 'Nodes'} {', '.join(subject)}" if subject else "The model"


def _heading(history: History) -> Iterator[str]:
    yield from map(_subject, history.subjects[:_NAMED_SUBJECTS])
    if (others := len(history.subjects) - _NAMED_SUBJECTS) > 0:
        yield f"and {others:,} more that fare alike"
    if failure := history.failure:
        # What follows the first sentence is about diagnosis, which a search leaves out.
        said = sentence([failure]).removesuffix(" The cause is unexplained.").partition(" These were not traced")[0]
        whole = f"It fails as a whole ({failure.outcome}), and no part explains that: {failure.message}"
        yield whole if failure.nodes == () else said


def _rows(history: History, releases: Sequence[str]) -> Iterator[str]:
    def fate(place: int) -> tuple[str, str]:
        return history.states[place], shorten(history.why_skipped.get(place, ""), _REASON_CHARACTERS)

    for (state, reason), places in groupby(sorted(history.states), fate):
        row = f"  {state:<8} {', '.join(releases[place] for place in places)}"
        yield f"{row} ({reason})" if reason else row


def _change(change: Change, history: History, releases: Sequence[str]) -> str:
    verb, old, new = ("Mended", "wrong", "right") if change.is_mended else ("Brought", "right", "wrong")
    between = range(change.before + 1, change.after)
    ends = f"the last {old} release is {releases[change.before]}, and the first {new} one is {releases[change.after]}"
    if not between:
        return f"{verb} by {releases[change.after]}: {ends}."
    how = "skipped" if all(place in history.states for place in between) else "skipped or not tried"
    return f"{verb} by a release from {releases[between[0]]} to {releases[change.after]}, as some were {how}: {ends}."


def _untried(places: Sequence[int]) -> str:
    """What a search that saw no change could have missed."""
    longest = max((after - before - 1 for before, after in pairwise(places)), default=0)
    if not longest:
        return ""
    return f" Up to {counted(longest, 'release')} in a row {'was' if longest == 1 else 'were'} not judged between them."


def _conclusion(history: History, releases: Sequence[str], *, is_finished: bool) -> Iterator[str]:
    able = "could be judged" if is_finished else "was judged so far"
    judged, changes = history.places("right", "wrong"), list(history.changes)
    if not judged:
        yield "No release that was tried could be judged on it."
        return
    first, last = releases[judged[0]], releases[judged[-1]]
    span = f"{len(judged):,} from {first} to {last}" if len(judged) > 1 else f"only {first}"
    if not changes:
        where = "every release" if history.failure else "none of the releases"
        able = able.replace("was", "were") if not history.failure else able
        yield f"The fault is in {where} that {able}: {span}.{_untried(judged)}"
        return
    if sum(not change.is_mended for change in changes) + changes[0].is_mended > 1:
        yield "The fault comes and goes."
    if changes[0].is_mended:
        yield f"It is already in {first}, the oldest release that {able}."
    yield from (_change(change, history, releases) for change in changes)
    if not changes[-1].is_mended:
        yield f"It is not mended in {last}, the newest release that {able}."


def _warnings(history: History, releases: Sequence[str]) -> Iterator[str]:
    """Of skipped releases that may be what the user is after."""
    if history.is_suspect:
        yield "Some releases are far off, though no part can be blamed. `opconform check` says more of each."
    loaded = max(history.places("right", "wrong"), default=len(releases))
    later = [place for place in history.places("skipped") if place > loaded]
    if lost := [place for place in later if history.why_skipped.get(place, "").startswith(CANNOT_LOAD)]:
        yield f"{releases[loaded]} loads it, and {releases[lost[0]]} no longer does."


def account(title: str, releases: Sequence[str], found: Sequence[History], *, is_finished: bool) -> Iterator[str]:
    """Lines of plain text. Each answer follows its releases."""
    tried = len(found[0].states) if found else 0
    yield f"{title}: {tried:,} of {counted(len(releases), 'release')} tried, from {releases[0]} to {releases[-1]}"
    faults = [history for history in found if history.failure]
    if faults and (others := sum(len(history.subjects) for history in found if not history.failure)):
        yield f"{counted(others, 'other case')} failed in no release that was tried."
    for history in faults or found:
        yield ""
        yield from _heading(history)
        yield from _rows(history, releases)
        yield from _conclusion(history, releases, is_finished=is_finished)
        yield from _warnings(history, releases)
    if not is_finished:
        yield from ("", "The search was stopped before its end.")
    elif tried < len(releases) and faults:
        gap = max(after - before - 1 for before, after in pairwise([-1, *sorted(found[0].states), len(releases)]))
        yield from ("", f"A change that was undone within {counted(gap, 'release')} may be missed. --every tries all.")
    elif tried < len(releases):
        yield "To look closer, name a release that has the fault, as -b NAME==VERSION, or give --every."
