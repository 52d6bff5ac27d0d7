"""What each published version of a profile holds, as recorded in `cases/profiles/NAME@N.json`."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from opconform.errors import InputError
from opconform.graph.digest import case_digest, joint_digest
from opconform.resources import bundled, shipped_specs
from opconform.rules import FIRST_RULES, NEWEST_RULES
from opconform.sources.catalogue.pinned import pinned_path
from opconform.sources.catalogue.selection import Selection, Suite, select
from opconform.spec.library import Library, with_called_specs
from opconform.spec.spec import Spec
from opconform.verdict.model import Stored
from opconform.yamlfile import Document, read_yaml

# These change no case and no verdict, so they may be improved within a version.
_PROSE = ("why", "seen")
_TOP_PROSE = ("rule", "source", "examples")


class OpCases(Stored):
    cases: int
    digest: str
    """Of the cases' ids, programs and input bytes, at seed 0."""


class Published(Stored):
    format: Literal[1] = 1
    profile: str
    cases: int
    specs: dict[str, str]
    """The digest of each spec, each template and each file of pinned cases."""
    ops: dict[str, OpCases]


def _without_prose(item: Any) -> Any:
    if isinstance(item, dict):  # as pairs, because the order of a spec's keys has meaning
        return {"pairs": [[key, _without_prose(value)] for key, value in item.items() if key not in _PROSE]}
    return [_without_prose(part) for part in item] if isinstance(item, list) else item


def spec_digest(document: Document) -> str:
    """Of what the file says: not of its comments, line endings, layout or prose."""
    data = {key: value for key, value in document.data.items() if key not in _TOP_PROSE}
    return hashlib.sha256(json.dumps(_without_prose(data), default=str).encode()).hexdigest()


def spec_digests(documents: Mapping[str, Document]) -> dict[str, str]:
    return {name: spec_digest(document) for name, document in documents.items()}


def op_digest(spec: Spec) -> str:
    """Of all that makes or judges the op's own cases."""
    paths = [path for each in with_called_specs(spec) for path in each.files]
    paths += filter(Path.exists, [pinned_path(spec)])
    return joint_digest(spec_digest(read_yaml(path)) for path in paths)[:16]


def profile_suite(profile: str, seed: int = 0, rules: int = NEWEST_RULES) -> Suite:
    return select(Selection(profile=profile, seed=seed), Library(rules=rules))


def _chain_ops(suite: Suite) -> set[str]:
    """The ops that stand around the tested ones."""
    scenarios = {id(plan.scenario): plan.scenario for plan in suite.op_plans}.values()
    ops = {step.op for scenario in scenarios for step in (*scenario.before, *scenario.after)}
    return ops | {scenario.parameters_through for scenario in scenarios if scenario.parameters_through}


def _name_in_bundle(path: Path, generating_rules: int) -> str:
    """A name says under which rules a file was shipped, so it stays the same when the live specs are later kept."""
    # Oldest first, because the kept folders lie inside the live one.
    rules = next(rules for rules in range(FIRST_RULES, NEWEST_RULES + 1) if path.is_relative_to(shipped_specs(rules)))
    folder = "specs" if rules == generating_rules else f"specs/rules-{rules}"
    return f"{folder}/{path.relative_to(shipped_specs(rules)).as_posix()}"


def _documents(specs: Iterable[Spec], suite: Suite) -> dict[str, Document]:
    """The specs and their templates, each as it is written, by their names in a bundle."""
    paths = {_name_in_bundle(path, suite.generating_library.rules): path for spec in specs for path in spec.files}
    return {name: read_yaml(path) for name, path in sorted(paths.items())}


def spec_documents(suite: Suite) -> dict[str, Document]:
    """The files from which the suite's cases come, by their names in a bundle."""
    tested = dict.fromkeys(plan.spec for plan in suite.op_plans)
    steps = map(suite.generating_library.as_step, _chain_ops(suite))
    pinned = [path for path in map(pinned_path, tested) if path.exists()]
    # A pattern's near misses take their attributes from the specs of its ops.
    in_graphs = [suite.generating_library[op] for op in suite.ops_in_graphs]
    graphs = [document for origin in suite.origins.values() for document in origin.documents]
    return (
        _documents([*tested, *steps, *in_graphs], suite)
        | {f"specs/pinned/{path.name}": read_yaml(path) for path in pinned}
        | {f"specs/{document.path.parent.name}/{document.path.name}": document for document in graphs}
    )


def judging_documents(suite: Suite) -> dict[str, Document]:
    """The files by which the suite's cases are judged, by their names in a bundle."""
    ops = {plan.op for plan in suite.op_plans} | _chain_ops(suite) | set(suite.ops_in_graphs)
    return _documents((spec for op in ops for spec in with_called_specs(suite.library[op])), suite)


def describe_profile(label: str) -> Published:
    """The record, worked out from this installation's specs and generator."""
    suite = profile_suite(label)
    digests = defaultdict(list)
    for case in map(suite.build, sorted(suite.plans, key=lambda plan: plan.id)):
        digests[case.op].append(case_digest(case))
    return Published(
        profile=label,
        cases=len(suite.plans),
        specs=spec_digests(spec_documents(suite)),
        ops={op: OpCases(cases=len(of_op), digest=joint_digest(of_op)) for op, of_op in digests.items()},
    )


def record_path(label: str) -> Path:
    return bundled("cases") / "profiles" / f"{label}.json"


def read_record(label: str) -> Published:
    if not record_path(label).is_file():
        raise InputError(f"the profile {label} is not published: cases/profiles/ has no record of it")
    return Published.model_validate_json(record_path(label).read_bytes())


def published_suite(profile: str, seed: int, rules: int = NEWEST_RULES) -> tuple[Suite, Published]:
    """The whole profile, once it is sure that this installation's specs are the published ones."""
    suite = profile_suite(profile, seed, rules)
    assert suite.profile
    record, documents = read_record(suite.profile.label), spec_documents(suite)
    advice = "Install opconform again, or publish a new version of the profile."
    for name, document in documents.items():
        if spec_digest(document) != record.specs.get(name):
            raise InputError(f"this is not the spec that {record.profile} was published with. {advice}", document.path)
    if documents.keys() != record.specs.keys() or len(suite.plans) != record.cases:
        raise InputError(f"{record.profile} has {len(suite.plans):,} cases here, not {record.cases:,}. {advice}")
    return suite, record
