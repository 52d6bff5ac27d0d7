"""Small made-up runs, for the tests of what follows results.jsonl."""

from opconform.results.file import Run, write_run
from opconform.results.model import EndLine, ResultLine, RunLine
from opconform.rules import NEWEST_RULES

WHEN = "2000-01-01T00:00:00+00:00"
HOSTILE = (
    '</script><img src=x onerror="window.attacked=1"> ]]> <!-- & [link](javascript:x) | `x` [red]'
    "\x1b[2J\x00\x08\ud800\uffff\n::error::x"
)


def number(text, bits="0x00000000"):
    return {"text": text, "bits": bits}


def element(x="nan", expected="0.0", actual="7.0"):
    fields = {"inputs": {"x": number(x)}, "expected": [{"value": number(expected)}], "actual": number(actual)}
    return {"run": 0, "index": [2], **fields}


def result(case="Clip/13/float32/a", outcome="pass", backend="one", **fields):
    op, _, dtype, *_ = case.split("/")
    if outcome == "wrong-value":
        fields.setdefault("mismatch", {"output": "y", "count": 1, "elements": [element()]})
    return ResultLine(backend=backend, case=case, op=op, dtype=dtype, outcome=outcome, **fields)


def backend(label="one", **fields):
    return {"backend": label, "name": label, "usable": True, "runtime": label, "version": "1.0", **fields}


def run_of(*results, backends=None, finished=True, findings=(), gate=None, **header):
    fields = {
        "suite_version": "0.1.0",
        "rules": NEWEST_RULES,
        "started": WHEN,
        "selection": {},
        "profile": "core@1",
        "cases": len({each.case for each in results}),
        "environment": {},
        "backends": backends or [backend(label) for label in dict.fromkeys(each.backend for each in results)],
        "ops": {each.op: {"rule": "A rule.", "source": "https://example.org/"} for each in results},
    }
    end = EndLine(finished=WHEN, results=len(results)) if finished else None
    return Run(RunLine(**fields | header), list(results), end, list(findings), gate)


def saved(run, folder):
    folder.mkdir(parents=True, exist_ok=True)
    write_run(run, folder)
    return folder
