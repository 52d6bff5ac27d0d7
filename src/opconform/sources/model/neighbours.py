"""Chooses the short runs of neighbours that an optimiser may fuse.

A fusion removes the values between its nodes, so a run grows only over those that no other node reads.
No op is known by name.
"""

from collections.abc import Iterator

from opconform.sources.model.parts import Parts

LONGEST_RUN = 12
"""A layer norm that is spelled out has nine nodes, and is fused with the additions before it."""
_AFTER_A_CONTRACTION = 3


def _can_hide(parts: Parts, place: int, run: set[int]) -> bool:
    """Whether only the run reads its outputs."""
    return parts.is_plain(place) and not parts.leaves_the_model(place) and run.issuperset(parts.after(place))


def _stretch(parts: Parts, last: int) -> set[int]:
    """All that ends in this node, back to the contractions. After a long sum, intervals are too wide to say much."""
    run = {last}
    while len(run) < LONGEST_RUN:
        before = {other for place in run for other in parts.before(place)} - run
        joining = [place for place in before if not parts.is_contraction(place) and _can_hide(parts, place, run)]
        if not joining:
            break
        run.add(max(joining))
    return run


def _around(parts: Parts, contraction: int) -> set[int]:
    """With what is folded into it: a bias, a scale or an activation after it, and a padding or a scale before."""
    run, last = {contraction}, contraction
    while len(run) <= _AFTER_A_CONTRACTION and len(after := parts.after(last)) == 1:
        if parts.leaves_the_model(last) or not parts.is_plain(after[0]) or parts.is_contraction(after[0]):
            break
        run.add(last := after[0])
    for place in sorted({other for member in run for other in parts.before(member)} - run, reverse=True):
        if len(run) < LONGEST_RUN and not parts.is_contraction(place) and _can_hide(parts, place, run):
            run.add(place)
    return run


def _best_witness(parts: Parts, place: int, readers: list[int]) -> int:
    """The reader through which most of a value can be seen: not its shape alone, and if possible not a sum of it."""
    size = parts.elements_given(place)
    return max(readers, key=lambda reader: (min(parts.elements_given(reader), size), not parts.is_contraction(reader)))


def _runs(parts: Parts) -> Iterator[set[int]]:
    hidden: set[int] = set()
    plain = [place for place in reversed(range(len(parts.steps))) if parts.is_plain(place)]
    for place in plain:
        if parts.is_contraction(place):
            run = _around(parts, place)
            hidden |= run - {max(run)}
            yield run
    stretched: set[int] = set()
    for place in plain:
        if place not in stretched and not parts.is_contraction(place):
            run = _stretch(parts, place)
            stretched |= run
            hidden |= run - {place}
            yield run
    # Where one run ends and the next begins.
    for place in plain:
        after = list(filter(parts.is_plain, parts.after(place)))
        if place in hidden or not after or parts.leaves_the_model(place):
            continue
        if len(parts.after(place)) > 1:
            yield {place, _best_witness(parts, place, after)}
        else:
            yield {place, after[0]} if parts.is_contraction(after[0]) else _stretch(parts, after[0]) | {place}
    if len(plain) <= LONGEST_RUN:
        yield set(plain)


def fusable_runs(parts: Parts) -> list[tuple[int, ...]]:
    """Every value between two nodes lies inside some run. They number at most a few for each node."""
    runs = {tuple(sorted(run)) for run in _runs(parts) if len(run) > 1}
    return sorted(run for run in runs if not parts.why_uncuttable(run))
