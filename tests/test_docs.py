import re
import subprocess
import sys

import pytest

from support.commands import ROOT, opconform

PAGES = [ROOT / "README.md", ROOT / "reports/README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def _prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def _anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", _prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def _leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in _anchors(target))


def test_every_link_leads_to_a_file_and_a_heading():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)(\S+?)\)", _prose(page))]
    assert len(links) > 100
    assert [f"{page.name}: {link}" for page, link in links if not _leads_somewhere(page, link)] == []


def test_the_readme_leads_to_every_page():
    linked = {ROOT / path for path in re.findall(r"\]\(([^)#]+)", PAGES[0].read_text())}
    assert [page.name for page in PAGES[1:] if page not in linked] == []


def test_the_example_of_check_prints_what_the_docs_show(tmp_path):
    runtime = pytest.importorskip("onnxruntime")
    if runtime.__version__ != "1.32.0":
        pytest.skip("the docs show a bug of ONNX Runtime 1.32.0")
    subprocess.run([sys.executable, ROOT / "examples/make_model.py"], cwd=tmp_path, check=True)
    printed = opconform("check", "model.onnx", "-b", "onnxruntime-cpu", "-j", 1, cwd=tmp_path).stdout

    def wording(text):  # the last digits of a wrong sum depend on the processor
        return [re.sub(r"(?<=\d\.\d{4})\d+", "", line) for line in text.splitlines()]

    for page in (ROOT / "README.md", ROOT / "docs/guides/check-a-model.md"):
        shown = re.search(r"\$ opconform check model.onnx -b onnxruntime-cpu\n(.*?)```", page.read_text(), re.S)[1]
        assert [line for line in wording(shown) if line not in ["...", *wording(printed)]] == []
