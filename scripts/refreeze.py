"""Writes the newest profiles' records and the frozen certificate and export again: python scripts/refreeze.py

That is right only while no release has had them. After one, they are the proof that old files still open.
It needs onnxruntime.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CERTIFICATE, EXPORT = ROOT / "tests/frozen/certificate-1", ROOT / "tests/frozen/export-1"


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    python("scripts/profiles.py", "record", "--unreleased")
    with tempfile.TemporaryDirectory() as scratch:
        key = Path(scratch) / "key"  # thrown away, so that nobody can sign with it
        python("-m", "opconform", "keygen", "--out", key)
        python(
            *("-m", "opconform", "certify", "-b", "examples/acme/src/acme_npu", "--profile", "onnx-core", "--seed", 7),
            *("--claim", CERTIFICATE / "claim.yaml", "--key", key, "--out", CERTIFICATE / "bundle.zip"),
            *("--report", Path(scratch) / "report"),
        )
        shutil.copyfile(f"{key}.pub", CERTIFICATE / "key.pub")
    shutil.rmtree(EXPORT, ignore_errors=True)
    case = "Clip/13/float32/both/fed/len259"
    python("-m", "opconform", "export", "--profile", "onnx-core", "--case", case, "--out", EXPORT)
    python("examples/run_exported.py", EXPORT)
    print("Wrote cases/profiles/, tests/frozen/certificate-1/ and tests/frozen/export-1/.")


if __name__ == "__main__":
    main()
