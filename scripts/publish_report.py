"""Makes the report in reports/published again. reports/README.md describes it.

python scripts/publish_report.py               the published selection
python scripts/publish_report.py --whole       the slow backends run every op too
python scripts/publish_report.py --op Max --dtype float64 --to reports/trial      a trial, with any of run's options
"""

import argparse
import base64
import re
import shutil
import subprocess
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path

from opconform.local_paths import local_folders
from opconform.spec.profiles import load_profile

ROOT = Path(__file__).resolve().parents[1]
PUBLISHED_FILES = ("report.html", "summary.md")
FAST_BACKENDS = ("onnxruntime-cpu", "torch-cpu", "onnx-reference")
SLOW_BACKENDS = ("openvino-cpu", "jax-cpu")
"""They compile each case, which takes them about fifteen times as long as the others need to run it."""
OPS_OF_SLOW_BACKENDS = (
    *("Div", "Equal", "Greater", "Max", "Sub", "ThresholdedRelu", "Shrink", "HardSigmoid"),
    *("Cosh", "Erf", "Exp", "Gelu", "Sigmoid", "Sinh", "Softplus"),
    *("Hardmax", "Softmax", "ReduceSum"),
)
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


def run_into(backends: Sequence[str], options: Sequence[str], folder: Path) -> Path:
    chosen = [word for backend in backends for word in ("-b", backend)]
    opconform("run", "--profile", load_profile("all").label, *chosen, *options, "--out", folder)
    return folder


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
    parser.add_argument("--whole", action="store_true", help="run every op on the slow backends too")
    parser.add_argument("--op", action="append", default=[], help="run only this op, on every backend")
    arguments, options = parser.parse_known_args()
    runs = arguments.runs.resolve()
    slow_ops = arguments.op or (() if arguments.whole else OPS_OF_SLOW_BACKENDS)
    parts = [
        run_into(backends, [*options, *(f"--op={op}" for op in ops)], runs / name)
        for name, backends, ops in (("fast", FAST_BACKENDS, arguments.op), ("slow", SLOW_BACKENDS, slow_ops))
    ]
    opconform("report", *parts, "--out", runs / "merged")
    for name in PUBLISHED_FILES:
        refuse_local_paths(runs / "merged" / name)
    arguments.to.mkdir(parents=True, exist_ok=True)
    for name in PUBLISHED_FILES:
        shutil.copyfile(runs / "merged" / name, arguments.to / name)
    print(f"Published in {arguments.to}.")


if __name__ == "__main__":
    main()
