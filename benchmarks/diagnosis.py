"""How well the planted faults are diagnosed: python benchmarks/diagnosis.py [STRIDE] [FAULT]...

Each fault runs on `core`, or on every STRIDEth of its cases.
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from opconform.sources.catalogue.selection import Selection, select
from opconform.spec.library import Library
from support.planted_faults import FAULTS
from support.planted_survey import diagnosed, failures, grade


def main(stride: int, names: list[str]) -> None:
    suite = select(Selection(), Library())
    found, grades, most = failures(suite, suite.plans[::stride], names), Counter[str](), 0
    for name in names:
        if not found[name]:
            grades["missed"] += 1
            print(f"{'missed':12}{name}")
            continue
        findings = diagnosed(suite, name, found[name])
        grades[grade(name, findings)] += 1
        most = max(most, len(findings))
        listed = ", ".join(f"{each.key} ({len(each.results)})" for each in findings)
        print(f"{grade(name, findings):12}{name}: {listed}", flush=True)
    print(f"{len(names)} faults: {dict(grades)}. At most {most} findings for one.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1, sys.argv[2:] or list(FAULTS))
