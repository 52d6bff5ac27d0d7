"""No file or pipe is read or written in the locale's encoding."""

import ast
import re

from support.commands import ROOT

FOLDERS = ("src", "backends", "cases", "scripts", "examples", "benchmarks")


def uses_the_locale(call):
    name = getattr(call.func, "attr", getattr(call.func, "id", ""))
    keywords = {keyword.arg for keyword in call.keywords}
    texts = [argument.value for argument in call.args if isinstance(argument, ast.Constant)]
    modes = [text for text in texts if re.fullmatch(r"[rwxa][bt+]*", str(text))]
    if "encoding" in keywords or any("b" in mode for mode in modes):
        return False
    is_method = isinstance(call.func, ast.Attribute)
    if name in ("run", "Popen", "check_output"):
        return bool(keywords & {"text", "universal_newlines", "errors"})
    if name == "open":  # a zip's `open` takes a member's name first, and gives bytes
        return not is_method or not call.args or (bool(modes) and isinstance(call.args[0], ast.Constant))
    if name in ("TemporaryFile", "NamedTemporaryFile", "fdopen"):
        return bool(modes)
    return is_method and name in ("read_text", "write_text")


def offenders(source):
    return [call.lineno for call in ast.walk(ast.parse(source)) if isinstance(call, ast.Call) and uses_the_locale(call)]


def test_the_search_knows_the_calls_that_follow_the_locale():
    wrong = ["open(p)", "p.open()", "p.open('w')", "p.read_text()", "run(c, text=True)", "TemporaryFile('w+')"]
    right = ["open(p, 'rb')", "p.write_text(t, encoding='utf-8')", "bundle.open(name, 'w')", "TemporaryFile()"]
    assert sorted(offenders("\n".join(wrong + right))) == list(range(1, len(wrong) + 1))


def test_all_text_is_read_and_written_in_a_named_encoding():
    files = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py")]
    assert len(files) > 100
    assert [f"{path.relative_to(ROOT)}:{line}" for path in files for line in offenders(path.read_bytes())] == []
