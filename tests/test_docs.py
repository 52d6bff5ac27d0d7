import re
import shutil
import subprocess
import sys
from importlib.metadata import distributions

import pytest
from ruamel.yaml import YAML

from support.commands import ROOT, opconform

BUGS = ROOT / "examples/bugs"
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


def test_each_discrepancy_has_an_example_and_each_example_a_row():
    rows = re.findall(r"(?m)\| `([a-z\d-]+)` \|$", (ROOT / "docs/discrepancies.md").read_text())
    examples = [name for file in BUGS.glob("*.yaml") for name in YAML(typ="safe").load(file)]
    assert sorted(rows) == sorted(examples)


def _run_examples(folder, runtime):
    return subprocess.run([sys.executable, folder / "run.py", runtime], capture_output=True, text=True, check=False)


@pytest.mark.thorough  # some of the bugs need AVX-512
@pytest.mark.parametrize(
    ("runtime", "package", "release"),
    [
        ("onnxruntime", "onnxruntime", "1.32.0"),
        ("openvino", "openvino", "2026.5.1"),
        ("onnx-reference", "onnx", "1.24.0"),
        ("tract", "tract", "0.23.9"),
        ("mnn", "mnn", "3.6.1"),
        ("tvm", "apache-tvm", "0.27.0.post1"),
        ("iree", "iree-base-compiler", "3.14.0"),
    ],
)
def test_each_example_shows_its_bug(runtime, package, release):
    if release not in [each.version for each in distributions(name=package)]:
        pytest.skip(f"the examples are for {package} {release}")
    process = _run_examples(BUGS, runtime)
    assert process.returncode == 0, process.stderr


def test_an_example_that_shows_no_bug_is_named(tmp_path):
    shutil.copytree(BUGS, tmp_path, dirs_exist_ok=True)
    negation = 'opset: 13, model: "(float[1] x) => (float[1] y) {y = Neg(x)}", given: {x: 1}'
    (tmp_path / "onnx-reference.yaml").write_text(
        f"wrong: {{{negation}, right: [2]}}\nright: {{{negation}, right: [-1]}}\nruns: {{{negation}, error: oops}}\n"
    )
    process = _run_examples(tmp_path, "onnx-reference")
    assert (process.returncode, process.stderr) == (1, "These did not show their bug: right, runs\n")
