"""Publishes versions of profiles. docs/development.md says when to use which.

python scripts/profiles.py keep         keeps the live specs as they are, with their profiles, and starts new rules
python scripts/profiles.py bump NAME    starts the next version of a kept profile, on the live specs
python scripts/profiles.py record       writes the record of each version that has none
python scripts/profiles.py index        chooses the cases of each shipped pattern that has changed
python scripts/profiles.py choose       chooses the cases of `quick` for each spec that has changed
"""

import argparse
import re
import shutil
import sys
from pathlib import Path

from opconform import rules
from opconform.certificate.published import describe_profile, op_digest, read_record, record_path
from opconform.errors import InputError
from opconform.lint.cover import choose_cases
from opconform.resources import bundled
from opconform.sources.catalogue.chosen import ChosenCases, ChosenForOp, chosen_path, read_chosen
from opconform.sources.patterns.index import index_path, index_text, indexed_graphs
from opconform.sources.patterns.plans import pattern_plans
from opconform.spec.library import Library
from opconform.spec.profiles import Profile, load_profile, profile_names, profiles_folder
from opconform.text import counted


def _file_of(profile: Profile) -> Path:
    return profiles_folder() / f"{profile.name}.yaml"


def _replace_line(path: Path, start: str, lines: str) -> None:
    path.write_text(re.sub(rf"(?m)^{start}.*\n", lines, path.read_text(encoding="utf-8")), encoding="utf-8")


def keep() -> None:
    live = [profile for profile in map(load_profile, profile_names()) if profile.kept is None]
    for profile in live:
        if describe_profile(profile.label) != read_record(profile.label):
            raise InputError(f"{profile.label} has already changed. Stash the change, keep, and then bring it back.")
    specs, number = bundled("specs"), rules.NEWEST_RULES
    kept = specs / "kept" / str(number)
    shutil.copytree(specs / "templates", kept / "templates")
    shutil.copytree(specs / "patterns", kept / "patterns")
    shutil.copytree(bundled("cases") / "pinned", kept / "pinned")
    for path in specs.glob("*.yaml"):
        shutil.copyfile(path, kept / path.name)
    for profile in live:
        _replace_line(_file_of(profile), "version:", f"version: {profile.version}\nkept: {number}\n")
    _replace_line(Path(rules.__file__), "NEWEST_RULES =", f"NEWEST_RULES = {number + 1}\n")
    labels = ", ".join(profile.label for profile in live) or "no profile"
    print(f"Kept the specs of rules {number}, with {labels}. The live specs are now those of rules {number + 1}.")


def bump(name: str) -> None:
    profile = load_profile(name.partition("@")[0])
    if profile.kept is None:
        raise InputError(f"{profile.label} takes its cases from the live specs. Run `keep` first.")
    shutil.copyfile(_file_of(profile), profiles_folder() / f"{profile.label}.yaml")
    _replace_line(_file_of(profile), "kept:", "")
    _replace_line(_file_of(profile), "version:", f"version: {profile.version + 1}\n")
    print(f"Started {profile.name}@{profile.version + 1}. Change the specs, and then record it.")


def index(*, everything: bool = False) -> None:
    library = Library()
    paths = {index_path(library.pattern_path(name)): name for name in library.patterns}
    for folder in {path.parent for path in paths}:
        folder.mkdir(exist_ok=True)
        for left_over in set(folder.iterdir()) - paths.keys():
            left_over.unlink()
    for path, name in paths.items():
        if everything or not indexed_graphs(name, library):
            path.write_text(index_text(name, library), encoding="utf-8")
            print(f"Indexed {name}: {len(list(pattern_plans(name, library))):,} cases.")


def _choose_for(profile: Profile, *, everything: bool) -> None:
    library, path = Library(), chosen_path(profile)
    before = read_chosen(profile).ops if path.exists() and not everything else {}
    chosen = ChosenCases(ops={})
    for op in library.ops if profile.ops == "all" else profile.ops:
        digest = op_digest(library[op])
        if op in before and before[op].digest == digest:
            chosen.ops[op] = before[op]
        else:
            chosen.ops[op] = ChosenForOp.of(choose_cases(library[op], library), digest)
            print(f"Chose {counted(len(chosen.ops[op].cases), 'case')} of {op} for {profile.label}.", flush=True)
    path.write_text(chosen.model_dump_json(indent=1) + "\n", encoding="utf-8")


def choose(*, everything: bool) -> None:
    for profile in (profile for profile in map(load_profile, profile_names()) if profile.chosen):
        if profile.kept:
            raise InputError(f"{profile.label} is kept, and never changes. Run `bump {profile.name}` first.")
        _choose_for(profile, everything=everything)


def record(*, unreleased: bool) -> None:
    index()
    for profile in map(load_profile, profile_names()):
        path = record_path(profile.label)
        if not path.exists() or (unreleased and profile.kept is None):
            if profile.chosen:
                _choose_for(profile, everything=False)
            described = describe_profile(profile.label)
            path.write_text(described.model_dump_json(indent=1) + "\n", encoding="utf-8")
            print(f"Recorded {profile.label}: {described.cases:,} cases.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("keep")
    commands.add_parser("bump").add_argument("name")
    overwrite = "also overwrite the records of the versions on the live specs, which is right only before their release"
    commands.add_parser("record").add_argument("--unreleased", action="store_true", help=overwrite)
    changed = "also those that have not, after a change to the specs or to the near misses"
    commands.add_parser("index").add_argument("--all", action="store_true", help=changed)
    changed = "also for those that have not, after a change to the mutants, the oracle or the way of choosing"
    commands.add_parser("choose").add_argument("--all", action="store_true", help=changed)
    arguments = parser.parse_args()
    try:
        if arguments.command == "keep":
            keep()
        elif arguments.command == "bump":
            bump(arguments.name)
        elif arguments.command == "index":
            index(everything=arguments.all)
        elif arguments.command == "choose":
            choose(everything=arguments.all)
        else:
            record(unreleased=arguments.unreleased)
    except InputError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
