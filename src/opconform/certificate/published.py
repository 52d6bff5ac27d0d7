"""What each published version of a profile holds, as recorded in `cases/profiles/NAME@N.json`."""

import hashlib
import json
from collections import defaultdict
from pathlib import Path
from typing import Any, Literal

from opconform.errors import InputError
from opconform.graph.digest import case_digest, joint_digest
from opconform.resources import bundled
from opconform.sources.catalogue.pinned import pinned_path
from opconform.sources.catalogue.selection import Selection, Suite, select
from opconform.spec.library import Library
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
    return [_without_prose(each) for each in item] if isinstance(item, list) else item


def spec_digest(document: Document) -> str:
    """Of what the file says: not of its comments, line endings, layout or prose."""
    data = {key: value for key, value in document.data.items() if key not in _TOP_PROSE}
    return hashlib.sha256(json.dumps(_without_prose(data), default=str).encode()).hexdigest()


def profile_suite(profile: str, seed: int = 0) -> Suite:
    return select(Selection(profile=profile, seed=seed), Library())


def spec_documents(suite: Suite) -> dict[str, Document]:
    """The files from which the suite's cases come, each as it is written, by their names in a bundle."""
    tested = dict.fromkeys(plan.spec for plan in suite.plans)
    ops = {spec.op for spec in tested}
    for scenario in {id(plan.scenario): plan.scenario for plan in suite.plans}.values():
        ops |= {step.op for step in (*scenario.before, *scenario.after)}
        ops |= {scenario.parameters_through} if scenario.parameters_through else set()
    specs = [suite.generating_library[op] for op in sorted(ops)]
    paths = {f"specs/{spec.op}.yaml": spec.files[0] for spec in specs}
    paths |= {f"specs/templates/{path.name}": path for spec in specs for path in spec.files[1:]}
    paths |= {f"specs/pinned/{path.name}": path for spec in tested if (path := pinned_path(spec)).exists()}
    return {name: read_yaml(path) for name, path in paths.items()}


def describe_profile(label: str) -> Published:
    """The record, worked out from this installation's specs and generator."""
    suite = profile_suite(label)
    digests = defaultdict(list)
    for case in map(suite.build, sorted(suite.plans, key=lambda plan: plan.id)):
        digests[case.op].append(case_digest(case))
    return Published(
        profile=label,
        cases=len(suite.plans),
        specs={name: spec_digest(document) for name, document in spec_documents(suite).items()},
        ops={op: OpCases(cases=len(each), digest=joint_digest(each)) for op, each in digests.items()},
    )


def record_path(label: str) -> Path:
    return bundled("cases") / "profiles" / f"{label}.json"


def read_record(label: str) -> Published:
    if not record_path(label).is_file():
        raise InputError(f"the profile {label} is not published: cases/profiles/ has no record of it")
    return Published.model_validate_json(record_path(label).read_bytes())


def published_suite(profile: str, seed: int) -> tuple[Suite, Published]:
    """The whole profile, once it is sure that this installation's specs are the published ones."""
    suite = profile_suite(profile, seed)
    assert suite.profile
    record, documents = read_record(suite.profile.label), spec_documents(suite)
    advice = "Install opconform again, or publish a new version of the profile."
    for name, document in documents.items():
        if spec_digest(document) != record.specs.get(name):
            raise InputError(f"this is not the spec that {record.profile} was published with. {advice}", document.path)
    if documents.keys() != record.specs.keys() or len(suite.plans) != record.cases:
        raise InputError(f"{record.profile} has {len(suite.plans):,} cases here, not {record.cases:,}. {advice}")
    return suite, record
