"""Lists the shrunk graphs of one finding, so that a rare bug is seen beside a common one."""

from collections.abc import Iterable, Sequence

from opconform.results.model import FindingLine, Form
from opconform.text import counted


def _joined(forms: Iterable[Form]) -> list[Form]:
    """The commonest first."""
    by_name: dict[str, Form] = {}
    for form in forms:
        first = by_name.get(form.name, form)
        by_name[form.name] = first.model_copy(update={"cases": tuple(dict.fromkeys([*first.cases, *form.cases]))})
    return sorted(by_name.values(), key=lambda form: (-len(form.cases), form.name))


def form_lines(forms: Sequence[Form]) -> list[str]:
    """A sole form is the finding's sentence."""
    return [
        f"Form {number} of {len(forms)}, in {counted(len(form.cases), 'graph')}, as in {form.cases[0]}: {form.sentence}"
        for number, form in enumerate(_joined(forms) if forms[1:] else (), 1)
    ]


def _mention(forms: Sequence[Form]) -> str:
    return f" The finding has {len(forms)} forms." if forms[1:] else ""


def with_forms(line: FindingLine, more: Iterable[Form]) -> FindingLine:
    """Its sentence and its evidence then tell of these too."""
    forms, told = _joined([*line.forms, *more]), form_lines(line.forms)
    sentence = line.sentence.removesuffix(_mention(line.forms)) + _mention(forms)
    evidence = (*(own for own in line.evidence if own not in told), *form_lines(forms))
    return line.model_copy(update={"sentence": sentence, "evidence": evidence, "forms": tuple(forms)})
