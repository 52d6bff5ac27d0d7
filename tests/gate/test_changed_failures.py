"""When a failure has changed. The gate and `diff` must always agree."""

import numpy as np
import pytest

from opconform.results.diff import compare
from opconform.results.file import read_run
from opconform.results.sweep import added_digests, wrong_digest
from support.commands import opconform
from support.gates import kinds, update
from support.runs import element, result, run_of

CASE = "Clip/13/float32/a"
SWEPT = """
import os
import numpy as np
from opconform.adapter import Adapter, Environment

class Toy(Adapter):
    def environment(self):
        return Environment("toy", "1", "cpu")

    def compile(self, program):
        def run(inputs):
            x = inputs["x"]
            y = np.where(x == 1, 100, np.where(x == 2, int(os.environ["AT_TWO"]), np.maximum(x, 0)))
            return [y.astype(x.dtype)]
        return run
"""


def seen_by_both(tmp_path, old, new):
    update(tmp_path / "known.yaml", old)
    return kinds(tmp_path / "known.yaml", new), [change.kind for change in compare(old, new).changes]


def verdict(changed):
    return (["changed-failure"], ["fails-differently"]) if changed else ([], [])


def only(outcome, **fields):
    return run_of(result(CASE, outcome, **fields), result("Clip/13/float32/passes"))


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("launch failed with status 10001", "launch failed with status 70042", True),
        ("status 0xC0000005", "status 0xC0000409", True),
        ("error code: 1700000001", "error code: 1700000002", True),
        ("code:7", "code:9", True),
        ("needs 65603 elements", "needs 65536 elements", True),
        ("/a/b/fuse.cc:83 bad type 11", "/a/b/fuse.cc:83 bad type 6", True),
        ("/a/b/fuse.cc:83 bad type at 0x7f00deadbeef", "/c/fuse.cc:91 bad type at 0x7f0012345678", False),
        ("error 0x7f00deadbeef", "error 0x55d012345678", False),
        ("object at 0x2b4c8a0, id 140234567890123", "object at 0x1f00a10, id 94234567890123", False),
        ('File "/x/op.py", line 12, in f', 'File "/y/op.py", line 345, in f', False),
        ("cannot load /tmp/tmpa1b2c3d4.onnx", "cannot load /var/tmp/tmpzz_y0x9w.onnx", False),
        ("[pid 4021] failed after 12.5 ms", "[pid 981234] failed after 9 ms", False),
        ("2030-01-02 10:11:12.123 4711 no kernel", "2031-03-04 01:02:03.456 99 no kernel", False),
        ("'Maximum_1246013 (Constant_1246012[0]:f32[])'", "'Maximum_92749 (Constant_8[0]:f32[])'", False),
        ("NPU_STATUS_10001", "NPU_STATUS_70042", True),
        ("NPU_E_101", "NPU_E_202", True),
        ("HRESULT 0x80070057", "HRESULT 0x887A0005", True),
        ("ERR_10001", "ERR_70042", True),
        ("NpuError_1", "NpuError_2", True),
        ("ACL_ERROR_RT_107000", "ACL_ERROR_RT_507011", True),
        ("error_code=0x80070057", "error_code=0x887A0005", True),
        ("error_code=1700000001", "error_code=1700000002", True),
        ("returned 0xC0000005", "returned 0xC0000094", True),
        ("bad input_0", "bad input_1", True),
        ("need 1610612736 bytes", "need 1879048192 bytes", True),
        ("Aborted at 1798369200", "Aborted at 1798369999", False),
        ("GPU=0 ; hostname=runner-1 ; line=12", "GPU=0 ; hostname=runner-7 ; line=14", False),
    ],
)
def test_an_error_changes_with_its_words_and_codes_and_not_with_its_circumstances(tmp_path, old, new, changed):
    assert seen_by_both(tmp_path, only("error", message=old), only("error", message=new)) == verdict(changed)


def wrong(outputs, wrong_elements):
    mismatch = {"output": "y", "count": 1, "elements": [element()], "digest": wrong_elements}
    return only("wrong-value", digest=outputs, mismatch=mismatch)


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        pytest.param(wrong("a", "x"), wrong("b", "y"), True, id="another wrong value"),
        pytest.param(wrong("a", "x"), wrong("a", "y"), False, id="the same outputs under another bound"),
        pytest.param(wrong("a", "x"), wrong("b", "x"), False, id="an undefined or a right element moved"),
        pytest.param(only("wrong-dtype", digest="a"), only("wrong-dtype", digest="b"), True, id="other outputs"),
        pytest.param(only("wrong-shape", digest="a"), only("wrong-shape", digest="a", message="x"), False, id="words"),
        pytest.param(only("wrong-effect", message="1"), only("wrong-effect", message="2"), True, id="another effect"),
        pytest.param(only("crash", message="SIGSEGV"), only("crash", message="SIGABRT"), True, id="another signal"),
        pytest.param(only("crash", message="a\nb"), only("crash", message="a\nc"), False, id="other last words"),
        pytest.param(only("timeout", message="30 s"), only("timeout", message="5 s"), False, id="another limit"),
    ],
)
def test_a_wrong_output_changes_only_where_the_backend_did(tmp_path, old, new, changed):
    assert seen_by_both(tmp_path, old, new) == verdict(changed)


@pytest.mark.parametrize(
    ("old", "new", "departure", "change"),
    [
        (only("pass"), only("unjudged"), "newly-unjudged", "no-longer-judged"),
        (only("error"), only("unjudged"), "newly-unjudged", "runs-unjudged"),
        (only("unjudged"), only("error"), "new-failure", "broke"),
        (only("unjudged"), only("pass"), "unexpected-pass", "gained"),
        (only("unjudged"), only("unsupported"), "newly-unsupported", "dropped"),
        (only("unsupported", allowed=True), only("unsupported"), "newly-unsupported", "declined-differently"),
    ],
)
def test_what_is_neither_a_pass_nor_a_failure_is_pinned_too(tmp_path, old, new, departure, change):
    assert seen_by_both(tmp_path, old, new) == ([departure], [change])
    assert seen_by_both(tmp_path, new, new) == ([], [])


def test_a_sweep_changes_with_a_wrong_value_that_is_not_its_worst(tmp_path):
    (tmp_path / "toy.py").write_text(SWEPT)
    for value in "34":
        arguments = ["-b", "toy.py", "--op", "Relu", "--dtype", "int8", "--out", value, "-j", 1]
        assert opconform("sweep", *arguments, cwd=tmp_path, env={"AT_TWO": value}).returncode == 1
    old, new = read_run(tmp_path / "3"), read_run(tmp_path / "4")
    assert str(old.results[0].sweep) == str(new.results[0].sweep)
    assert seen_by_both(tmp_path, old, new) == verdict(changed=True)


def test_a_sweeps_digest_is_the_same_however_it_is_cut_and_changes_with_any_output():
    inputs = np.arange(1000, dtype=np.uint32)
    outputs = inputs[::-1].copy()
    whole = wrong_digest(inputs, outputs)
    assert added_digests([wrong_digest(inputs[cut], outputs[cut]) for cut in (slice(7), slice(7, None))]) == whole
    flipped = {wrong_digest(inputs, outputs ^ (inputs == place)) for place in range(1000)}
    assert len(flipped | {whole, wrong_digest(outputs[::-1], inputs)}) == 1002
