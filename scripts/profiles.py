"""Publishes versions of profiles. docs/certification.md says when to use which.

python scripts/profiles.py bump NAME    keeps the present version as it is, and starts the next
python scripts/profiles.py record       writes the record of each version that has none
"""

import argparse
import re
import shutil
import sys

from opconform.certificate.published import describe_profile, profile_suite, read_record, record_path, spec_documents
from opconform.errors import InputError
from opconform.spec.profiles import load_profile, profile_names, profiles_folder


def bump(name: str) -> None:
    profile = load_profile(name.partition("@")[0])
    if describe_profile(profile.label) != read_record(profile.label):
        raise InputError(f"{profile.label} has already changed. Stash the change, bump, and then bring it back.")
    kept, newest = profiles_folder() / profile.label, profiles_folder() / f"{profile.name}.yaml"
    documents = spec_documents(profile_suite(profile.label))
    for folder in ("pinned", "templates"):
        (kept / folder).mkdir(parents=True)
    for bundled_as, document in documents.items():
        shutil.copyfile(document.path, kept / bundled_as.removeprefix("specs/"))
    # Git keeps no empty folder, and without this one the version would take later pinned cases.
    (kept / "pinned" / ".gitkeep").touch()
    shutil.copyfile(newest, f"{kept}.yaml")
    newest.write_text(re.sub(r"(?m)^version:.*", f"version: {profile.version + 1}", newest.read_text()))
    print(f"Kept {profile.label}. Change the specs, then record {profile.name}@{profile.version + 1}.")


def record(*, unreleased: bool) -> None:
    for label in (load_profile(name).label for name in profile_names()):
        if unreleased or not record_path(label).exists():
            described = describe_profile(label)
            record_path(label).parent.mkdir(exist_ok=True)
            record_path(label).write_text(described.model_dump_json(indent=1) + "\n")
            print(f"Recorded {label}: {described.cases:,} cases.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("bump").add_argument("name")
    overwrite = "also overwrite the newest versions' records, which is right only if no release has had them"
    commands.add_parser("record").add_argument("--unreleased", action="store_true", help=overwrite)
    arguments = parser.parse_args()
    try:
        if arguments.command == "bump":
            bump(arguments.name)
        else:
            record(unreleased=arguments.unreleased)
    except InputError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
