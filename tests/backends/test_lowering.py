"""A mapping expresses the whole of a node, or the case is declined."""

from importlib.util import find_spec

import numpy as np
import pytest

from opconform.backends.driver import Driver
from opconform.backends.lowering import Declined, lower
from opconform.backends.mapping import MappingFile, read_mapping
from opconform.backends.registry import resolve
from opconform.engine.examiner import examine_observation
from opconform.sources.catalogue.selection import Selection, select
from support.commands import ROOT
from support.programs import graph, node, ramp

NORMALIZING = {"T": "float32", "U": "float32"}
STATISTICS = {"y": (2, 3), "Mean": (2, 1), "InvStdDev": (2, 1)}


def source(case, library, **ops):
    return lower(case, library, MappingFile.model_validate({"format": 1, "ops": ops}), ()).source


def declined(case, library, **ops):
    with pytest.raises(Declined) as refusal:
        source(case, library, **ops)
    return str(refusal.value), refusal.value.allowed


def conv(x, weights, y, bias=False, **attributes):
    constants = {"W": ramp(*weights)} | ({"B": ramp(weights[0])} if bias else {})
    nodes = [node("Conv", {name: name for name in ("x", *constants)}, "y", **attributes)]
    return graph(nodes, {"x": ramp(*x)}, constants, {"y": y}, tested=0)


def layer_norm(*outputs, scale=(3,), axis=-1):
    wanted = {name: name for name in outputs}
    nodes = [
        node("Relu", {"x": "x"}, "positive"),
        node("LayerNormalization", {"x": "positive", "Scale": "Scale"}, wanted, types=NORMALIZING, axis=axis),
    ]
    return graph(nodes, {"x": ramp(2, 3)}, {"Scale": ramp(*scale)}, {name: STATISTICS[name] for name in outputs})


def largest(count):
    names = [f"x{number}" for number in range(1, count + 1)]
    fed = {name: ramp(4) + place for place, name in enumerate(names)}
    return graph([node("Max", dict(zip(names, names, strict=True)), "y")], fed, {}, {"y": (4,)}, tested=0)


IMAGE, KERNEL = (1, 2, 4, 4), (2, 2, 3, 3)


@pytest.mark.parametrize(
    ("case", "words"),
    [
        (conv(IMAGE, KERNEL, (1, 2, 2, 2), bias=True), "its Conv has no input 'B'"),
        (conv(IMAGE, KERNEL, IMAGE, pads=(1, 1, 1, 1)), "its Conv has no attribute 'pads'"),
        (conv((1, 2, 4), (2, 2, 3), (1, 2, 2)), "its Conv takes 'W' of rank 4, unless the rule names W_rank"),
    ],
)
def test_a_mapping_written_for_the_first_conv_is_not_given_more(library, case, words):
    assert declined(case, library, Conv="vendor.conv2d(x, W)") == (words, False)


def test_a_rule_can_ask_for_the_values_of_a_constant_list(library):
    rules = [{"only_if": "absent(repeats_values) or anywhere(repeats_values < 1)", "refuse": "None."}, "f(x, repeats)"]
    nodes = [node("Tile", {"x": "x", "repeats": "repeats"}, "y")]

    def tiled(times):
        return graph(nodes, {"x": ramp(2)}, {"repeats": np.int64([times])}, {"y": (2 * times,)}, tested=0)

    fed = graph(nodes, {"x": ramp(2), "repeats": np.int64([3])}, {}, {"y": (6,)}, tested=0)
    assert "f(x, repeats)" in source(tiled(3), library, Tile=rules)
    assert declined(tiled(0), library, Tile=rules) == declined(fed, library, Tile=rules) == ("None.", True)


def test_such_a_mapping_still_runs_what_it_can(library):
    assert "vendor.conv2d(x, W)" in source(conv(IMAGE, KERNEL, (1, 2, 2, 2)), library, Conv="vendor.conv2d(x, W)")


def test_to_ask_for_an_inputs_form_is_not_to_use_it(library):
    rule = {"when": {"B": "constant"}, "call": "vendor.conv2d(x, W)"}
    assert declined(conv(IMAGE, KERNEL, (1, 2, 2, 2), bias=True), library, Conv=rule)[0].endswith("input 'B'")


def test_a_variadic_op_loses_no_operand(library):
    assert declined(largest(10), library, Max="f(x1, x2, x3, x4, x5)")[0] == "its Max has no input 'x6'"
    assert "y = f(f(x1, x2), x3)" in source(largest(3), library, Max={"fold": "f(a, b)"})
    assert "y = x1\n" in source(largest(1), library, Max={"fold": "f(a, b)"})
    assert "x63), x64)" in source(largest(64), library, Max={"fold": "f(a, b)"})


def test_a_wanted_output_is_returned_or_declined(library):
    plain = {"Relu": "x", "LayerNormalization": "f(x, Scale, axis)"}
    assert "y = f(" in source(layer_norm("y"), library, **plain)
    assert declined(layer_norm("y", "Mean"), library, **plain)[0] == "its LayerNormalization has no output 'Mean'"
    rule = {"returns": ["InvStdDev", "Mean", "y"], "call": "f(x, Scale, axis)"}
    assert "InvStdDev, _, y = f(" in source(layer_norm("y", "InvStdDev"), library, Relu="x", LayerNormalization=rule)


def test_the_rank_of_a_computed_value_is_known(library):
    rules = [{"only_if": "x_rank > 2", "call": "deep(x, Scale, axis)"}, {"when": {"x_rank": 2}, "refuse": "flat"}]
    assert declined(layer_norm("y"), library, Relu="x", LayerNormalization=rules) == ("flat", True)


@pytest.mark.parametrize("tested", [None, 0])
def test_every_nodes_version_is_checked(library, tested):
    def after_abs(last):
        return graph([node("Abs", {"x": "x"}, "size"), last], {"x": ramp(4)}, {}, {"y": (4,)}, tested)

    ops = {"Abs": "abs(x)", "Relu": "relu(x)", "Clip": "clip(x, min, max)"}
    assert "relu(size)" in source(after_abs(node("Relu", {"x": "size"}, "y", version=6)), library, **ops)
    reason, allowed = declined(after_abs(node("Clip", {"x": "size"}, "y", version=6, min=0.0)), library, **ops)
    assert allowed and "only Clip's newest version" in reason


def test_an_output_may_be_an_input_or_a_constant(library):
    case = graph([node("Neg", {"x": "x"}, "y")], {"x": ramp(2)}, {"c.1": ramp(3)}, {"c.1": (3,), "x": (2,)})
    program = lower(case, library, MappingFile.model_validate({"format": 1, "ops": {"Neg": "-x"}}), ())
    assert [len(output) for output in program.function({}, np.asarray)(x=ramp(2))] == [3, 2]


@pytest.mark.parametrize("folder", ["torch", "jax", "paddle", "tensorrt"])
def test_chains_through_conv_are_lowered_alike_under_all_rules(library, folder):
    mapping = read_mapping(ROOT / "backends" / folder / "mapping.yaml")
    suite = select(Selection(cases=("Clip/13/float32/both/constant/after-conv",)), library)
    case = suite.build(suite.plans[0])
    assert lower(case, library.under(1), mapping, ()).source == lower(case, library, mapping, ()).source


BOTH = [
    conv(IMAGE, KERNEL, (1, 2, 2, 2), kernel_shape=(3, 3)),
    conv((1, 2, 7), (4, 1, 2), (1, 4, 3), bias=True, group=2, strides=(3,), dilations=(2,), pads=(1, 1)),
    conv(IMAGE, (2, 2, 2, 2), IMAGE, auto_pad="SAME_UPPER"),
    conv((1, 1, 3, 3, 3), (1, 1, 2, 2, 2), (1, 1, 4, 2, 2), pads=(1, 0, 0, 1, 0, 0)),
    layer_norm("y"),
    layer_norm("y", scale=(1,), axis=0),
    largest(10),
    graph([node("MatMul", {"a": "a", "b": "b"}, "y")], {"a": ramp(2, 2, 3)}, {"b": ramp(3)}, {"y": (2, 2)}),
    graph([node("Transpose", {"x": "x"}, "y")], {"x": ramp(1, 2, 3)}, {}, {"y": (3, 2, 1)}),
    graph([node("Transpose", {"x": "x"}, "y", perm=(1, 2, 0))], {"x": ramp(1, 2, 3)}, {}, {"y": (2, 3, 1)}),
    graph(
        [node("Gather", {"x": "x", "indices": "i"}, "y", types={"T": "float32", "Tind": "int64"}, axis=-1)],
        {"x": ramp(2, 3)},
        {"i": np.array([[2, -3]])},
        {"y": (2, 1, 2)},
    ),
]
JAX_ONLY = [
    conv(IMAGE, KERNEL, (1, 2, 3, 2), pads=(1, 0, 0, 0)),
    conv(IMAGE, (2, 2, 2, 2), IMAGE, auto_pad="SAME_LOWER"),
    conv(IMAGE, KERNEL, (1, 2, 2, 2), auto_pad="SAME_UPPER", strides=(2, 2)),
    layer_norm("y", scale=(2, 3)),
]
TORCH_ONLY = [layer_norm("y", "InvStdDev")]


@pytest.mark.parametrize(("name", "own", "other"), [("torch", TORCH_ONLY, JAX_ONLY), ("jax", JAX_ONLY, TORCH_ONLY)])
def test_the_shipped_mappings_are_right_or_decline(library, name, own, other):
    if not find_spec(name):
        pytest.skip(f"{name} is not installed")
    cases = [*BOTH, *own, *other]
    with Driver(resolve(f"{name}-cpu")) as driver:
        seen = zip(cases, driver.observe(cases, library), strict=True)
        verdicts = [examine_observation(*pair, library, driver.greeting.mapping).verdict for pair in seen]
    expected = [("pass", False)] * len([*BOTH, *own]) + [("unsupported", True)] * len(other)
    assert [(verdict.outcome, verdict.allowed) for verdict in verdicts] == expected, verdicts


@pytest.mark.parametrize(("count", "targets"), [(1, "y1,"), (3, "y1, y2, y3,")])
def test_a_variadic_output_is_unpacked_from_a_sequence(library, count, targets):
    outputs = {f"y{number}": f"y{number}" for number in range(1, count + 1)}
    parts = node("Split", {"x": "x"}, outputs, num_outputs=count)
    case = graph([parts], {"x": ramp(6)}, {}, dict.fromkeys(outputs, (6 // count,)), tested=0)
    assert f"{targets} = f(x, {count})" in source(case, library, Split="f(x, num_outputs)")
    counted = {"ignores": ["num_outputs"], "call": "f(x, output_count)"}
    assert f"{targets} = f(x, {count})" in source(case, library, Split=counted)


def test_a_tensor_attribute_is_written_as_lists(library):
    full = node("ConstantOfShape", {"sizes": "sizes"}, "y", version=25, value=np.float32([-np.inf]))
    case = graph([full], {"sizes": np.int64([2])}, {}, {"y": (2,)}, tested=0)
    assert "y = f(sizes, [float('-inf')])" in source(case, library, ConstantOfShape="f(sizes, value)")


def squeeze_11(**attributes):
    return graph([node("Squeeze", {"x": "x"}, "y", version=11, **attributes)], {"x": ramp(1, 3)}, {}, {"y": (3,)}, 0)


def source_since(case, library, oldest, rules):
    mapping = MappingFile.model_validate({"format": 1, "ops": {case.op: rules}, "since": {case.op: oldest}})
    return lower(case, library, mapping, ()).source


def test_an_old_attribute_stands_for_the_input_that_replaced_it(library):
    rules = [
        {"when": {"axes": "absent"}, "call": "every(x)"},
        {"when": {"axes": "constant", "axes_length": 1}, "only_if": "axes_values[0] == 0", "call": "one(x, axes)"},
    ]
    assert "y = every(x)" in source_since(squeeze_11(), library, 11, rules)
    assert "y = one(x, (0,))" in source_since(squeeze_11(axes=(0,)), library, 11, rules)
    with pytest.raises(Declined, match="newest version"):
        source_since(squeeze_11(), library, 13, rules)


def test_operands_that_came_later_are_at_their_defaults(library):
    shape = graph([node("Shape", {"x": "x"}, "y", version=13)], {"x": ramp(2)}, {}, {"y": (1,)}, tested=0)
    assert "y = f(x, 0, None)" in source_since(shape, library, 1, "f(x, start, end)")
    cut = node("Slice", {"x": "x"}, "y", version=1, starts=(1,), ends=(3,))
    case = graph([cut], {"x": ramp(4)}, {}, {"y": (2,)}, tested=0)
    assert "y = f(x, (1,), (3,), None)" in source_since(case, library, 1, "f(x, starts, ends, steps)")


def test_a_rule_may_ask_for_the_shape_of_a_computed_value(library):
    rules = [{"only_if": "x_shape[1] != Scale_shape[0]", "refuse": "broadcast"}, "f(x, Scale, axis)"]
    assert "y = f(" in source(layer_norm("y"), library, Relu="x", LayerNormalization=rules)
    assert declined(layer_norm("y", scale=(1,)), library, Relu="x", LayerNormalization=rules) == ("broadcast", True)
