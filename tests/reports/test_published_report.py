"""scripts/publish_report.py lets no path of the machine into the published report."""

import runpy
import sys

import pytest

from opconform.reports.html import report_html
from opconform.reports.overview import Overview
from opconform.results.file import read_run
from support.commands import ROOT
from support.runs import result, run_of

SCRIPT = runpy.run_path(str(ROOT / "scripts/publish_report.py"))


def test_the_traceback_of_a_real_crash_keeps_only_relative_paths(tmp_path):
    backend = "tests/support/unruly.py,habit=segfault,length=-1"
    options = ["--case", "Identity/*/float32/*/len67", "--jobs", "1"]
    folder = SCRIPT["run_without_local_paths"]([backend], options, tmp_path)
    assert f'"{ROOT}/tests/support/unruly.py"' in read_run(tmp_path / "as-run").results[0].message
    run = read_run(folder)
    assert 'File "tests/support/unruly.py"' in run.results[0].message
    (tmp_path / "report.html").write_text(report_html(Overview(run)), encoding="utf-8")
    SCRIPT["refuse_local_paths"](tmp_path / "report.html")


@pytest.mark.parametrize("folder", [ROOT, sys.prefix])
def test_a_path_that_is_only_in_the_compressed_evidence_is_refused(tmp_path, folder):
    page = report_html(Overview(run_of(result(mapping=f"from\n{folder}/some.py"))))
    assert str(folder) not in page
    (tmp_path / "report.html").write_text(page, encoding="utf-8")
    with pytest.raises(SystemExit, match=r"some\.py"):
        SCRIPT["refuse_local_paths"](tmp_path / "report.html")
