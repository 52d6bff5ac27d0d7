"""Findings are joined by root cause, labelled, and put in the order of harm."""

import pytest

from opconform.results.file import read_run
from opconform.results.finding import finding_key, findings, labelled
from opconform.results.groups import groups
from opconform.results.merge import merge
from opconform.results.model import FindingLine
from support.runs import backend, element, result, run_of, saved

DYNAMIC_RANK = "CPU plug-in doesn't support {} operation with dynamic rank. Operation name: {}"
ONNX = {op: {"allowed": []} for op in ("ReduceL1", "ReduceSum", "ReduceLogSum", "Mod", "Add", "Div", "Relu", "Exp")}


def wrong(op, cause, dtype="float32", *, backend="one", name="a", required=True, ordinary=False, **fields):
    sightings = [{"required": required, "ordinary": ordinary}]
    models = fields.pop("models", [cause] if cause else [])
    case = f"{op}/13/{dtype}/{name}"
    return result(case, "wrong-value", backend, cause=cause, models=models, sightings=sightings, **fields)


def ops_of(*results, specs=None, **header):
    if specs:
        header["ops"] = {op: {"rule": "", "source": "", **fields} for op, fields in specs.items()}
    return sorted(group.ops for group in groups(run_of(*results, **header)))


def test_a_way_of_computing_is_one_group_for_each_backend():
    narrow = [wrong(op, "computed-in-float32", "float64") for op in ("Add", "Abs", "Exp", "Neg", "Sign")]
    integers = wrong("Add", "computed-in-float32", "int32", fault="integers", models=["computed-in-float32:integers"])
    elsewhere = wrong("Add", "computed-in-float32", "float64", backend="two")
    rest = "computes in float32, which cannot hold every value of its dtype."
    assert {(group.backend, group.title) for group in groups(run_of(*narrow, integers, elsewhere))} == {
        ("one", f"Each of Abs, Add, Exp and 2 more ops {rest}"),
        ("one", "Add takes integers through float32, which drops their low bits."),
        ("two", f"Add {rest}"),
    }


def test_one_error_is_one_group_whatever_op_and_node_it_names():
    def error(op, message, cause="only-with-fed-parameters"):
        return result(f"{op}/18/float32/{len(message)}", "error", message=message, cause=cause)

    errors = [
        error("ReduceL1", DYNAMIC_RANK.format("ReduceL1", "y")),
        error("ReduceL1", DYNAMIC_RANK.format("ReduceL1", "y.0")),
        error("ReduceSum", DYNAMIC_RANK.format("ReduceSum", "y"), cause=None),
        error("ReduceLogSum", DYNAMIC_RANK.format("ReduceSum", "ReduceSum_5580")),
        error("Mod", "`fmod` must be set to 1"),
    ]
    specs = {op: {"family": ["reduce"]} for op in ("ReduceL1", "ReduceSum")}
    assert ops_of(*errors, coverage=ONNX, specs=specs) == [["Mod"], ["ReduceL1", "ReduceLogSum", "ReduceSum"]]


def test_the_same_words_do_not_join_unexplained_errors_of_unlike_ops():
    errors = [result(f"{op}/13/float32/a", "error", message="Issues with types") for op in ("Add", "Exp")]
    assert ops_of(*errors, coverage=ONNX) == [["Add"], ["Exp"]]


def test_errors_of_graphs_join_only_where_their_ops_overlap():
    def error(ops):
        fields = {"is_graph": True, "traced_to": f"{ops}/only-with-optimizer-error-1", "cause": "only-with-optimizer"}
        return result(f"graph/1/float32/{ops}", "error", message="'v1' is not a graph input", **fields)

    errors = map(error, ["Div+Mul", "Not+Where", "Div+Add"])
    assert ops_of(*errors) == [["Div+Add", "Div+Mul"], ["Not+Where"]]


def test_a_symptom_joins_only_ops_that_are_akin_or_built_on_one_that_has_it():
    specs = {
        "Greater": {"family": ["comparison"]},
        "GreaterOrEqual": {"family": ["comparison"]},
        "Exp": {"family": ["exponential"], "functions": ["exp"]},
        "Softmax": {"family": ["softmax"], "functions": ["exp", "sum"]},
        "Relu": {"family": ["unary"], "functions": ["maximum"]},
    }
    lost = {op: wrong(op, "nan-dropped") for op in specs}
    assert ops_of(*lost.values(), specs=specs) == [["Exp", "Softmax"], ["Greater", "GreaterOrEqual"], ["Relu"]]
    assert ops_of(lost["Softmax"], lost["Relu"], wrong("Exp", None), specs=specs) == [["Exp"], ["Relu"], ["Softmax"]]


@pytest.mark.parametrize(("span", "count"), [((-700, 700), 1), ((-5.2, -5), 2)])
def test_an_inaccurate_op_joins_one_whose_steps_it_takes_if_their_inputs_are_alike(span, count):
    def coarse(op, span):
        sightings = [{"cause": "inaccurate", "required": False, "ordinary": True, "span": span}]
        return result(f"{op}/13/float32/a", "wrong-value", cause="inaccurate", sightings=sightings)

    specs = {"Sigmoid": {"functions": ["/", "exp"]}, "Swish": {"functions": ["*", "/", "exp"]}}
    assert len(ops_of(coarse("Sigmoid", (-700, -4)), coarse("Swish", span), specs=specs)) == count


def test_an_error_is_quoted_by_what_its_innermost_layer_says():
    lines = ["Exception from src/core.cpp:105:", "The model was not fully converted, and here is a detailed log:"]
    lines += [
        "While validating a node: Check 'in_range' failed at src/constant.cpp:189:",
        "inf is out of range",
        "End.",
    ]
    (finding,) = findings(run_of(result("Relu/14/float32/a", "error", message="\n".join(lines))))
    assert finding.sentence.startswith('Relu raises an error, "inf is out of range".')


def test_unexplained_findings_of_kindred_ops_join_only_if_their_wrong_outputs_are_the_same():
    def unexplained(op, digest):
        return wrong(op, None, mismatch={"output": "y", "count": 9, "elements": [element()], "digest": digest})

    specs = {op: {"family": ["conversion"]} for op in ("Cast", "CastLike")}
    assert len(ops_of(unexplained("Cast", "aa"), unexplained("CastLike", "aa"), specs=specs)) == 1
    assert len(ops_of(unexplained("Cast", "aa"), unexplained("CastLike", "bb"), specs=specs)) == 2


def test_silent_answers_come_first_then_crashes_then_corners_however_many_they_are():
    flushed = [wrong("Relu", "subnormals-flushed", name=number) for number in range(9)]
    killed = result("Div/14/int32/a", "crash", sightings=[{"required": False, "ordinary": False}])
    coarse = [wrong("Exp", "inaccurate", name=number, required=False, ordinary=True) for number in range(3)]
    run = run_of(*flushed, killed, *coarse, wrong("Add", None, ordinary=True), result("Mod/13/int8/a", "error"))
    assert [(group.ops[0], group.harm, group.basis, group.reach) for group in groups(run)] == [
        ("Add", "silent", "standard", "ordinary"),
        ("Exp", "silent", "policy", "ordinary"),
        ("Mod", "loud", "standard", "ordinary"),
        ("Div", "loud", "policy", "corner"),
        ("Relu", "corner", "standard", "corner"),
    ]


def test_a_backend_that_never_claimed_onnx_only_differs():
    (finding,) = findings(run_of(wrong("Add", None), backends=[backend(reads_onnx=False)]))
    assert finding.basis == "difference"


def test_a_finding_shows_an_element_of_its_own_cause():
    own = {"cause": "cancellation", "required": True, "ordinary": True, "element": element("5.25", "0.25", "0.5")}
    sightings = [{"required": False, "ordinary": False}, own]
    (finding,) = findings(run_of(result(outcome="wrong-value", cause="cancellation", sightings=sightings)))
    assert [shown.inputs["x"].text for shown in finding.example.mismatch.elements] == ["5.25", "nan"]
    assert (finding.basis, finding.reach) == ("standard", "ordinary")


@pytest.mark.parametrize(
    ("x", "reach"), [("2.5", "ordinary"), ("0.0", "ordinary"), ("1e-45", "corner"), ("nan", "corner")]
)
def test_an_older_file_is_labelled_from_the_elements_that_it_lists(x, reach):
    failure = result(outcome="wrong-value", mismatch={"output": "y", "count": 1, "elements": [element(x)]})
    line = FindingLine(backend="one", op="Clip", key=finding_key(failure), sentence="As it was written.")
    (group,) = groups(run_of(failure, findings=[line]))
    assert (group.title, group.basis, group.reach) == ("As it was written.", "standard", reach)


def test_merged_shards_are_labelled_by_all_their_results(tmp_path):
    runs = {}
    for number, ordinary in enumerate([True, False], 1):
        failure = wrong("Add", "computed-in-float32", name=number, ordinary=ordinary)
        line = FindingLine(backend="one", op="Add", key=finding_key(failure), sentence="s")
        folder = saved(labelled(run_of(failure, findings=[line], shard=(number, 2))), tmp_path / str(number))
        runs[folder] = read_run(folder)
    assert [run.findings[0].reach for run in runs.values()] == ["ordinary", "corner"]
    (line,) = merge(runs).findings
    assert (line.group, line.basis, line.reach) == ("computed-in-float32", "standard", "ordinary")
