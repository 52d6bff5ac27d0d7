import numpy as np
import pytest

from opconform.engine.run import RunOptions, run_to_folder
from opconform.errors import InputError
from opconform.results.file import read_run
from opconform.results.joining import join_sweeps
from opconform.sources.sweep.plan import SweepRequest, plan_sweep
from support.commands import ROOT, lines, opconform, results

NEEDLE = ROOT / "tests/support/needle.py"


@pytest.fixture
def sweep(library, tmp_path):
    def run(backend, dtype, op="Clip", shard=None, **request):
        parts = plan_sweep(SweepRequest(op=op, dtype=dtype, **request), library)
        run_to_folder(parts, RunOptions([backend], jobs=1, shard=shard), tmp_path)
        (result,) = join_sweeps(read_run(tmp_path)).results
        return result

    return run


def spans(result):
    return [(each.first.text, each.last.text, each.count) for each in result.sweep.ranges]


@pytest.mark.parametrize(
    ("dtype", "inputs"), [("int8", 2**8), ("uint8", 2**8), ("float16", 2**16), ("bfloat16", 2**16), ("uint16", 2**16)]
)
def test_a_right_backend_passes_on_every_value(sweep, dtype, inputs):
    result = sweep(str(NEEDLE), dtype)
    assert (result.outcome, result.elements, result.case) == ("pass", inputs, f"Clip/13/{dtype}/both/constant/sweep")
    assert (result.sweep.inputs, result.sweep.failing, result.sweep.worst_ulps) == (inputs, 0, 0)


def test_bool_has_two_values(sweep):
    assert sweep(str(NEEDLE), "bool", op="Print").elements == 2


# Where the op is the identity, where it is constant, at a chunk's two ends, at a bound, and among the subnormals.
@pytest.mark.parametrize("bits", [0x3F9E0652, 0x4B123457, 0x3E040000, 0xC2FFFFFF, 0x40C00000, 0x80000001])
@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_one_wrong_input_in_2_to_the_32_is_found(sweep, bits, device):
    result = sweep(f"{NEEDLE},first={bits},ulps=3,device={device}", "float32", shard=((bits >> 24) + 1, 256))
    (found,) = result.sweep.ranges
    assert (result.outcome, result.elements, result.sweep.failing) == ("wrong-value", 2**24, 1)
    assert (int(found.first.bits, 16), int(found.last.bits, 16), result.sweep.worst_ulps) == (bits, bits, 3)
    assert result.mismatch.elements[0].index == (bits,)


def test_ranges_run_across_parts_in_order_of_value_with_the_true_worst_error(sweep):
    result = sweep(f"{NEEDLE},first=0,last=0xffff,habit=unclipped", "float16")
    values = np.arange(2**16, dtype=np.uint16).view(np.float16)
    below, above = int((values < -3).sum()), int((values > 6).sum())
    assert spans(result) == [("-inf", "-3.002", below), ("6.004", "inf", above)]
    assert (result.sweep.failing, result.mismatch.count) == (below + above, below + above)
    assert (result.sweep.worst_ulps, result.sweep.worst_input.text) == (below, "-inf")


def test_integer_ranges_join_across_zero(sweep):
    assert spans(sweep(f"{NEEDLE},first=0,last=0xff", "int8")) == [("-128", "127", 256)]


def test_parameters_can_be_set(sweep):
    result = sweep(f"{NEEDLE},first=0,last=0xff,habit=unclipped", "int8", given=("max = 1e2",), form="fed", opset=12)
    assert (result.case, spans(result)) == ("Clip/12/int8/max1e2/fed/sweep", [("101", "127", 27)])


def test_an_overwritten_input_fails(sweep):
    assert sweep(f"{NEEDLE},first=0x5001,habit=overwrite", "float16").outcome == "wrong-effect"


def test_a_crash_names_its_inputs_and_they_do_not_count_as_judged(sweep):
    result = sweep(f"{NEEDLE},first=0x21,habit=abort", "int8")
    assert (result.outcome, result.elements, result.sweep.inputs) == ("crash", 240, 240)
    assert "from 32 to 47" in result.message


def test_a_refusal_is_no_pass(sweep):
    result = sweep(str(NEEDLE), "float16", op="ThresholdedRelu")
    assert (result.outcome, result.elements, result.sweep) == ("unsupported", 0, None)


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"dtype": "float64"}, "up to 32 bits"),
        ({"dtype": "bool"}, "does not take bool"),
        ({"given": ("mn=1",)}, "Did you mean 'min'"),
        ({"given": ("min",)}, "NAME=VALUE"),
        ({"given": ("min=1", "min=2")}, "once"),
        ({"given": ("min=one",)}, "not a number"),
        ({"given": ("min=9**9**9",)}, "limit"),
        ({"given": ("x=1",)}, "no input"),
        ({"given": ("min=300",), "dtype": "int8"}, "cannot take min=300"),
        ({"setting": "bth"}, "Did you mean 'both'"),
        ({"op": "ReduceSum"}, "elementwise"),
        ({"op": "Add"}, "Fix the others: --set"),
        ({"op": "SwiGLU", "given": ("b=1",)}, "one shape"),
        ({"op": "PRelu", "given": ("a=1",)}, "only the input a"),
        ({"op": "Conv"}, "elementwise"),
        ({"opset": 2}, "begins at 6"),
        ({"form": "feed"}, "Did you mean 'fed'"),
    ],
)
def test_a_bad_request_names_its_cause(library, request_, words):
    with pytest.raises(InputError, match=words):
        plan_sweep(SweepRequest(**{"op": "Clip", "dtype": "float32", **request_}), library)


def test_the_command_sweeps_a_real_backend_into_the_usual_reports(tmp_path):
    process = opconform("sweep", "--op", "thresholded_relu", "--dtype", "half", "-b", "torch-cpu", "--out", tmp_path)
    (result,) = results(tmp_path)
    assert process.returncode == 1
    assert (result["elements"], result["sweep"]["failing"]) == (2**16, 2 * 1023)  # the NaNs of either sign
    assert "apart from 2,046 where" in " ".join(process.stdout.split())
    assert lines(tmp_path)[0]["cases"] == 1
    assert "2,046" in process.stdout
    assert "2,046" in (tmp_path / "summary.md").read_text()


@pytest.mark.thorough
def test_merged_shards_give_the_result_of_the_whole_sweep(tmp_path):
    command = ["sweep", "--op", "Clip", "--dtype", "bf16", "-b", f"{NEEDLE},first=0x3000,last=0x5000"]
    shards = [tmp_path / "1", tmp_path / "2"]
    opconform(*command, "--out", tmp_path / "whole")
    for shard in shards:
        opconform(*command, "--shard", f"{shard.name}/2", "--out", shard)
    assert opconform("report", shards[0], "--out", tmp_path / "half").returncode == 3
    assert opconform("report", *shards, "--out", tmp_path / "merged").returncode == 1
    ((merged,), (whole,)) = results(tmp_path / "merged"), results(tmp_path / "whole")
    assert (merged["case"], merged["elements"], merged["sweep"]) == (whole["case"], 2**16, whole["sweep"])


def test_an_approximate_op_has_its_worst_error_even_when_it_passes(sweep):
    result = sweep("onnx-reference", "float16", op="Sqrt")
    inputs = np.arange(0x7C00, dtype=np.uint16).view(np.float16)
    exact, rounded = np.sqrt(inputs.astype(np.float64)), np.sqrt(inputs)
    spacing = 2.0 ** (np.floor(np.log2(exact[1:])) - 10)
    assert (result.outcome, result.sweep.failing) == ("pass", 0)
    assert result.sweep.worst_ulps == pytest.approx((np.abs(rounded - exact)[1:] / spacing).max(), abs=1e-4)


@pytest.mark.parametrize(
    ("op", "given", "case"),
    [
        ("Add", "b=1.5", "Add/14/float16/b1.5/constant/sweep"),
        ("Cast", "to=fp32", "Cast/21/float16-float32/default/plain/sweep"),
    ],
)
def test_other_inputs_and_types_can_be_fixed(sweep, op, given, case):
    result = sweep("onnxruntime-cpu", "float16", op=op, given=(given,), opset=21)
    assert (result.case, result.outcome, result.elements) == (case, "pass", 2**16)
