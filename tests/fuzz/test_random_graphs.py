import gc
import subprocess
import sys
import weakref
from collections import ChainMap, Counter

import numpy as np
import onnx
import pytest

from opconform.errors import InputError
from opconform.graph.digest import case_digest
from opconform.graph.from_onnx import NodeReader
from opconform.graph.onnx_model import to_onnx
from opconform.oracle.answers import expect
from opconform.oracle.pointwise import Evaluator
from opconform.sources.catalogue.choices import Choices
from opconform.sources.fuzz.chance import Chance
from opconform.sources.fuzz.draft import Draft, Leaf, Misfit
from opconform.sources.fuzz.generator import Generator
from opconform.sources.fuzz.graphs import RandomGraphs
from opconform.sources.fuzz.ids import GraphId, edition, parsed_id
from opconform.sources.fuzz.request import FuzzRequest
from opconform.spec.library import Library
from opconform.verdict.judged import judged_elements, why_unjudged

ELEMENTWISE = """
format: 2
op: Halfway
onnx: false
signatures: {1: {T: [float32]}}
inputs: {a: T, b: T}
outputs: {y: T}
crossing: lean
meaning: {y: "maximum(a, b) - 0.5"}
"""
GENERAL = """
format: 2
op: Rotate
onnx: false
signatures: {1: {T: [float32]}}
inputs: {x: T}
attributes: {axis: {type: int, required: true}}
outputs: {y: T}
requires: {the axis is one of those of x: 0 <= axis < rank(x)}
shapes: {y: shape(x)}
meaning: {y: "take(x, (range(shape(x)[axis]) + 1) % maximum(shape(x)[axis], 1), axis)"}
families:
  axes:
    why: Each axis.
    choices: {axis: [0, 1]}
    inputs: {x: {shape: [70, 90]}}
"""
PATTERN = """
format: 1
pattern: odd-pair
why: A test.
source: https://onnx.ai
inputs: {x: [2, 3]}
graph: |
  a = Atan(x)
  y = Sinh(a)
"""


def graphs(library, count, seed=0, ops=(), opset=None):
    generator = Generator(library)
    return [generator.case(GraphId(edition(library), seed, index, ops, opset)) for index in range(count)]


def case_named(graph_id, library):
    return Generator(library).case(parsed_id(graph_id, library))


def ops_of(case):
    return [node.op for node in case.program.nodes]


def library_with(text, folder):
    (folder / "mine.yaml").write_text(text)
    return Library([folder / "mine.yaml"])


@pytest.fixture(scope="module")
def sample(library):
    return graphs(library, 300)


def test_graphs_are_valid_and_have_answers(library, sample, thorough):
    cases, unjudged = graphs(library, 5_000, seed=1) if thorough else sample[:120], 0
    for case in cases:
        onnx.checker.check_model(to_onnx(case.program, library), full_check=True)
        expectation = expect(case, library)
        answers = expectation.batches[0].alternatives[0].answers
        for value in case.program.outputs:
            sizes = answers[value.name].value.shape[1:]
            assert answers[value.name].dtype == value.dtype, case.id
            assert all(isinstance(own, str) or own == size for own, size in zip(value.shape, sizes, strict=True)), (
                case.id
            )
        unjudged += bool(why_unjudged(case, expectation, judged_elements(case, expectation)) or expectation.may_refuse)
    assert unjudged < 0.06 * len(cases)


def test_graphs_are_mostly_short(sample):
    lengths = Counter(len(case.program.nodes) for case in sample)
    assert min(lengths) == 2 and 9 < max(lengths) <= 12
    assert sum(lengths[length] for length in range(2, 6)) > 0.6 * len(sample)


FEATURES = {
    "several outputs": lambda program: len(program.outputs) > 1,
    "a value with two readers": lambda program: any(
        sum(name in node.reads for node in program.nodes) > 1
        for node in program.nodes
        for name in node.outputs.values()
    ),
    "an output that is read": lambda program: any(
        value.name in node.reads for value in program.outputs for node in program.nodes
    ),
    "an initializer": lambda program: any(not constant.in_node for constant in program.constants),
    "a Constant node": lambda program: any(constant.in_node for constant in program.constants),
    "several inputs": lambda program: len(program.inputs) > 1,
    "a scalar input": lambda program: any(value.shape == () for value in program.inputs),
    "an empty input": lambda program: any(0 in value.shape for value in program.inputs),
    "a named size": lambda program: bool(program.dimensions),
    "float64": lambda program: any(value.dtype == "float64" for value in program.inputs),
    "an old opset": lambda program: program.opset < 13,
    "a new opset": lambda program: program.opset > 19,
}


@pytest.mark.parametrize("feature", FEATURES)
def test_some_graph_has(sample, feature):
    assert any(FEATURES[feature](case.program) for case in sample)


def test_inputs_are_finite(sample):
    arrays = [array for case in sample for array in case.runs[0].values() if array.dtype.kind == "f"]
    assert arrays and all(np.isfinite(array).all() for array in arrays)


def test_an_id_alone_gives_its_graph_whatever_was_made_before(library, sample):
    for case in sample[::-37]:
        assert case_digest(case_named(f" {case.id.upper()} ", library)) == case_digest(case)
    assert len({case_digest(case) for case in sample}) == len(sample)


def test_remembered_rows_are_freed_without_the_cycle_collector(library, monkeypatch):
    """A long run hardly ever searches its old objects for cycles."""
    remembered, arrays = Choices.remembered, weakref.WeakValueDictionary()

    def watched(*arguments):
        if isinstance(result := remembered(*arguments), np.ndarray):
            arrays[id(result)] = result
        return result

    monkeypatch.setattr(Choices, "remembered", watched)
    monkeypatch.setattr("opconform.sources.fuzz.generator._GRAPHS_REMEMBERED", 21)
    generator, graphs = Generator(library), [GraphId("", 0, index, ("Conv",)) for index in range(20)]
    gc.disable()
    try:
        digests = [case_digest(generator.case(graph)) for graph in graphs]
        before = arrays.copy()
        held = len(before)
        assert case_digest(generator.case(graphs[0])) == digests[0]
        assert len(before) < held / 2  # the constants of the specs stay
    finally:
        gc.enable()


@pytest.mark.thorough
def test_another_process_makes_the_same_graphs(sample):
    script = (
        "import sys\nfrom opconform.spec.library import Library\nfrom opconform.graph.digest import case_digest\n"
        "from opconform.sources.fuzz.plans import random_graph_plans\n"
        "for plan in random_graph_plans(sys.argv[1:], Library()): print(case_digest(plan.case))"
    )
    cases = sample[::-1]
    done = subprocess.run([sys.executable, "-c", script, *(case.id for case in cases)], capture_output=True, check=True)
    assert done.stdout.decode().split() == list(map(case_digest, cases))


def test_a_seed_gives_other_graphs(library, sample):
    assert list(map(ops_of, graphs(library, 5, seed=-3))) != list(map(ops_of, sample[:5]))


@pytest.mark.parametrize("text", [ELEMENTWISE, PATTERN], ids=["spec", "pattern"])
def test_an_id_is_refused_once_the_specs_have_changed(library, sample, tmp_path, text):
    with pytest.raises(InputError, match=f"made by edition {edition(library)} of the generator"):
        case_named(sample[0].id, library_with(text, tmp_path))


@pytest.mark.parametrize("rest", ["", "/seed0", "/seed0/*", "/seed0/-1", "/seed0/" + "9" * 5_000, "/with-/seed0/1"])
def test_a_part_of_an_id_is_refused(library, rest):
    with pytest.raises(InputError, match="not the whole id"):
        parsed_id(f"fuzz/{edition(library)}{rest}", library)


def test_an_id_holds_the_ops_and_the_opset(library):
    ops = ("Add", "Conv", "Gather", "Relu", "Reshape", "Softmax")
    source = RandomGraphs(FuzzRequest(edition=edition(library), ops=ops, opset=11, graphs=20), library)
    for case in map(source.case, source.entries()):
        assert case.program.opset == 11 and set(ops) & set(ops_of(case))
        assert case.id.count("+") == 3
    assert case_digest(case_named(case.id, library)) == case_digest(case)


@pytest.mark.parametrize(
    ("text", "op"), [(ELEMENTWISE, "Halfway"), (GENERAL, "Rotate")], ids=["elementwise", "general"]
)
def test_a_users_spec_is_fuzzed_unasked(tmp_path, text, op):
    cases = [case for case in graphs(library_with(text, tmp_path), 50) if op in ops_of(case)]
    assert len(cases) >= 3
    assert any(op in ops_of(case)[1:] for case in cases), "it also reads what other nodes make"


def test_a_users_pattern_is_fuzzed_unasked(tmp_path):
    assert any("Atan Sinh" in " ".join(ops_of(case)) for case in graphs(library_with(PATTERN, tmp_path), 60))


def test_an_integer_is_never_divided_by_zero(library):
    divisors = []
    for case in graphs(library, 80, ops=("Div", "Mod")):
        answers = expect(case, library).batches[0].alternatives[0].answers
        divisors += [answers[node.inputs["b"]].value for node in case.program.nodes if node.op in ("Div", "Mod")]
    integers = [divisor for divisor in divisors if divisor.dtype.kind in "iu"]
    assert integers and all(divisor.all() for divisor in integers)


DRAWN_BY_CHANCE = {"Bernoulli", "Multinomial", "RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"}


@pytest.mark.thorough
def test_every_op_with_one_answer_gets_graphs(library):
    generator, without = Generator(library), set()
    for op in library.ops:
        try:
            generator.check_that_it_makes(op, None)
            assert all(op in ops_of(generator.case(GraphId("", 0, index, (op,)))) for index in range(3))
        except InputError:
            without.add(op)
    assert without == {*DRAWN_BY_CHANCE, "Print", "ImageDecoder", "MaxRoiPool"}


@pytest.mark.parametrize(
    ("op", "graph"),
    [
        ("Dropout", "(float[2] x) => (float[2] y) <float ratio = {1}> {y = Dropout(x, ratio)}"),
        ("GlobalMaxPool", "(float[2, 3] x) => (float[2, 3] y) {y = GlobalMaxPool(x)}"),
    ],
)
def test_a_use_that_onnx_leaves_in_doubt_is_turned_away(library, op, graph):
    model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 13]> doubtful {graph}')
    given = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    given["x"] = np.ones([size.dim_value for size in model.graph.input[0].type.tensor_type.shape.dim], np.float32)
    reader = NodeReader(ChainMap(dict.fromkeys(given, "float32")), 13, library)
    reader.read(model.graph.node)
    (node,) = reader.nodes
    assert node.op == op and Evaluator(library).evaluate(node, given).may_refuse
    with pytest.raises(Misfit):
        Draft(library, 13, Chance(""), None).add_named(node, {name: Leaf(a, "fed") for name, a in given.items()})


@pytest.mark.parametrize(
    ("op", "dtypes", "valid", "invalid"),
    [
        ("Range", "fff", [(), (), ()], [(1,), (), ()]),
        ("QuantizeLinear", "ffB", [(2, 1), (1,), (1,)], [(2, 1), (1,), ()]),
        ("DequantizeLinear", "BfB", [(2, 1), (), ()], [(2, 1), (), (1,)]),
    ],
)
def test_a_parameter_has_the_very_shape_that_onnx_asks_for(library, op, dtypes, valid, invalid):
    def add(shapes):
        given = {name: np.ones(shape, dtype) for name, shape, dtype in zip("abc", shapes, dtypes, strict=True)}
        reader = NodeReader(ChainMap({name: array.dtype.name for name, array in given.items()}), 13, library)
        reader.read([onnx.helper.make_node(op, list(given), ["y"])])
        (node,) = reader.nodes
        assert Evaluator(library).evaluate(node, given).values
        leaves = {name: Leaf(array, "constant") for name, array in given.items()}
        return Draft(library, 13, Chance(""), None).add_named(node, leaves)

    assert add(valid).op == op
    with pytest.raises(Misfit):
        add(invalid)
