"""Makes the scoreboard in reports/published again. `tox -e scoreboard` installs the runtimes and runs it.

python scripts/publish_report.py               every backend, each on its share of the cases
python scripts/publish_report.py --resume      keeps the runs that an earlier try finished
python scripts/publish_report.py -b torch-cpu --op Max --to reports/trial      a trial, with any of run's options
"""

import argparse
import base64
import os
import re
import shutil
import subprocess
import sys
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from opconform.local_paths import local_folders
from opconform.results.file import FILE_NAME, read_run

ROOT = Path(__file__).resolve().parents[1]
PUBLISHED_FILES = ("report.html", "summary.md")
PROFILES = ("all", "patterns")
ONE_CASE_IN = {
    **dict.fromkeys(("onnx-reference", "onnxruntime-cpu", "torch-cpu"), 1),
    **dict.fromkeys(("openvino-cpu", "jax-cpu", "tract-cpu"), 16),
    **dict.fromkeys(("paddle-cpu", "paddle2onnx==2.1.0", "paddle-lite==2.13rc0"), 16),
    **dict.fromkeys(("mnn-cpu", "tvm-cpu", "onnxruntime-webgpu"), 64),
    "iree-cpu": 256,
}
"""Every backend that executes without a GPU. Each share lies within the larger ones, so the ranks compare."""
LIMITS = ("--jobs", "1", "--diagnosis-time", "900")
"""Runs go side by side, one on each core, because much of a diagnosis can use only one."""
_PACKED_BLOCK = re.compile(r'<script type="application/octet-stream"[^>]*>([^<]*)')


def local_path() -> re.Pattern[str]:
    """Matches the start of a path into this machine's own folders, in plain text or in JSON."""
    longest_first = "|".join(map(re.escape, [str(ROOT), *local_folders()]))
    return re.compile(rf"(?:(?<![\w.-])|(?<=\\[nt]))(?:{longest_first})(?:/|(?![\w.-]))")


def opconform(*arguments: object) -> None:
    command = [*map(str, arguments), "--exit-zero"]
    print("opconform", *command, flush=True)
    if status := subprocess.run([sys.executable, "-m", "opconform", *command], cwd=ROOT, check=False).returncode:
        sys.exit(f"opconform ended with status {status}, so nothing was published.")


def run_into(backend: str, options: Sequence[str], folder: Path) -> Path:
    opconform("run", "-b", backend, *options, "--out", folder)
    return folder


def is_finished(folder: Path) -> bool:
    """Reports are first written before diagnosis, and a finding only after it."""
    if not (folder / FILE_NAME).exists():
        return False
    run = read_run(folder)
    return bool(run.end) and (bool(run.findings) or not any(result.failed for result in run.results))


def refuse_local_paths(file: Path) -> None:
    """Also looks into the compressed data of a page."""
    text = file.read_text(encoding="utf-8")
    blocks = [zlib.decompress(base64.b64decode(block)).decode() for block in _PACKED_BLOCK.findall(text)]
    for part in (_PACKED_BLOCK.sub("", text), *blocks):
        if found := local_path().search(part):
            sys.exit(f"{file} names a local path, so nothing was published: {part[found.start() :][:200]}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--to", type=Path, default=ROOT / "reports/published", help="the folder for the two files")
    parser.add_argument("--runs", type=Path, default=ROOT / "reports/publishing", help="the folder for all the rest")
    parser.add_argument("-b", "--backend", action="append", choices=ONE_CASE_IN, help="run only this one; may repeat")
    parser.add_argument("--profile", action="append", choices=PROFILES, help="run only this one")
    parser.add_argument("--whole", action="store_true", help="run every case on the slow backends too")
    parser.add_argument("--resume", action="store_true", help="keep the runs that are finished")
    arguments, options = parser.parse_known_args()
    runs = arguments.runs.resolve()
    shares = {backend: 1 if arguments.whole else ONE_CASE_IN[backend] for backend in arguments.backend or ONE_CASE_IN}
    parts = [(backend, profile) for profile in arguments.profile or PROFILES for backend in shares]

    def run(part: tuple[str, str]) -> tuple[object, ...]:
        """Returns the arguments that name its folder to `opconform report`."""
        backend, profile = part
        folder, is_whole = runs / backend / profile, shares[backend] == 1
        if not (arguments.resume and is_finished(folder)):
            shard = () if is_whole else ("--shard", f"1/{shares[backend]}")
            run_into(backend, ["--profile", profile, *shard, *LIMITS, *options], folder)
        return (folder,) if is_whole else ("--share", folder)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        running = [pool.submit(run, part) for part in parts]
    opconform("report", *(word for each in running for word in each.result()), "--out", runs / "merged")
    for name in PUBLISHED_FILES:
        refuse_local_paths(runs / "merged" / name)
    arguments.to.mkdir(parents=True, exist_ok=True)
    for name in PUBLISHED_FILES:
        shutil.copyfile(runs / "merged" / name, arguments.to / name)
    print(f"Published in {arguments.to}.")


if __name__ == "__main__":
    main()
