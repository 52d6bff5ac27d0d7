import re
from pathlib import Path

from opconform.lint.preflight import checked_library, load_suite
from opconform.resources import bundled
from opconform.sources.catalogue.selection import Selection
from opconform.spec import families, model
from opconform.spec.expression import NAMED_FUNCTIONS

ROOT = Path(__file__).parents[2]
FROZEN = ROOT / "tests/frozen/spec-1"
MANUAL = (ROOT / "docs/specs.md").read_text()
GUIDE = (ROOT / "docs/guides/add-an-op.md").read_text()
CASES = (ROOT / "docs/cases.md").read_text()
OP_PAGES = "".join(path.read_text() for path in (ROOT / "docs/ops").glob("*.md"))


def test_specs_of_format_1_load_and_give_the_same_case_ids():
    suite = load_suite(Selection(specs=(str(FROZEN),), ops=("LeakyRelu", "PeakToPeak")))
    assert sorted(plan.id for plan in suite.plans) == (FROZEN / "ids.txt").read_text().split()


def test_the_first_spec_of_the_manual_passes_lint(tmp_path):
    (tmp_path / "Softsign.yaml").write_text(re.findall(r"```yaml\n(.*?)```", GUIDE, re.DOTALL)[0])
    assert [spec.op for spec in checked_library([tmp_path]).user_specs] == ["Softsign"]


def test_the_manual_names_every_key_function_and_template():
    sections = [
        each for module in (model, families) for each in vars(module).values() if getattr(each, "model_fields", None)
    ]
    keys = {field.alias or name for section in sections for name, field in section.model_fields.items()}
    templates = {path.stem for path in (bundled("specs") / "templates").glob("*.yaml")}
    assert {*keys, *NAMED_FUNCTIONS, *templates, *families.PATTERNS} - set(
        re.findall(r"`([\w-]+)", MANUAL + CASES + OP_PAGES)
    ) == set()
