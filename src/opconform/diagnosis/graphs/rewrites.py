"""Asks the runtime which of its rewrites is at fault."""

from collections.abc import Sequence

from opconform.diagnosis.graphs.trials import OPTIMIZER, Failing


def _fails_without(failing: Failing, rewrites: Sequence[str]) -> bool:
    """If the graph is right with no optimiser, any wrong answer counts: a later rewrite may only magnify it."""
    if not rewrites:
        return True
    other = failing.without(left_out=rewrites)
    is_otherwise_right = failing.cure is not None and not failing.cure[1].failed
    are_wrong = failing.outcome.startswith("wrong") and other.verdict.outcome.startswith("wrong")
    return (is_otherwise_right and are_wrong) or failing.is_shown_by(other)


def _names(failing: Failing) -> Sequence[str]:
    return failing.reruns.greeting().named_rewrites if failing.cured_by == OPTIMIZER else ()


def _last_of(failing: Failing, names: Sequence[str], off: Sequence[str] = ()) -> str | None:
    fewest, enough = 0, len(names)  # how many of the first it takes
    while fewest < enough:
        kept = (fewest + enough) // 2
        fewest, enough = (fewest, kept) if _fails_without(failing, [*names[kept:], *off]) else (kept + 1, enough)
    return names[enough - 1] if enough else None


def last_needed(failing: Failing) -> str | None:
    """The first rewrite with which it fails when all later ones are left out. None if it takes none that has a name."""
    return _last_of(failing, _names(failing))


def is_last_needed(failing: Failing, rewrite: str | None) -> bool:
    """Puts a guess at `last_needed` to the test, in two reruns at most."""
    names = _names(failing)
    if rewrite is None:
        return _fails_without(failing, names)
    place = names.index(rewrite)
    return not _fails_without(failing, names[place:]) and _fails_without(failing, names[place + 1 :])


def needed_before(failing: Failing, last: str) -> str | None:
    """The last of the other rewrites that it takes, if any."""
    names = _names(failing)
    earlier, later = names[: names.index(last)], names[names.index(last) + 1 :]
    return None if _fails_without(failing, [*earlier, *later]) else _last_of(failing, earlier, later)


def at_fault(failing: Failing, last: str) -> str:
    """An umbrella that has none of its own ops in the graph only trips over what an earlier rewrite left."""
    own = failing.reruns.greeting().umbrella_rewrites.get(last)
    is_idle = own and all(node.op not in own for node in failing.graph.nodes)
    return (needed_before(failing, last) if is_idle else None) or last
