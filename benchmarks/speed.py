"""Times whole opconform commands against their peers, in turns, and prints the table of docs/performance.md.

python benchmarks/speed.py [JOB]... [--repeats N]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
OPCONFORM = ("-m", "opconform")
RUN = (*OPCONFORM, "run", "-b", "onnxruntime-cpu", "--exit-zero")
SWEEP = (*OPCONFORM, "sweep", "-b", "onnxruntime-cpu", "--op", "Clip", "--dtype", "float32")


@dataclass(frozen=True)
class Job:
    ours: tuple[str, ...]
    peer: tuple[str, ...]
    target: str


JOBS = {
    "core": Job(
        (*RUN, "--op", "Clip", "--op", "ThresholdedRelu"),
        (str(HERE / "peer_onnx_suite.py"), "clip|thresholdedrelu"),
        "at most 1",
    ),
    "all@1": Job((*RUN, "--profile", "all@1"), (str(HERE / "peer_onnx_suite.py"),), "at most 3"),
    "all": Job((*RUN, "--profile", "all"), (str(HERE / "peer_onnx_suite.py"),), "at most 15"),
    "quick": Job((*RUN, "--profile", "quick"), (str(HERE / "peer_onnx_suite.py"),), "at most 1"),
    "sweep": Job(SWEEP, (str(HERE / "peer_bare_sweep.py"),), "at most 3, under 500 MB"),
    "tenfold": Job((*RUN, "--profile", "all@1"), (*RUN, "--profile", "all@1", "--shard", "1/10"), "at most 10"),
    "help": Job((*OPCONFORM, "--help"), ("-c", "pass"), "0.3 s"),
}


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float
    """Of the whole process tree."""
    megabytes: float
    """The peak of its largest process."""
    work: str


def work_done(out: Path) -> str:
    cases = executed = elements = 0
    with (out / "results.jsonl").open(encoding="utf-8") as file:
        for line in map(json.loads, file):
            if line["type"] == "result":
                cases += 1
                executed += line["outcome"] != "unsupported"
                elements += line["elements"]
    return f"{elements:,} inputs" if cases == 1 else f"{cases:,} cases ({executed:,} executed)"


def timed(arguments: tuple[str, ...], out: Path | None = None) -> Timing:
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        folder = str(out or scratch)
        writes_results = "-b" in arguments
        command = [sys.executable, *arguments, *(["--out", folder] if writes_results else [])]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=output, stderr=output) as process:
            _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        output.seek(0)
        said = output.read()
        if status:
            sys.exit(f"{' '.join(command)} failed, so its time means nothing:\n{said[-2000:]}")
        work = work_done(Path(folder)) if writes_results else said.splitlines()[-1] if ".py" in arguments[0] else ""
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Timing(wall, usage.ru_utime + usage.ru_stime, megabytes, work)


def cell(timings: list[Timing]) -> str:
    wall, cpu = median(each.wall for each in timings), median(each.cpu for each in timings)
    figures = f"{wall:.2f} s, {cpu:.1f} s CPU, {max(each.megabytes for each in timings):.0f} MB"
    return ": ".join(filter(None, [timings[0].work, figures]))


def compare(jobs: Mapping[str, Job | Callable[[Path], Job]], description: str) -> None:
    """A benchmark's command line. A job that needs files is a function, which makes them in a temporary folder."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(jobs)}; all of them by default")
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    if not jobs.keys() >= set(given.jobs) or given.repeats < 1:
        parser.error(f"the jobs are {', '.join(jobs)}, and each runs at least once")
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start, median of {given.repeats}\n")
    print("| job | opconform | peer | ratio | of CPU time | target |\n|---|---|---|---|---|---|")
    for name in given.jobs or jobs:
        with tempfile.TemporaryDirectory() as folder:
            job = chosen if isinstance(chosen := jobs[name], Job) else chosen(Path(folder))
            turns = [(timed(job.ours), timed(job.peer)) for _ in range(given.repeats)]
        wall = median(ours.wall / peer.wall for ours, peer in turns)
        cpu = median(ours.cpu / peer.cpu for ours, peer in turns)
        cells = [cell(list(side)) for side in zip(*turns, strict=True)]
        print(f"| `{name}` | {' | '.join(cells)} | {wall:.2f} | {cpu:.2f} | {job.target} |", flush=True)


if __name__ == "__main__":
    compare(JOBS, __doc__)
