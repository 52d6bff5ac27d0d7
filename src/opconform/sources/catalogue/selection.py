"""Turns what the user asked for into plans."""

from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial

from pydantic import BaseModel, ConfigDict

from opconform import dtypes
from opconform.errors import InputError
from opconform.graph.case import Case
from opconform.graph.digest import joint_digest
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.generate import generate_plans
from opconform.sources.catalogue.narrowing import check_opset, is_in_force
from opconform.sources.catalogue.pinned import pinned_plans
from opconform.sources.catalogue.plan import Plan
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
    plans: list[Plan]

    def build(self, plan: Plan) -> Case:
        return build_case(plan, self.library, self.selection.seed)

    def entries(self) -> list[Entry]:
        return [Entry(plan.id, plan.spec.op, plan.dtype, plan.elements, place) for place, plan in enumerate(self.plans)]

    def case(self, entry: Entry) -> Case:
        return self.build(self.plans[entry.recipe])

    def remake(self) -> Callable[[Library], "Suite"]:
        return partial(select, self.selection)

    def fingerprint(self) -> str:
        building = dict.fromkeys(plan.spec for plan in self.plans)
        specs = [*building, *(self.library[spec.op] for spec in building)]
        return joint_digest([*map(spec_digest, specs), *(f"{plan.id}\n" for plan in self.plans)])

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


def _matches(case_id: str, glob: str) -> bool:
    """A glob also selects everything under it: `Clip/13` means `Clip/13/*`."""
    op, _, rest = case_id.lower().partition("/")
    folded = f"{fold(op)}/{rest}"
    return fnmatchcase(folded, glob) or fnmatchcase(folded, glob.rstrip("/") + "/*")


def _chosen_ops(selection: Selection, profile: Profile | None, library: Library, globs: list[str]) -> list[str]:
    ops = library.ops if profile is None or profile.ops == "all" else list(profile.ops)
    if profile and selection.profile is None:
        ops += [spec.op for spec in library.user_specs if spec.op not in ops]
    if named := {library[op].op for op in selection.ops}:
        ops = [op for op in ops if op in named]
    # Reading a spec takes time, so skip those that no glob can match.
    heads = [glob.partition("/")[0] for glob in globs]
    if heads and not any(set(head) & set("*?[") for head in heads):
        ops = [op for op in ops if fold(op) in heads]
    return ops


def select(selection: Selection, library: Library) -> Suite:
    default = None if selection.ops or selection.cases else "core"
    name = default if selection.profile is None else selection.profile
    profile = None if name is None else load_profile(name)
    generating = _generating(profile, library)
    wanted_dtypes = {dtype for spelling in selection.dtypes for dtype in dtypes.expand(spelling)}
    globs = [_normal_glob(glob) for glob in selection.cases]
    check_opset(selection.opset)
    plans = [
        plan
        for op in _chosen_ops(selection, profile, generating, globs)
        for plan in plans_of(generating[op], generating)
        if (not wanted_dtypes or plan.dtype in wanted_dtypes)
        and (not profile or not profile.onnx_only or plan.is_onnx)
        and (not globs or any(_matches(plan.id, glob) for glob in globs))
        and (selection.opset is None or is_in_force(plan, generating, selection.opset))
    ]
    if not plans:
        filters = {"--op": selection.ops, "--dtype": selection.dtypes, "--case": selection.cases}
        filters["--opset"] = () if selection.opset is None else (str(selection.opset),)
        asked = " ".join(f"{flag} {value}" for flag, values in filters.items() for value in values)
        where = f" in the profile '{profile.name}'" if profile else ""
        raise InputError(f"no case{where} matches {asked}. `opconform list` shows the ids.")
    return Suite(selection, profile, library, plans)
