"""General ops with a variadic input or output, with no input, and with attributes that are lists or tensors."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper

from opconform.errors import InputError
from opconform.graph.attributes import attribute_from_proto, attribute_proto
from opconform.graph.from_onnx import case_from_model
from opconform.lint.examples import check_examples
from opconform.oracle.answers import expect
from opconform.sources.catalogue.build import build_case
from opconform.sources.catalogue.selection import plans_of
from opconform.spec.library import Library

HEAD = "format: 2\nop: Mine\nonnx: false\nsignatures: {1: {T: [float32]}}\n"
LISTS = """\
attributes:
  names: {type: strings, default: "['Relu', 'Tanh']"}
  weights: {type: floats, default: "[0.5, 2]"}
  value: {type: tensor, holds: T}
outputs: {y: T}
shapes: {y: shape(value)}
meaning:
  y: value * (weights[0] if names[0] == 'Relu' else weights[1]) + length(names)
examples:
  - {given: {value: [2, 4]}, expect: {y: [3, 4]}, reject: {y: [6, 10]}}
  - {given: {value: [2, 4], names: [Tanh], weights: [1, 3]}, expect: {y: [7, 13]}}
families:
  own:
    why: To try it.
    crossed: [names, weights]
    choices: {names: [null, [Tanh, Relu]], weights: [null, [0.25, 1.5]]}
    define: {value: "reshape(range(6), [2, 3])"}
"""


@pytest.fixture
def library_with(tmp_path):
    def load(text):
        (tmp_path / "Mine.yaml").write_text(HEAD + text)
        return Library([tmp_path])

    return load


def answers_of(nodes, inputs, outputs, library):
    declared = [helper.make_tensor_value_info(name, TensorProto.FLOAT, x.shape) for name, x in inputs.items()]
    results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
    model = helper.make_model(
        helper.make_graph(nodes, "g", declared, results), opset_imports=[helper.make_opsetid("", 22)]
    )
    (alternative,) = expect(case_from_model(model, inputs, library), library).batches[0].alternatives
    return [alternative.answers[name] for name in outputs]


def test_an_op_with_no_input_takes_lists_and_a_tensor_from_examples_and_families(library_with):
    library = library_with(LISTS)
    check_examples(library["Mine"])
    cases = {plan.id: build_case(plan, library, 0) for plan in plans_of(library["Mine"], library)}
    assert len(cases) == 4
    case = cases["Mine/1/float32/own/attribute/namesTanh.Relu_weights0.25.1.5"]
    assert (case.node.attributes["names"], case.node.attributes["weights"]) == (("Tanh", "Relu"), (0.25, 1.5))
    answer = expect(case, library).batches[0].alternatives[0].answers["y"]
    assert answer.value[0].tolist() == [[2, 3.5, 5], [6.5, 8, 9.5]]


def test_a_variadic_input_may_follow_others_and_be_empty(library_with):
    text = """\
inputs: {first: T, rest: {type: T, variadic: true, optional: true}}
outputs: {y: T}
shapes: {y: shape(first)}
meaning:
  y: first + length(rest) + (rest[-1] if length(rest) > 0 else 0)
examples:
  - {given: {first: [1]}, expect: {y: [1]}}
  - {given: {first: [1], rest1: [[5, 6]], rest2: [10]}, expect: {y: [13]}, reject: {y: [11]}}
helper: true
"""
    check_examples(library_with(text)["Mine"])


def test_bounds_follow_their_elements_through_a_join_and_a_split(library):
    nodes = [
        helper.make_node("Exp", ["a"], ["inexact"]),
        helper.make_node("Concat", ["inexact", "b"], ["joined"], axis=0),
        helper.make_node("Split", ["joined"], ["head", "tail"], num_outputs=2),
    ]
    head, tail = answers_of(nodes, {"a": np.float32([1]), "b": np.float32([2, 3])}, ["head", "tail"], library)
    nudged = np.nextafter(np.float32([np.e, 2, 3]), np.float32(9))
    assert head.admits(nudged[None, :2]).tolist() == [[True, False]]
    assert tail.admits(np.float32([[3]])).all()
    assert not tail.admits(nudged[None, 2:]).any()


def test_a_model_does_not_give_away_the_parts_that_a_fed_input_decides(library):
    for plan in plans_of(library["Split"], library):
        if "/axes/" in plan.id and plan.version == 18 and "split" in plan.parameters:
            program = build_case(plan, library, 0).program
            kinds = {type(size) for output in program.outputs for size in output.shape}
            assert kinds == ({int} if program.constants else {str}), plan.id


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("floats", ()),
        ("floats", (0.5, -2.0)),
        ("strings", ("Relu", "Tanh")),
        ("tensor", np.float16([[1, 2]])),
        ("sparse_tensor", np.int64([[0, 7], [5, 0]])),
        ("sparse_tensor", np.float32([[[0, 7], [5, 0]]])),
    ],
)
def test_an_attribute_comes_back_from_onnx_as_it_went(kind, value):
    proto = attribute_proto("a", kind, value)
    assert onnx.AttributeProto.AttributeType.Name(proto.type) == kind.upper()
    assert repr(attribute_from_proto(proto)) == repr(value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("outputs: {y: T}\nmeaning: {y: 1}", "needs 'inputs', unless it has 'shapes'"),
        (
            "inputs: {x: {type: T, variadic: true}, z: T}\noutputs: {y: T}\nshapes: {y: [1]}\nmeaning: {y: z}",
            "must be the last input",
        ),
        (
            "inputs: {x: T}\noutputs: {y: T, z: T}\nvariadic_output: y\n"
            "shapes: {y: [1], z: [1]}\nmeaning: {y: x, z: x}",
            "must be the last output",
        ),
        ("attributes: {a: {type: tensor}}\noutputs: {y: T}\nshapes: {y: [1]}\nmeaning: {y: a}", "under 'holds'"),
        ("inputs: {x: T}\nattributes: {a: {type: floats}}\noutputs: {y: T}\nmeaning: {y: x}", "an op with 'shapes'"),
        (
            "inputs: {x: {type: T, variadic: true}}\noutputs: {y: T}\nshapes: {y: [1]}\nmeaning: {y: x + 1}\n"
            "examples: [{given: {x1: [1]}, expect: {y: [2]}}]",
            "several operands where one is needed",
        ),
    ],
)
def test_a_mistake_is_named(text, cause, library_with):
    with pytest.raises(InputError, match=cause):
        check_examples(library_with(f"{text}\nhelper: true")["Mine"])


COUNTING = """\
helper: true
inputs: {x: T}
outputs: {y: T, z: T, w: T}
optional_outputs: [z, w]
requires: {no version has w: output_count < 3}
shapes: {y: shape(x), z: shape(x), w: shape(x)}
meaning: {y: x * output_count, z: x, w: x}
examples:
  - {given: {x: [3]}, expect: {y: [3]}, reject: {y: [6]}}
  - {given: {x: [3]}, expect: {y: [6], z: [3]}, reject: {y: [3]}}
"""


def test_a_meaning_and_a_rule_can_read_how_many_outputs_a_node_has(library_with):
    check_examples(library_with(COUNTING)["Mine"])
    with pytest.raises(InputError, match="no version has w"):
        check_examples(library_with(COUNTING + "  - {given: {x: [3]}, expect: {w: [3]}}\n")["Mine"])
