"""What is missing from a merged run."""

from collections import defaultdict

from opconform.results.model import Part, RunLine
from opconform.sources.catalogue.selection import Selection


def missing_parts(header: RunLine) -> list[str]:
    """A part that is unfinished or left out counts, unless another part does its work. A share leaves none out."""
    groups: dict[tuple[str, Selection], list[Part]] = defaultdict(list)
    for part in header.parts:
        groups[part.backend, part.selection].append(part)
    reasons = []
    for (backend, _), parts in groups.items():
        finished = {part.shard or (1, 1) for part in parts if part.finished}
        if all(part.is_share for part in parts):
            unfinished = sorted({part.shard for part in parts if part.shard} - finished)
            reasons += [f"{backend} did not finish its share, shard {n}/{total}" for n, total in unfinished]
            continue
        begun = {part.shard or (1, 1) for part in parts}
        done = {total: sum(of == total for _, of in finished) for _, total in begun}
        total = min(done, key=lambda total: total - done[total])
        if total == 1 and not done[total]:
            reasons.append(f"a run on {backend} did not finish")
        elif lacking := total - done[total]:
            # At most `done` of the first numbers are there, so this range holds the first five that are not.
            numbers = [n for n in range(1, min(total, done[total] + 5) + 1) if (n, total) not in finished][:5]
            named = [f"{n}/{total}{' (unfinished)' if (n, total) in begun else ''}" for n in numbers]
            more = f" and {lacking - len(named):,} more" if lacking > len(named) else ""
            reasons.append(f"{backend} is missing shard{'s' if lacking > 1 else ''} {', '.join(named)}{more}")
    return list(dict.fromkeys(reasons))
