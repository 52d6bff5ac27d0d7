"""How well diagnosis does, on real backends or on planted faults.

python benchmarks/diagnosis.py FOLDER...             the runs in these folders, and 30 findings to try to refute
python benchmarks/diagnosis.py [STRIDE] [FAULT]...   each planted fault on `core`, or on every STRIDEth of its cases
"""

import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from opconform.results.causes import SYMPTOMS
from opconform.results.file import read_runs
from opconform.results.finding import Finding, findings
from opconform.sources.catalogue.selection import Selection, select
from opconform.spec.library import Library
from support.planted_faults import FAULTS
from support.planted_survey import diagnosed, failures, grade

PICKED, SEED = 30, 16


def row(name: str, found: list[Finding]) -> str:
    def share(chosen: list[Finding]) -> str:
        count = sum(len(finding.results) for finding in chosen)
        return f"{count:,} ({count / total:.1%})"

    total = sum(len(finding.results) for finding in found)
    groups = len({(finding.backend, finding.group) for finding in found})
    symptoms = [finding for finding in found if finding.cause in SYMPTOMS]
    unexplained = [finding for finding in found if finding.cause is None]
    cut = sum(any("cut short" in line for line in finding.detail.evidence) for finding in found if finding.detail)
    return f"| {name} | {groups} | {len(found)} | {total:,} | {share(unexplained)} | {share(symptoms)} | {cut} |"


def real_backends(folders: list[Path]) -> None:
    found = [finding for run in read_runs(folders) for finding in findings(run)]
    found.sort(key=lambda finding: (finding.backend, finding.op, finding.key))
    by_backend = defaultdict(list)
    for finding in found:
        by_backend[finding.backend].append(finding)
    print(
        "| Backend | Groups | Findings | Failures | Unexplained | Only a symptom | Cut short |",
        "|---" * 7 + "|",
        sep="\n",
    )
    for backend, own in by_backend.items():
        print(row(f"`{backend}`", own))
    print(row("All", found) if found else "No failures.")
    named = [finding for finding in found if finding.cause]
    print("\nTo refute with new inputs:")
    for finding in sorted(random.Random(SEED).sample(named, min(PICKED, len(named))), key=named.index):
        dtypes = ", ".join(sorted({result.dtype for result in finding.results}))
        print(f"- {finding.backend}: {finding.sentence} In {dtypes}, such as {finding.example.case}")


def planted_faults(stride: int, names: list[str]) -> None:
    suite = select(Selection(), Library())
    found, grades, most = failures(suite, suite.plans[::stride], names), Counter[str](), 0
    for name in names:
        if not found[name]:
            grades["missed"] += 1
            print(f"{'missed':12}{name}")
            continue
        own = diagnosed(suite, name, found[name])
        grades[grade(name, own)] += 1
        most = max(most, len(own))
        listed = ", ".join(f"{each.key} ({len(each.results)})" for each in own)
        print(f"{grade(name, own):12}{name}: {listed}", flush=True)
    print(f"{len(names)} faults: {dict(grades)}. At most {most} findings for one.")


if __name__ == "__main__":
    arguments = sys.argv[1:] or ["1"]
    if arguments[0].isdecimal():
        planted_faults(int(arguments[0]), arguments[1:] or list(FAULTS))
    else:
        real_backends(list(map(Path, arguments)))
