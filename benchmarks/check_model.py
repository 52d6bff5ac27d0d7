"""Times `opconform check` against its peers, in turns, and prints the table of docs/check.md.

python benchmarks/check_model.py [JOB]... [--repeats N]

It downloads Xenova/all-MiniLM-L6-v2 once, as the tests do.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import onnx
from speed import HERE, OPCONFORM, Job, cell, timed

sys.path.append(str(HERE.parent / "tests"))
from support.models import downloaded, layers

CHECK = (*OPCONFORM, "check", "-b", "onnxruntime-cpu")


def minilm(folder: Path) -> Job:
    model, inputs = downloaded("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), folder / "tokens.npz"
    mask = np.ones((2, 32), np.int64)
    mask[1, 24:] = 0
    ids = np.random.default_rng(0).integers(1_000, 30_000, mask.shape)
    np.savez(inputs, input_ids=ids, attention_mask=mask, token_type_ids=0 * mask)
    peer = (str(HERE / "peer_reference_model.py"), str(model), str(inputs))
    target = f"at most 8, under {4 * model.stat().st_size / 1e6 + 1000:,.0f} MB"
    return Job((*CHECK, str(model), "--inputs", str(inputs)), peer, target)


def tenfold(folder: Path) -> Job:
    """Models of 3,000 and of 300 nodes."""
    for count in (500, 50):
        onnx.save(layers(count), folder / f"{count}.onnx")
    return Job((*CHECK, str(folder / "500.onnx")), (*CHECK, str(folder / "50.onnx")), "at most 10")


JOBS = {"minilm": minilm, "tenfold": tenfold}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; both by default")
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    if not JOBS.keys() >= set(given.jobs) or given.repeats < 1:
        parser.error(f"the jobs are {', '.join(JOBS)}, and each runs at least once")
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start, median of {given.repeats}\n")
    print("| job | opconform | peer | ratio | of CPU time | target |\n|---|---|---|---|---|---|")
    for name in given.jobs or JOBS:
        with tempfile.TemporaryDirectory() as folder:
            job = JOBS[name](Path(folder))
            turns = [(timed(job.ours), timed(job.peer)) for _ in range(given.repeats)]
        wall = median(ours.wall / peer.wall for ours, peer in turns)
        cpu = median(ours.cpu / peer.cpu for ours, peer in turns)
        cells = [cell(list(side)) for side in zip(*turns, strict=True)]
        print(f"| `{name}` | {' | '.join(cells)} | {wall:.2f} | {cpu:.2f} | {job.target} |", flush=True)


if __name__ == "__main__":
    main()
