"""What the page unpacks is what the run recorded."""

import base64

import numpy as np

from opconform import dtypes
from opconform.reports import evidence
from opconform.reports.packing import packed_number
from opconform.results.file import read_run
from opconform.results.finding import finding_key
from opconform.results.model import FindingLine, Reproduction
from opconform.verdict.model import Number
from support.commands import ROOT
from support.page_data import unpacked
from support.runs import HOSTILE, backend, element, number, result, run_of

SHOWN = {"outcome", "elements", "message", "readings", "leeway", "stdout", "extension", "nodes", "program", "mapping"}


def numbers_of(dtype, count):
    storage = np.dtype(dtypes.storage(dtype))
    values = np.random.default_rng(0).integers(0, 256, count * storage.itemsize, np.uint8).view(storage)
    with np.errstate(all="ignore"):
        edges = np.array([0.0, -0.0, 1, -1, 2, 0.5, 65504, 2**-14, 2**-24, 2**-126, 2**-149, np.inf]).astype(storage)
    return [Number.of(value) for value in (*values, *edges)]


def test_numbers_keep_their_bits_and_most_need_none():
    kinds = ("float16", "bfloat16", "float32", "float64", "int8", "int32", "int64", "uint64", "float8_e4m3fn", "int4")
    numbers = {dtype: numbers_of(dtype, 300) for dtype in kinds}
    for dtype in kinds[:8]:
        assert sum(isinstance(packed_number(one), str) for one in numbers[dtype]) > 280
    odd = [number("1.0", "0x3f800001"), number("1e+400"), number("'1'", "0x31"), number("", "no bytes")]
    given = {f"x{place}": one for place, one in enumerate([*(vars(n) for own in numbers.values() for n in own), *odd])}
    mismatch = {"output": "y", "count": 1, "elements": [element() | {"inputs": given}]}
    ((shown,),) = unpacked(run_of(result(outcome="wrong-value", mismatch=mismatch)))["chunk-0"]
    assert shown["mismatch"]["elements"][0]["inputs"] == given


def test_each_result_is_found_at_its_case_and_backend(monkeypatch):
    monkeypatch.setattr(evidence, "_RESULTS_A_CHUNK", 7)
    stored = read_run(ROOT / "tests/frozen/results-1").results
    names = ["one", "absent", "two"]
    results = [own.model_copy(update={"backend": "two", "case": f"{own.case}-{n}"}) for n, own in enumerate(stored)]
    results += [own.model_copy(update={"backend": "one", "message": HOSTILE}) for own in results[::3]]
    data = unpacked(run_of(*results, backends=[backend(name, usable=name != "absent") for name in names]))
    cases, size = data["index"]["cases"], data["index"]["chunk"]
    assert cases == sorted({own.case for own in results})
    for own in results:
        chunk, place = divmod(cases.index(own.case), size)
        shown, recorded = data[f"chunk-{chunk}"][place][names.index(own.backend)], own.model_dump(exclude_defaults=True)
        assert {name: shown[name] for name in SHOWN & shown.keys()} == as_lists(
            {name: recorded[name] for name in SHOWN & recorded.keys()}
        )
        for name in {"elements", "plot"} & recorded.get("mismatch", {}).keys():
            assert shown["mismatch"][name] == as_lists(recorded["mismatch"][name])


def as_lists(value):
    if isinstance(value, dict):
        return {name: as_lists(own) for name, own in value.items()}
    return list(map(as_lists, value)) if isinstance(value, tuple) else value


def test_each_finding_keeps_its_files_and_its_cases():
    failures = [result(f"{op}/13/float32/{name}", "crash") for op in ("Abs", "Exp", "Neg") for name in "abc"]
    files = {
        op: {"program": op, "script": f"import x\n\n{op}\r\n{HOSTILE}\n", "markdown": f"\n{op}\nimport x"}
        | {"elements": 1, "pinned": pinned, "onnx": pinned and base64.b64encode(op.encode()).decode()}
        for op, pinned in (("Abs", None), ("Neg", "a: 1\n"))
    }
    key = finding_key(failures[0])
    lines = [
        FindingLine(backend="one", op=op, key=key, sentence="s", reproduction=Reproduction(case="", **own))
        for op, own in files.items()
    ]
    data = unpacked(run_of(*failures, findings=lines))
    shown = zip(data["index"]["findings"], data["findings"], strict=True)
    assert {finding["op"]: (finding["cases"], detail["reproduction"]) for finding, detail in shown} == {
        "Abs": ([0, 1, 2], files["Abs"]),
        "Exp": ([3, 4, 5], None),
        "Neg": ([6, 7, 8], files["Neg"]),
    }
