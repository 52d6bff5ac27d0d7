"""The ops that lay out elements, after an inexact op and with sizes that the graph computes."""

import numpy as np
from onnx import parser

from opconform.graph.from_onnx import case_from_model
from opconform.oracle.answers import expect

X = np.float32([[1, 2, 3], [4, 5, 6]])


def answer_of(nodes, library, dtype="float"):
    model = parser.parse_model(f'<opset_import: ["": 22]> g (float[2, 3] x) => ({dtype}[] y) {{ e = Exp(x) {nodes} }}')
    return expect(case_from_model(model, {"x": X}, library), library).batches[0].alternatives[0].answers["y"]


def test_each_element_keeps_its_bound_through_sizes_that_are_computed(library):
    nodes = """
        zero = Constant<value_ints = [0]>()
        rest = Constant<value_ints = [-1]>()
        columns = Shape<start = 1>(e)
        sizes = Concat<axis = 0>(columns, rest)
        tall = Reshape(e, sizes)
        deep = Unsqueeze(tall, zero)
        back = Squeeze(deep)
        flat = Flatten<axis = 0>(back)
        twice = Constant<value_ints = [2, 1]>()
        y = Expand(flat, twice)
    """
    answer, right = answer_of(nodes, library), np.broadcast_to(np.exp(X).ravel(), (1, 2, 6))
    assert answer.admits(np.nextafter(right, np.float32(0))).all()
    assert not answer.admits(right * np.float32(1.0001)).any()


def test_the_size_of_an_inexact_tensor_is_exact(library):
    nodes = "n = Size(e) zero = Constant<value_int = 0>() two = Constant<value_int = 2>() y = Range(zero, n, two)"
    answer = answer_of(nodes, library, "int64")
    assert answer.admits(np.int64([[0, 2, 5]])).tolist() == [[True, True, False]]


def test_a_range_has_any_length_only_if_an_inexact_operand_leaves_its_count_open(library):
    ends = (
        "top = ReduceMax<keepdims = 0>(e) zero = Constant<value_float = 0.0>() step = Constant<value_float = 128.0>()"
    )
    settled = answer_of(f"{ends} y = Range(zero, top, step)", library)
    assert not settled.any_size
    assert settled.admits(np.float32([[0, 128, 256, 385]])).tolist() == [[True, True, True, False]]
    assert answer_of(f"{ends} y = Range(zero, top, top)", library).any_size
