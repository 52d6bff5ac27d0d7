"""The float8, float6, float4, 4-bit and 2-bit types: their numbers, their bytes, and who is given them."""

import numpy as np
import onnx
import pytest

import opconform
from opconform import dtypes
from opconform.adapter import NARROW_BITS, dtype_name, packed, unpacked
from opconform.backends.exported.tensors import Unreadable, read_output, tensor_bytes
from opconform.graph.onnx_model import element_type
from opconform.oracle.interval import RANGED, Interval
from opconform.oracle.interval_functions import cast
from opconform.sources.catalogue.random_data import patterned
from opconform.sources.catalogue.values import every_value, random_words
from opconform.spec.numbers import fits, narrow, ordinal, same, step, widen

NARROW_FLOATS = [name for name in dtypes.NARROW if name in dtypes.FLOATS]
COPYING_ADAPTER = """
from opconform.adapter import Adapter, Environment

class Copy(Adapter):
    narrow_dtypes = ["int4"]

    def environment(self):
        return Environment("copy", "1", "cpu")

    def compile(self, program):
        return lambda inputs: list(inputs.values())
"""


def finite_values(dtype):
    values = widen(every_value(dtype))
    return np.unique(values[np.isfinite(values)])


def test_the_older_groups_have_no_narrow_dtype():
    assert set(NARROW_BITS) == set(dtypes.NARROW) == set(dtypes.expand("narrow-28"))
    assert {*dtypes.expand("numbers"), "bool"}.isdisjoint(dtypes.NARROW)
    assert dtypes.ALL.index("bool") == 12


@pytest.mark.parametrize("opset", [19, 21, 23, 24, 25, 28])
def test_each_group_has_what_cast_has_at_its_opset(opset):
    allowed = onnx.defs.get_schema("Cast", opset).inputs[0].types
    narrow_ones = {name for name in dtypes.NARROW if f"tensor({dtypes.ONNX_NAMES[name]})" in allowed}
    assert set(dtypes.expand(f"narrow-{opset}")) == narrow_ones


@pytest.mark.parametrize("dtype", NARROW_FLOATS)
def test_a_float_rounds_once_to_the_nearest_value(dtype):
    values = finite_values(dtype)
    ties = (values[:-1] + values[1:]) / 2
    assert (widen(narrow(values, dtype)) == values).all()
    assert (widen(narrow(np.nextafter(ties, -np.inf), dtype)) == values[:-1]).all()
    assert (widen(narrow(np.nextafter(ties, np.inf), dtype)) == values[1:]).all()
    if dtype != dtypes.POWERS_OF_TWO:
        assert not (ordinal(narrow(ties, dtype)) % 2).any()


@pytest.mark.parametrize("dtype", dtypes.NARROW)
def test_steps_and_limits_follow_the_values(dtype):
    values = finite_values(dtype)
    assert dtypes.finite_range(dtype) == (values[0], values[-1])
    assert (step(values[:-1], dtype, 1) == values[1:]).all()
    assert (step(values[1:], dtype, -1) == values[:-1]).all()
    assert fits(values, dtype).all()
    assert not fits(np.array([4.0 * values[-1] + 4, -1e300]), dtype).any()


@pytest.mark.parametrize("dtype", NARROW_FLOATS)
def test_an_interval_holds_what_its_members_round_to(dtype):
    highest = dtypes.finite_range(dtype)[1]
    points = np.array([-np.inf, -3 * highest, -highest, -1.3, 0, 1e-50, 0.7, highest, 3 * highest, np.inf])
    for first in range(len(points)):
        for last in range(first, len(points)):
            with np.errstate(invalid="ignore"):
                result = cast(Interval.between(points[first], points[last], False, RANGED), dtype)
            members = widen(narrow(points[first : last + 1], dtype))
            assert np.where(np.isnan(members), result.nan, (result.low <= members) & (members <= result.high)).all()


@pytest.mark.parametrize("dtype", dtypes.NARROW)
@pytest.mark.parametrize("shape", [(), (0, 2), (1,), (3, 3), (2, 7), (259,)])
def test_packed_bytes_are_those_of_onnx(dtype, shape, tmp_path):
    words = random_words(dtype, int(np.prod(shape))).reshape(1, -1)
    array = narrow(patterned("varied", words, dtype), dtype).reshape(shape)
    data = packed(array).tobytes()
    assert data == onnx.numpy_helper.from_array(array).raw_data
    (tmp_path / "y.pb").write_bytes(tensor_bytes("y", array))
    for back in (unpacked(data, dtype, shape), read_output(tmp_path / "y.pb").array):
        assert (dtype_name(back), back.shape, back.tobytes()) == (dtype, shape, array.tobytes())


def test_a_returned_tensor_may_list_packed_bytes_but_not_leave_them_unpacked(tmp_path):
    def read(**data):
        tensor = onnx.TensorProto(dims=[3], data_type=element_type("int4"), **data)
        (tmp_path / "y.pb").write_bytes(tensor.SerializeToString())
        return widen(read_output(tmp_path / "y.pb").array)

    assert same(read(int32_data=[0xF1, 0x72]), np.array([1, -1, 2])).all()
    for data in ({"raw_data": bytes([1, 15, 2])}, {"int32_data": [0x1F1, 2]}):
        with pytest.raises(Unreadable):
            read(**data)


def test_an_adapter_is_given_only_the_narrow_dtypes_that_it_lists(tmp_path):
    (tmp_path / "copying.py").write_text(COPYING_ADAPTER)
    report = opconform.run([str(tmp_path / "copying.py")], cases=["Identity/25/*int4/*/values"], jobs=1)
    assert {result.dtype: result.outcome for result in report.results} == {"int4": "pass", "uint4": "unsupported"}
