"""Turns what the user asked for into plans."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from itertools import chain

from pydantic import BaseModel, ConfigDict

from opconform import dtypes
from opconform.errors import InputError, suggest
from opconform.graph.case import Case
from opconform.graph.digest import joint_digest
from opconform.rules import NEWEST_RULES
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.chosen import chosen_plans, read_chosen
from opconform.sources.catalogue.generate import generate_plans
from opconform.sources.catalogue.narrowing import check_opset, is_in_force
from opconform.sources.catalogue.pinned import pinned_plans
from opconform.sources.catalogue.plan import Plan
from opconform.sources.fuzz.ids import is_graph_id
from opconform.sources.fuzz.plans import random_graph_plans
from opconform.sources.graph_plan import GraphPlan, Origin
from opconform.sources.patterns.plans import pattern_plans
from opconform.sources.source import Entry
from opconform.spec.expression import ExpressionError
from opconform.spec.library import Library, fold, spec_digest
from opconform.spec.profiles import Profile, load_profile
from opconform.spec.spec import Spec


class Selection(BaseModel):
    """The request, as it is stored in a run's first line."""

    model_config = ConfigDict(frozen=True)

    profile: str | None = None
    ops: tuple[str, ...] = ()
    dtypes: tuple[str, ...] = ()
    cases: tuple[str, ...] = ()
    specs: tuple[str, ...] = ()
    seed: int = 0
    opset: int | None = None


@dataclass(frozen=True)
class Suite:
    """The cases of a selection, as a `Source`. Each is built when it is needed."""

    selection: Selection
    profile: Profile | None
    library: Library
    """The specs that judge. A plan's own spec may be a kept one, which only says how its case is built."""
    plans: Sequence[Plan | GraphPlan]

    @property
    def op_plans(self) -> list[Plan]:
        """Those that come from an op's spec."""
        return [plan for plan in self.plans if isinstance(plan, Plan)]

    @property
    def origins(self) -> dict[str, Origin]:
        """Where the other plans come from, by their `op`."""
        graphs = {plan.op: plan for plan in self.plans if isinstance(plan, GraphPlan)}
        return {op: plan.origin(self.library) for op, plan in graphs.items()}

    @property
    def ops_in_graphs(self) -> list[str]:
        return sorted({op for plan in self.plans if isinstance(plan, GraphPlan) for op in plan.ops})

    def build(self, plan: Plan | GraphPlan) -> Case:
        if isinstance(plan, GraphPlan):
            return plan.build(self.library, self.selection.seed)
        return build_case(plan, self.library, self.selection.seed)

    def entries(self) -> list[Entry]:
        plans = enumerate(self.plans)
        return [Entry(plan.id, plan.op, plan.dtype, plan.elements, at, isinstance(plan, Plan)) for at, plan in plans]

    def case(self, entry: Entry) -> Case:
        return self.build(self.plans[entry.recipe])

    def remake(self) -> Callable[[Library], "Suite"]:
        return partial(select, self.selection)

    def fingerprint(self) -> str:
        building = dict.fromkeys(plan.spec for plan in self.op_plans)
        specs = [*building, *(self.library[op] for op in (*(spec.op for spec in building), *self.ops_in_graphs))]
        texts = [" ".join(document.text.split()) for origin in self.origins.values() for document in origin.documents]
        return joint_digest([*map(spec_digest, specs), *texts, *(f"{plan.id}\n" for plan in self.plans)])

    @property
    def generating_library(self) -> Library:
        """The specs from which the plans come."""
        return _generating(self.profile, self.library)


def _generating(profile: Profile | None, library: Library) -> Library:
    return library.under(profile.kept) if profile and profile.kept else library


def plans_of(spec: Spec, library: Library) -> list[Plan]:
    try:
        generated = generate_plans(spec, library)
    except ExpressionError as error:
        raise spec.located(error) from None
    # Pinned cases are written in the shipped spec's terms.
    return generated if spec in library.user_specs else generated + pinned_plans(spec)


def _normal_glob(glob: str) -> str:
    """Op and dtype as ids spell them, in lower case."""
    parts = glob.strip().lower().split("/")
    if not set(parts[0]) & set("*?["):
        parts[0] = fold(parts[0])
    return "/".join(dtypes.SPELLINGS.get(part, part) if place else part for place, part in enumerate(parts))


def _matcher(globs: list[str]) -> Callable[[str], bool]:
    """A glob also selects everything under it: `Clip/13` means `Clip/13/*`. Plain ids may be thousands."""
    wild = [glob for glob in globs if set(glob) & set("*?[")]
    plain = set(globs) - set(wild)
    folders = {glob.rstrip("/") for glob in plain}
    patterns = [form for glob in wild for form in (glob, glob.rstrip("/") + "/*")]

    def fits(spelling: str) -> bool:
        above = (spelling[:place] for place, character in enumerate(spelling) if character == "/")
        return spelling in plain or not folders.isdisjoint(above) or any(fnmatchcase(spelling, own) for own in patterns)

    def matches(case_id: str) -> bool:
        op, _, rest = case_id.lower().partition("/")
        return any(map(fits, {f"{fold(op)}/{rest}", f"{op}/{rest}"}))

    return matches


def _named(selection: Selection, library: Library) -> tuple[set[str], set[str]]:
    """The ops and the patterns that `--op` names."""
    patterns = {fold(name): name for name in library.patterns}
    for name in (name for name in selection.ops if name not in library and fold(name) not in patterns):
        raise InputError(f"unknown op '{name}'. {suggest(name, [*library.ops, *patterns.values()])}")
    ops = {library[name].op for name in selection.ops if name in library}
    return ops, {patterns[fold(name)] for name in selection.ops if name not in library}


def _may_match(name: str, globs: list[str]) -> bool:
    """Reading a spec takes time, so those are skipped that no glob can match."""

    def fits(head: str) -> bool:
        start = re.split(r"[*?\[]", head)[0]
        return fold(name) == head or (start != head and fold(name).startswith(fold(start)))

    return not globs or any(map(fits, {glob.partition("/")[0] for glob in globs}))


def _chosen_patterns(selection: Selection, profile: Profile | None, library: Library, globs: list[str]) -> list[str]:
    own = [pattern.name for pattern in library.user_patterns]
    if profile:
        listed = library.patterns if profile.patterns == "all" else profile.patterns
        return list(dict.fromkeys([*listed, *(own if selection.profile is None else ())]))
    # Outside a profile, a shipped pattern must be named, so that `--op Relu` and `--case 'Relu*'` stay the op alone.
    _, named = _named(selection, library)
    heads = [glob.partition("/")[0] for glob in globs]
    hyphened = [head for head in heads if "-" in re.split(r"[*?\[]", head)[0]]
    return [
        name
        for name in library.patterns
        if name in named
        or fold(name) in heads
        or (heads and name in own)
        or any(fnmatchcase(name, head) for head in hyphened)
    ]


def _pattern_plans(
    selection: Selection, profile: Profile | None, library: Library, globs: list[str]
) -> Iterator[GraphPlan]:
    library = _generating(profile, library) if profile and profile.patterns else library.under(NEWEST_RULES)
    ops, named = _named(selection, library)
    for name in _chosen_patterns(selection, profile, library, globs):
        if (ops or not named or name in named) and _may_match(name, globs):
            plans = pattern_plans(name, library)
            yield from (plan for plan in plans if not selection.ops or name in named or ops.intersection(plan.ops))


def _chosen_ops(selection: Selection, profile: Profile | None, library: Library, globs: list[str]) -> list[str]:
    ops = library.ops if profile is None or profile.ops == "all" else list(profile.ops)
    if profile and selection.profile is None:
        ops += [spec.op for spec in library.user_specs if spec.op not in ops]
    if selection.ops:
        named, _ = _named(selection, library)
        ops = [op for op in ops if op in named]
    return [op for op in ops if _may_match(op, globs)]


def _op_plans(ops: list[str], profile: Profile | None, library: Library) -> Iterator[Plan]:
    chosen = read_chosen(profile) if profile and profile.chosen else None
    for spec in map(library.__getitem__, ops):
        # No cases were chosen for a user's spec, so it has them all.
        if profile and chosen and spec not in library.user_specs:
            plans = chosen_plans(spec, profile, chosen, library)
        else:
            plans = plans_of(spec, library)
        yield from (plan for plan in plans if not profile or not profile.onnx_only or plan.is_onnx)


def select(selection: Selection, library: Library) -> Suite:
    default = None if selection.ops or selection.cases else "core"
    name = default if selection.profile is None else selection.profile
    profile = None if name is None else load_profile(name)
    generating = _generating(profile, library)
    wanted_dtypes = {dtype for spelling in selection.dtypes for dtype in dtypes.expand(spelling)}
    globs = [_normal_glob(glob) for glob in selection.cases]
    check_opset(selection.opset)
    random_graphs = random_graph_plans(filter(is_graph_id, selection.cases), library)
    globs += [_normal_glob(plan.id) for plan in random_graphs]
    of_ops = _op_plans(_chosen_ops(selection, profile, generating, globs), profile, generating)
    offered: Iterator[Plan | GraphPlan] = chain(
        of_ops, _pattern_plans(selection, profile, library, globs), random_graphs
    )
    matches = _matcher(globs)
    plans = [
        plan
        for plan in offered
        if (not wanted_dtypes or plan.dtype in wanted_dtypes)
        and (not globs or matches(plan.id))
        and (selection.opset is None or is_in_force(plan, generating, selection.opset))
    ]
    if not plans:
        filters = {"--op": selection.ops, "--dtype": selection.dtypes, "--case": selection.cases}
        filters["--opset"] = () if selection.opset is None else (str(selection.opset),)
        asked = " ".join(f"{flag} {value}" for flag, values in filters.items() for value in values)
        where = f" in the profile '{profile.name}'" if profile else ""
        raise InputError(f"no case{where} matches {asked}. `opconform list` shows the ids.")
    return Suite(selection, profile, library, plans)
