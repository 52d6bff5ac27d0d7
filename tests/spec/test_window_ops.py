"""The ops that pool and resample, against plain loops, against right float32 arithmetic, and inside a graph."""

from itertools import product

import numpy as np
import onnx
import pytest

from opconform.graph.from_onnx import case_from_model
from opconform.oracle.meaning import evaluate
from opconform.spec.library import Library
from support.stand_ins import outcome_of, right_outputs

LIBRARY = Library()


def random(*shape):
    return np.random.default_rng(0).uniform(0.5, 1.5, shape).astype(np.float32)


def admitted(op, result, **given):
    """Which elements of the first output some reading allows, in the newest version and float32."""
    spec = LIBRARY[op]
    types = dict.fromkeys(spec.file.signatures[spec.versions[-1]], "float32")
    alternatives = evaluate(spec, spec.versions[-1], types, given)
    return np.any([each.answers["y"].admits(np.asarray(result, np.float32)) for each in alternatives], 0)


def test_col2im_adds_dilated_blocks_into_a_volume():
    image, block, dilations = (3, 5, 4), (2, 2, 2), (1, 2, 2)
    places = list(product(range(2), range(3), range(2)))
    x, right = random(1, 8, len(places)), np.zeros((1, 1, *image))
    for (row, tap), (column, place) in product(enumerate(np.ndindex(block)), enumerate(places)):
        right[(0, 0, *(np.array(place) + np.array(tap) * dilations))] += x[0, row, column]
    given = {"x": x, "image_shape": np.array(image), "block_shape": np.array(block), "dilations": dilations}
    assert admitted("Col2Im", right, **given).all()
    assert not admitted("Col2Im", right * 1.0001, **given).any()


def interpolated(x, coordinates):
    low = np.clip(np.floor(coordinates).astype(int), 0, len(x) - 2)
    return x[low] + np.clip(coordinates - low.astype(np.float32), 0, 1) * (x[low + 1] - x[low])


def test_resize_allows_float32_coordinates_far_along_an_axis_but_no_shift():
    x, given = random(3000), {"sizes": np.array([4099]), "mode": "linear"}
    coordinates = (np.arange(4099, dtype=np.float32) + 0.5) * (1 / (np.float32(4099) / np.float32(3000))) - 0.5
    assert admitted("Resize", interpolated(x, coordinates), x=x, **given).all()
    assert admitted("Resize", interpolated(x, coordinates + 0.01), x=x, **given).mean() < 0.3


@pytest.mark.parametrize(("element", "passes"), [(4, True), (5, True), (3, False)])
def test_either_element_is_nearest_where_the_rounding_of_a_scale_decides(element, passes):
    given = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor", "scales": np.float32([0.6])}
    result = admitted("Resize", [0, 1, 3, element, 6, 8], x=np.arange(10, dtype=np.float32), **given)
    assert result.all() == passes


def case_of(opset, nodes, **inputs):
    declared = ", ".join(f"float{list(array.shape)} {name}" for name, array in inputs.items())
    text = f'<ir_version: 10, opset_import: ["": {opset}]> graph ({declared}) => (float[a, b, c, d] y) {{ {nodes} }}'
    return case_from_model(onnx.parser.parse_model(text), inputs, LIBRARY)


@pytest.mark.parametrize(
    ("opset", "row", "outcome"),
    [(12, [1, 3], "pass"), (12, [1, 3, 0], "pass"), (12, [1, 4], "wrong-value"), (22, [1, 3, 0], "wrong-shape")],
)
def test_a_last_window_past_the_input_may_stay_only_before_version_22(opset, row, outcome):
    node = "y = MaxPool<kernel_shape=[1, 1], strides=[1, 2], ceil_mode=1>(x)"
    case = case_of(opset, node, x=np.float32([[[[1, 2, 3, 4]]]]))
    assert outcome_of(case, [[np.float32([[[row]]])]], LIBRARY) == outcome


def integers(*items):
    return f"k = Constant<value_ints={list(items)}>()"


@pytest.mark.parametrize(
    ("nodes", "others"),
    [
        ("y = MaxPool<kernel_shape=[2, 2], pads=[1, 1, 0, 0]>(e)", {}),
        ("y = AveragePool<kernel_shape=[2, 2], pads=[1, 1, 0, 0]>(e)", {}),
        ("y = LpPool<kernel_shape=[2, 2], p=3>(e)", {}),
        ("y = GlobalAveragePool(e)", {}),
        ("y = GlobalMaxPool(e)", {}),
        ("y = GlobalLpPool(e)", {}),
        ("y = ConvTranspose<strides=[2, 2]>(e, w)", {"w": random(2, 3, 2, 2)}),
        (f"{integers(1, 2, 7, 5)} y = Resize(e, , , k)", {}),
        (f'{integers(1, 2, 7, 5)} y = Resize<mode="cubic">(e, , , k)', {}),
        (f"{integers(4, 4)} s = Constant<value_ints=[1, 2, 16]>() b = Constant<value_ints=[1, 1]>() "
         "c = Reshape(e, s) y = Col2Im(c, k, b)", {}),
        (f"{integers(*range(0, 96, 3))} s = Shape(x) i = Reshape(k, s) "
         "y = MaxUnpool<kernel_shape=[2, 2], strides=[2, 2]>(e, i)", {}),
        ("y = GridSample(e, g)", {"g": random(1, 3, 3, 2) - 1}),
        ('y = GridSample<mode="nearest">(e, g)', {"g": random(1, 3, 3, 2) - 1}),
        (f"{integers(1, 1, 3, 4)} u = Exp(t) y = AffineGrid(u, k)", {"t": random(1, 2, 3)}),
        (f"{integers(0)} y = RoiAlign(e, r, k)", {"r": np.float32([[0.5, 1, 3, 3.5]])}),
        ("y = MaxRoiPool<pooled_shape=[2, 2]>(e, r)", {"r": np.float32([[0, 0, 1, 3, 3]])}),
        ("y = DeformConv(e, w, o)", {"w": random(3, 2, 2, 2), "o": random(1, 8, 3, 3) - 1}),
    ],
)  # fmt: skip
def test_an_op_is_judged_closely_after_an_inexact_one(nodes, others):
    case = case_of(22, f"e = Exp(x) {nodes}", x=random(1, 2, 4, 4), **others)
    ((right,),) = right_outputs(case, LIBRARY)
    assert outcome_of(case, [[right * np.float32(1 + 2**-22)]], LIBRARY) == "pass"
    assert outcome_of(case, [[right * np.float32(1.002)]], LIBRARY) == "wrong-value"
