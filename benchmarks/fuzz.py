"""Times `opconform fuzz` against a peer on the same graphs, and prints the table of docs/fuzzing.md.

python benchmarks/fuzz.py [--graphs N]... [--seed N]

The peer is what a differential fuzzer does with graphs that are already made. It has no generator and no oracle.
"""

import argparse
import json
import os
import pickle
import tempfile
from collections import Counter
from pathlib import Path

from speed import HERE, OPCONFORM, cell, timed

from opconform.graph.onnx_model import to_onnx
from opconform.sources.fuzz.plans import random_graph_plans
from opconform.spec.library import Library

FUZZ = (*OPCONFORM, "fuzz", "-b", "onnxruntime-cpu", "--exit-zero")
NOT_JUDGED = ("unsupported", "unjudged", "not-run")
PEERS_GRAPHS = 2_000


def outcomes_in(out: Path) -> dict[str, str]:
    with (out / "results.jsonl").open(encoding="utf-8") as file:
        return {line["case"]: line["outcome"] for line in map(json.loads, file) if line["type"] == "result"}


def peers_rate(outcomes: dict[str, str], folder: Path) -> float:
    """Graphs a second on one core. It gets no graph that would kill it."""
    library, file = Library(), folder / "graphs.pickle"
    ids = [case for case, outcome in outcomes.items() if outcome not in ("crash", "timeout")][:PEERS_GRAPHS]
    cases = [plan.case for plan in random_graph_plans(ids, library)]
    file.write_bytes(pickle.dumps([(to_onnx(c.program, library).SerializeToString(), dict(c.runs[0])) for c in cases]))
    return len(cases) / timed((str(HERE / "peer_differential.py"), str(file))).wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graphs", type=int, action="append", help="10,000 and 50,000 by default")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start\n")
    print(
        "| graphs | whole command | judged | graphs a second | peer, on each core | target |\n|---|---|---|---|---|---|"
    )
    for count in given.graphs or (10_000, 50_000):
        with tempfile.TemporaryDirectory() as folder:
            timing = timed((*FUZZ, "--graphs", str(count), "--seed", str(given.seed)), Path(folder))
            outcomes = outcomes_in(Path(folder))
            peer = peers_rate(outcomes, Path(folder))
        judged = sum(count for outcome, count in Counter(outcomes.values()).items() if outcome not in NOT_JUDGED)
        cells = [f"{count:,}", cell([timing]), f"{judged / count:.1%}", f"{count / timing.wall:.0f}", f"{peer:.0f}"]
        print(f"| {' | '.join(cells)} | 80% judged, 100 a second on two cores |", flush=True)


if __name__ == "__main__":
    main()
