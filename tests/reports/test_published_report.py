"""No path of the machine reaches a report, and scripts/publish_report.py makes sure of it."""

import runpy
import subprocess
import sys

import pytest

from opconform import run
from opconform.diagnosis import script as scripts
from opconform.local_paths import without_local_folders
from opconform.reports.html import report_html
from opconform.reports.overview import Overview
from opconform.results.file import read_run
from opconform.results.finding import finding_key
from opconform.results.signature import first_signature, signature
from support.commands import ROOT, opconform
from support.runs import result, run_of

SCRIPT = runpy.run_path(str(ROOT / "scripts/publish_report.py"))


def test_the_traceback_of_a_real_crash_names_no_local_folder(tmp_path):
    backend = "tests/support/unruly.py,habit=segfault,length=-1"
    options = ["--profile", "all", "--case", "Identity/*/float32/*/len67", "--jobs", "1"]
    folder = SCRIPT["run_into"](backend, options, tmp_path)
    assert 'File "/.../tests/support/unruly.py"' in read_run(folder).results[0].message
    for name in ("report.html", "summary.md", "junit.xml"):
        SCRIPT["refuse_local_paths"](folder / name)
    (script,) = folder.glob("findings/*/reproduce.py")
    assert subprocess.run([sys.executable, script], cwd=ROOT, check=False).returncode < 0


def test_a_script_that_drives_a_shipped_adapter_names_no_local_folder(tmp_path, monkeypatch):
    pytest.importorskip("onnxruntime")
    monkeypatch.setattr(scripts, "TEMPLATE", "absent.py.jinja")
    run("onnxruntime-cpu", cases=["Shrink/9/float64/default/plain/values"], jobs=1, out=tmp_path)
    SCRIPT["refuse_local_paths"](tmp_path / "report.html")
    (script,) = tmp_path.glob("findings/*/reproduce.py")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert ("adapter_class" in script.read_text(), done.returncode, "Traceback" in done.stderr) == (True, 1, False)


TALKATIVE = """
import tempfile
from opconform.adapter import Adapter, Environment

class Talkative(Adapter):
    mapping = "mapping.yaml"
    extensions = ("print",)

    def environment(self):
        return Environment("talkative", "1", "cpu")

    def compile(self, program):
        print("Loading", tempfile.mktemp())
        return lambda inputs: list(inputs.values())
"""


def test_a_temporary_file_that_a_backend_prints_is_in_no_report_and_spoils_no_script(tmp_path):
    (tmp_path / "talkative.py").write_text(TALKATIVE)
    (tmp_path / "mapping.yaml").write_text((ROOT / "backends/paddle/mapping.yaml").read_text())
    opconform("run", "-b", "talkative.py", "--case", "Print/1/float32/message/attribute/effect", cwd=tmp_path)
    (failure,) = read_run(tmp_path / "reports/latest").results
    assert (failure.outcome, "Loading /.../" in failure.stdout) == ("wrong-effect", True)
    SCRIPT["refuse_local_paths"](tmp_path / "reports/latest/report.html")
    (script,) = tmp_path.glob("reports/latest/findings/*/reproduce.py")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        (f"in {ROOT}/src/a.py:3 and {sys.prefix}/b.so", "in /.../src/a.py:3 and /.../b.so"),
        ("'/opt/env-2/lib/python3.12/site-packages/torch/x.py'", "'/.../torch/x.py'"),
        ("/onnxruntime_src/core/clip.cc:12 1/2 https://example.org/tmp/x", None),
    ],
)
def test_only_local_folders_are_cut_and_a_baseline_still_knows_the_failure(said, kept):
    cut = without_local_folders(said, pinned=True)
    assert cut == (kept or said)
    for pin in (signature, first_signature, finding_key):
        assert pin(result(outcome="error", message=cut)) == pin(result(outcome="error", message=said))


@pytest.mark.parametrize("folder", [ROOT, sys.prefix])
def test_a_path_that_is_only_in_the_compressed_evidence_is_refused(tmp_path, folder):
    page = "".join(report_html(Overview(run_of(result(mapping=f"from\n{folder}/some.py")))))
    assert str(folder) not in page
    (tmp_path / "report.html").write_text(page, encoding="utf-8")
    with pytest.raises(SystemExit, match=r"some\.py"):
        SCRIPT["refuse_local_paths"](tmp_path / "report.html")
