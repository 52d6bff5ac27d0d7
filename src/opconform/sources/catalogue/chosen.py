"""The cases chosen for a profile, in `specs/profiles/NAME@N.json`. Planning them searches no covering array."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from opconform.errors import InputError
from opconform.sources.catalogue.covering import Row
from opconform.sources.catalogue.family_plans import plans_of_rows
from opconform.sources.catalogue.generate import plans_of_typing
from opconform.sources.catalogue.pinned import pinned_plans
from opconform.sources.catalogue.plan import Plan
from opconform.spec.library import Library
from opconform.spec.profiles import Profile, profiles_folder
from opconform.spec.spec import Spec

HOW_TO_CHOOSE = "In a checkout, run `python scripts/profiles.py choose`. Otherwise install opconform again."


class ChosenForOp(BaseModel):
    digest: str
    """Of the specs by which they were chosen."""
    cases: dict[str, str]
    """Each id. For a case of a family, with the index of each choice's option."""

    @classmethod
    def of(cls, plans: Iterable[Plan], digest: str) -> "ChosenForOp":
        rows = {plan.id: plan.combination.row[:-2] if plan.combination else () for plan in plans}
        return cls(digest=digest, cases={case: " ".join(map(str, row)) for case, row in rows.items()})


class ChosenCases(BaseModel):
    format: Literal[1] = 1
    ops: dict[str, ChosenForOp]


def chosen_path(profile: Profile) -> Path:
    return profiles_folder() / f"{profile.label}.json"


def read_chosen(profile: Profile) -> ChosenCases:
    path = chosen_path(profile)
    try:
        return ChosenCases.model_validate_json(path.read_bytes())
    except (OSError, ValueError):
        raise InputError(f"the cases of {profile.label} cannot be read. {HOW_TO_CHOOSE}", path) from None


def _offered(spec: Spec, cases: dict[str, str], library: Library) -> Iterator[Plan]:
    rows: dict[str, list[Row]] = defaultdict(list)
    by_typing: dict[tuple[int, str], set[str]] = defaultdict(set)
    for case, row in cases.items():
        _, version, typing, group, *_ = case.split("/")
        if row:
            rows[group].append(tuple(map(int, row.split())))
        elif group != "pinned":
            by_typing[int(version), typing].add(case)
        else:
            yield from pinned_plans(spec)
    for family in rows.keys() & spec.file.families.keys():
        yield from plans_of_rows(spec, family, rows[family], library)
    for (number, typing), wanted in by_typing.items():
        if signature := spec.file.signatures.get(number):
            plans = plans_of_typing(spec, number, dict(zip(signature, typing.split("-"), strict=False)))
            yield from islice((plan for plan in plans if plan.id in wanted), len(wanted))


def chosen_plans(spec: Spec, profile: Profile, chosen: ChosenCases, library: Library) -> list[Plan]:
    """Of a shipped spec."""
    if spec.op not in chosen.ops:
        raise InputError(f"{profile.label} has no cases of {spec.op} yet. {HOW_TO_CHOOSE}", spec.document.path)
    cases = chosen.ops[spec.op].cases
    plans = {plan.id: plan for plan in _offered(spec, cases, library)}
    for case in (case for case in cases if case not in plans):
        cause = f"{profile.label} has the case {case}, which this spec no longer makes. {HOW_TO_CHOOSE}"
        raise InputError(cause, spec.document.path)
    return [plans[case] for case in cases]
