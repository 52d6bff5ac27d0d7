"""Measures the reports of a large run: CPU and memory to merge and write them, then the page in Chromium.

    python benchmarks/report.py [--results 1000000] [--diff]

The results are made up, seeded, and no kinder than real ones: five backends, 90 ops of which a third are approximate,
one result in ten a failure with full evidence, one in eight with a reading, and random digests and values, which do not
compress.
Each backend has a run of its own. CPU and memory are those of the whole process, and the peer is `json.loads` of the
same lines.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from opconform import dtypes

BACKENDS = [f"backend-{letter}" for letter in "abcde"]
OPS = [f"Operator{number}" for number in range(90)]
LAYOUTS = ["len1", "len67", "len259", "len4099", "3x5x7", "after-relu", "every-value", "dynamic-rank3"]
# Each is timed from the input event until the browser has drawn the next frame.
FILTERS = [("cases", "q", "len259 constant"), ("cases", "outcome", "fail"), ("cases", "q", "e")]
FILTERS += [("matrix", "q", "len"), ("matrix", "backend", BACKENDS[0]), ("overview", "dtype", "float32")]
FILTERS += [("overview", "q", "absent"), ("portability", "q", "len259")]
TIME_FILTER = """async ([name, value]) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const control = document.querySelector(`#filters [name=${name}]`);
  await frame();
  const start = performance.now();
  control.value = value;
  control.dispatchEvent(new Event("input", { bubbles: true }));
  await frame();
  return performance.now() - start;
}"""


def number(value):
    return {"text": f"{value:.8g}", "bits": f"0x{struct.pack('>f', value).hex()}"}


def element(chance):
    x, y = chance.uniform(-50, 50), chance.uniform(-1, 1)
    fields = {"inputs": {"x": number(x)}, "expected": [{"value": number(y)}], "actual": number(y * 1.000001)}
    return {"run": 0, "index": [chance.randrange(259)], "ulps": chance.randrange(20), **fields}


def mismatch(chance):
    def listed(count):
        return " ".join(f"{chance.uniform(-50, 50):.6g}" for _ in range(count))

    spread = " ".join(chance.choice("00001") for _ in range(48))
    plot = {"size": 259, "spread": spread, "input": "x", "at": listed(24), "actual": listed(24), "expected": listed(8)}
    wrong = [fields | {"all_allowed": fields["expected"]} for fields in (element(chance) for _ in range(3))]
    return {"output": "y", "count": 8, "elements": wrong, "plot": plot}


def accuracy(chance):
    curve = [[round(chance.uniform(-50, 50), 2), round(chance.uniform(0, 4), 2)] for _ in range(12)]
    return {"bound": "4 ULP", "worst_ulps": round(chance.uniform(0, 4), 2), "worst": element(chance), "curve": curve}


def results_of_case(place, chance):
    op, dtype = OPS[place % len(OPS)], chance.choice(dtypes.USUAL)
    case = f"{op}/13/{dtype}/setting{place // len(OPS)}/{chance.choice(['constant', 'fed'])}/{chance.choice(LAYOUTS)}"
    program = f"input x: {dtype}[259]\nconstant c: {dtype}[] = {chance.random():.7g}\ny = {op}-13(x, c)\noutput y"
    approximate, digest = place % 3 == 0, chance.randbytes(8).hex()
    for backend in BACKENDS:
        line = {"type": "result", "backend": backend, "case": case, "op": op, "dtype": dtype, "elements": 0}
        outcome = chance.choices(["pass", "unsupported", "wrong-value"], [70, 20, 10])[0]
        if outcome == "unsupported":
            yield line | {"outcome": outcome, "message": f"Could not find an implementation for {op}(13) in {dtype}"}
            continue
        line |= {"outcome": outcome, "elements": 259, "program": program, "seconds": 0.001, "digest": digest}
        if approximate:
            line |= {"accuracy": accuracy(chance), "digest": chance.randbytes(8).hex()}
        elif outcome == "pass" and place % 4 == 1:
            reading = {"corner": "nan-input", "reading": chance.choice(["kept", "dropped"]), "inputs": {"x": "nan"}}
            line |= {"readings": [reading | {"actual": "nan"}], "digest": reading["reading"]}
        if outcome == "wrong-value":
            line |= {"mismatch": mismatch(chance), "digest": chance.randbytes(8).hex(), "cause": "subnormals-flushed"}
        yield line


def write_results(folder, count):
    chance, cases, when = random.Random(0), count // len(BACKENDS), "2000-01-01T00:00:00+00:00"
    header = {
        "type": "run",
        "format": 1,
        "suite_version": "0",
        "started": when,
        "selection": {},
        "profile": "all@1",
        "cases": cases,
        "environment": {},
        "ops": {op: {"rule": "A rule.", "source": ""} for op in OPS},
    }
    with ExitStack() as stack:
        files = {}
        for name in BACKENDS:
            (folder / name).mkdir(parents=True, exist_ok=True)
            files[name] = stack.enter_context((folder / name / "results.jsonl").open("w", encoding="utf-8"))
            backend = {"backend": name, "name": name, "usable": True, "version": "1.0"}
            print(json.dumps(header | {"backends": [backend]}), file=files[name])
        for place in range(cases):
            for line in results_of_case(place, chance):
                files[line["backend"]].write(json.dumps(line) + "\n")
        for file in files.values():
            print(json.dumps({"type": "end", "finished": when, "results": cases}), file=file)


def parsing_time(folder):
    """Of one backend's lines, times the backends."""
    start = time.process_time()
    with (folder / BACKENDS[0] / "results.jsonl").open(encoding="utf-8") as file:
        for line in file:
            json.loads(line)
    return (time.process_time() - start) * len(BACKENDS)


def measure_command(peer, *words):
    command = [sys.executable, "-m", "opconform", *words, "--exit-zero"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"opconform {words[0]} failed")
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{words[0]}: {usage.ru_maxrss / 1024:,.0f} MB, {seconds:.1f} s of CPU, {seconds / peer:.1f} x json.loads")


def measure_page(path, repeats):
    from playwright.sync_api import sync_playwright

    def opened(view):
        page.goto("about:blank")
        page.goto(f"{path.as_uri()}#view={view}")
        page.wait_for_selector("main[data-view]")
        return page.evaluate("new Promise((done) => requestAnimationFrame(() => done(performance.now())))")

    def filtered(view, name, value):
        opened(view)
        return page.evaluate(TIME_FILTER, [name, value])

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        print(f"opens in {statistics.median(opened('overview') for _ in range(repeats)):,.0f} ms")
        for view, name, value in FILTERS:
            taken = statistics.median(filtered(view, name, value) for _ in range(repeats))
            print(f"filters {view} by {name}={value!r} in {taken:,.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--results", type=int, default=1_000_000)
    parser.add_argument("--diff", action="store_true", help="also compare the merged run with itself")
    parser.add_argument("--repeats", type=int, default=3, help="in Chromium, for a median; 0 leaves Chromium out")
    parser.add_argument("--out", type=Path, help="keep the files in this folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.out or Path(temporary)).resolve()
        write_results(folder, arguments.results)
        merged, peer = folder / "merged", parsing_time(folder)
        measure_command(peer, "report", *(folder / name for name in BACKENDS), "--out", merged)
        for name in ("results.jsonl", "report.html", "junit.xml", "summary.md"):
            print(f"{name}: {(merged / name).stat().st_size / 1e6:.2f} MB")
        if arguments.diff:
            measure_command(2 * peer, "diff", merged, merged)
        if arguments.repeats:
            measure_page(merged / "report.html", arguments.repeats)


if __name__ == "__main__":
    main()
