"""Specs as users really get them wrong. Each must give one message with file, line and cause."""

import codecs

import pytest

from opconform import limits
from opconform.errors import InputError
from opconform.lint.preflight import checked_library, load_suite
from opconform.sources.catalogue.selection import Selection

GOOD = """\
format: 1
op: Shrink
signatures:
  9: {T: [float32, float64]}
inputs: {x: T}
attributes:
  lambd: {type: float, default: 0.5, values: [0, 1e-5]}
outputs: {y: T}
meaning:
  y: where(abs(x) > lambd, x, 0)
values:
  x: [1, -1, 0.25, "around(lambd, T)"]
examples:
  - given: {x: [0.25, 2]}
    expect: {y: [0, 2]}
"""
MEANING = "where(abs(x) > lambd, x, 0)"
ALIAS_BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
SQUARINGS = "  s0: 3**500\n" + "".join(f"  s{n}: s{n - 1} * s{n - 1}\n" for n in range(1, 40)) + "  y: x + s39"
MANY_CASES = "scenarios:\n  many: {why: x, shapes: [" + ", ".join(f"[{n}]" for n in range(300)) + "], settings: {"
MANY_CASES += ", ".join(f"s{n}: {{lambd: {n}}}" for n in range(300)) + "}}\nexamples:"
MANY_READINGS = "corners:\n" + "".join(
    f"  c{n}: {{when: x > 0, readings: {{a: {{why: a}}, b: {{why: b}}}}}}\n" for n in range(20)
)


def refusal(tmp_path, content):
    path = tmp_path / "spec.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError) as caught:
        checked_library([path])
    assert str(caught.value).startswith(str(path))
    return caught.value


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("signatures:", "signatrues:", 3, "Did you mean 'signatures'?"),
        ("default:", "defualt:", 7, "Did you mean 'default'?"),
        ("float32, float64", "flaots", 4, "Did you mean 'floats'?"),
        ("values:\n", "accuracy: {ulps: 1, range: [1, -1], source: s}\nvalues:\n", 11, "from its least value"),
        ("values:\n", "accuracy: {ulps: .nan, source: s}\nvalues:\n", 11, "cannot be NaN"),
        ("op:", "Op:", 2, "Did you mean 'op'?"),
        ("outputs: {y: T}\n", "", 1, "'outputs' is missing"),
        ("format: 1", "format: 99", 1, "format"),
        ("op: Shrink", "op: Shrink\nop: Other", 3, "duplicate key"),
        ("op: Shrink", "op: [Shrink]", 2, "string"),
        ("op: Shrink", "op: ../../Shrink", 2, "op"),
        ("op: Shrink", "op: Shrinc", 2, "Did you mean 'Shrink'?"),
        ("inputs: {x: T}", "inputs: 3", 5, "mapping"),
        ("inputs: {x: T}", "inputs: {x: U}", 5, "'U'"),
        ("inputs: {x: T}", "inputs: {x: T, z: T}", 5, "inputs"),
        ("float64]", "float63]", 4, "Did you mean 'float64'?"),
        ("float64]", "bool]", 4, "ONNX does not allow bool"),
        ("  9:", "  10:", 4, "no version 10"),
        ("default: 0.5", "default: 0.75", 7, "0.5 in ONNX"),
        ("type: float,", "type: int,", 7, "FLOAT in ONNX"),
        ("  y: where", "\ty: where", 10, "not valid YAML"),
        (MEANING, "where(abs(x) > lambda_, x, 0)", 10, "Did you mean 'lambd'?"),
        (MEANING, "wher(x > 0, x, 0)", 10, "Did you mean 'where'?"),
        (MEANING, "where(x > 0, x)", 10, "not 2"),
        (MEANING, "where(x > 0, x, 0", 10, "not an expression"),
        (MEANING, "where(x, x, 0)", 10, "true or false"),
        (MEANING, "x + T", 10, "number is needed"),
        (MEANING, "y + 1", 10, "circle"),
        (MEANING, "edges(T)", 10, "list"),
        ("  y: where", "  z: where", 9, "'y' has no definition"),
        ("[0, 2]}", "[0, 3]}", 14, "gives 2.0"),
        ("[0, 2]}", "[0]}", 14, "shape"),
        ("{x: [0.25, 2]}", "{z: [0.25, 2]}", 14, "unknown operand 'z'"),
        ("examples:", "scenarios: {a: {why: b, before: [{op: Rellu}]}}\nexamples:", 13, "Did you mean 'Relu'?"),
        # Limits
        (MEANING, "x + 9**9**9", 10, "limit"),
        ("[1, -1,", "[9**9**9, -1,", 12, "limit"),
        ("[1, -1,", '["steps(0, 1, 10**12)", -1,', 12, "limit"),
        (MEANING, "-" * 100 + "x", 10, "limit"),
        (MEANING, "x" + " + x" * 5000, 10, "limit"),
        ("  y: " + MEANING, SQUARINGS, 11, "limit"),
        ("examples:", "scenarios: {a: {why: b, shapes: [[100000, 100000]]}}\nexamples:", 13, "limit"),
        ("examples:", MANY_CASES, 3, "limit"),
        ("examples:", MANY_READINGS + "examples:", 13, "limit"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, line, cause):
    assert old in GOOD
    error = refusal(tmp_path, GOOD.replace(old, new, 1))
    assert cause in error.cause
    assert error.place.line == line


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("# only a comment\n", "empty"),
        ("- a\n- list\n", "mapping"),
        (bytes(range(256)), "not UTF-8"),
        (b"\x00\x01\x02", "not valid YAML"),
        (GOOD.encode("utf-16"), "not UTF-8"),
        (GOOD + "---\n" + GOOD, "single document"),
        (GOOD + "source: 2026-13-45\n", "not valid YAML"),
        (GOOD + "#" * limits.FILE_BYTES, "limit"),
        (ALIAS_BOMB, "limit"),
        ("a: &a [*a]\n", "limit"),
        ("a: " + "[" * 100_000, "limit"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_is_no_spec_is_refused(tmp_path, content, cause):
    assert cause in refusal(tmp_path, content).cause


@pytest.mark.parametrize(
    "code",
    [
        "__import__('os').system('touch {marker}')",
        "open('{marker}', 'w')",
        "x.tofile('{marker}')",
        "x.__class__",
        "(lambda: x)()",
        "[x for x in x]",
        "'a' * 10**10",
    ],
)
def test_an_expression_cannot_run_code(tmp_path, code):
    marker = tmp_path / "ran"
    assert refusal(tmp_path, GOOD.replace(MEANING, f'"{code.format(marker=marker)}"')).place.line == 10
    assert not marker.exists()


def test_a_yaml_tag_cannot_run_code(tmp_path):
    marker = tmp_path / "ran"
    assert refusal(tmp_path, GOOD + f"source: !!python/object/apply:os.mkdir ['{marker}']\n").place.line == 16
    assert not marker.exists()


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + GOOD.encode(),
        GOOD.replace("\n", "\r\n").encode(),
        GOOD.replace("\n", "   \n").encode(),
        GOOD.replace("[float32, float64]", "[ FP32 , ' Double ' ]").encode(),
        GOOD.replace("0.25,", "2.5E-1,").replace("  9:", "  '9':").encode(),
        ("---\n" + GOOD.rstrip()).encode(),
        (GOOD + "rule:\nsettings:\n").encode(),
    ],
    ids=["bom", "crlf", "trailing-spaces", "dtype-spellings", "number-spellings", "marker", "empty-keys"],
)
def test_a_file_as_people_save_it_gives_the_same_cases(tmp_path, content):
    def cases(name, text):
        (tmp_path / name).write_bytes(text)
        suite = load_suite(Selection(cases=("Shrink/*/len259",), specs=(str(tmp_path / name),)))
        return {p.id: (p.parameters, suite.build(p).runs[0]["x"].tobytes()) for p in suite.plans}

    clean = cases("clean.yaml", GOOD.encode())
    assert cases("saved.YML", content) == clean
    assert clean["Shrink/9/float64/lambd1e-05/attribute/len259"][0] == {"lambd": pytest.approx(1e-5)}
