"""Opens report.html in a browser. A module that imports this is skipped where there is none."""

import shutil

import pytest

from opconform.reports.overview import Overview
from opconform.reports.publish import write_reports

sync_api = pytest.importorskip("playwright.sync_api")
if not (CHROMIUM := shutil.which("chromium")):
    pytest.skip("there is no chromium on PATH", allow_module_level=True)

expect = sync_api.expect
expect.set_options(timeout=30_000)


def show(page, uri, view="overview", rest=""):
    page.goto("about:blank")
    page.goto(f"{uri}#view={view}{rest}")
    page.wait_for_selector(f"main[data-view={view}]")


def written(run, folder):
    """The address of the run's report."""
    write_reports(Overview(run), folder)
    return (folder / "report.html").as_uri()
