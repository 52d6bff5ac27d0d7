import onnx

from opconform.api.inspection import select_cases
from opconform.engine.coverage import LEFT_OUT, onnx_coverage
from opconform.results.model import OpCoverage


def test_an_op_has_a_reason_exactly_if_it_has_no_spec(library):
    coverage = onnx_coverage(select_cases(ops="Exp"))
    assert {op for op, covered in coverage.items() if covered.reason} == {op for op in coverage if op not in library}
    assert [op for op, covered in coverage.items() if covered.is_specified] == ["Exp"]


def test_only_ops_of_onnx_without_a_spec_are_left_out(library):
    assert [op for op in LEFT_OUT if op in library or not onnx.defs.has(op)] == []


def test_a_run_that_recorded_no_reason_is_read_by_its_dtypes():
    assert OpCoverage(allowed=("float32",), specified=("float32",)).is_specified
    assert not OpCoverage(allowed=(), specified=()).is_specified
    assert OpCoverage(allowed=(), specified=(), reason="").is_specified
