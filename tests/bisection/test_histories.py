"""What is said of made-up results, release by release."""

import signal
from types import SimpleNamespace

import pytest
from packaging.version import Version

from opconform.api import bisecting
from opconform.backends.registry import resolve
from opconform.bisection.history import histories
from opconform.bisection.trials import Trial
from opconform.bisection.wording import account
from opconform.errors import InputError
from opconform.results.model import ResultLine


def result(outcome, nodes=None, op="Relu", **fields):
    case = op if nodes is None else f"nodes/{nodes}"
    named = None if nodes is None else tuple(nodes)
    return ResultLine(outcome=outcome, backend="b", case=case, op=op, dtype="float32", nodes=named, **fields)


def said(*releases):
    """With the status. The releases are named 0, 1 and so on."""
    header = SimpleNamespace(model=releases[0][0].nodes is not None)
    trials = {
        place: Trial(str(place), SimpleNamespace(header=header, results=own)) for place, own in enumerate(releases)
    }
    found = histories(trials)
    text = "\n".join(account("Bisection", [*map(str, trials)], found, is_finished=True))
    return text, bisecting._status(found, is_finished=True)


RIGHT, BLAMED = result("pass", ""), result("wrong-value", "", blamed=("some",))


def test_a_model_that_stops_loading_has_a_fault_though_no_part_fails():
    message = "the model as a whole ends in an error: bad initializer. No part of it fails: nor is it off"
    text, status = said([RIGHT], [result("not-run", "", suspected="error", message=message)])
    assert "no part explains that: bad initializer\n" in text
    assert ("Brought by 1:" in text, status) == (True, 1)


def test_a_model_that_is_far_off_is_not_given_a_clean_bill():
    text, status = said([RIGHT], [result("unjudged", "", suspected="wrong-value", message="y is off")])
    assert ("far off, though no part" in text, status) == (True, 3)


def test_a_node_that_fails_alone_is_another_fault_than_its_fusion():
    alone = [BLAMED, result("wrong-value", "a")]
    fused = [BLAMED, result("pass", "a"), result("wrong-value", "ab", op="graph")]
    _, fusion, node = said(alone, [RIGHT, result("pass", "a")], fused)[0].split("\n\n")
    assert fusion.startswith("Nodes a, b") and "Brought by 2:" in fusion and "comes and goes" not in fusion
    assert node.startswith("Node a") and "Mended by 1:" in node and "Brought" not in node


def test_a_lasting_fault_elsewhere_does_not_hide_where_another_began():
    lasting = [BLAMED, result("wrong-value", "z")]
    text, _ = said([*lasting, result("pass", "abc")], [*lasting, result("wrong-value", "ab", op="graph")])
    assert "Brought by 1:" in text.partition("Nodes a, b")[2]


def test_an_error_in_other_words_is_another_fault():
    start = "[ONNXRuntimeError] : 1 : FAIL : "
    messages = ["Unknown model file format version", "Unexpected data type for Clip", "Unexpected type for Clip min"]
    text, _ = said(*([result("error", message=start + message)] for message in messages))
    assert "skipped  0 (it fails in another way" in text
    assert "wrong    1, 2" in text


def test_two_ops_do_not_share_one_sentence():
    text, _ = said([result("crash"), result("crash", op="Abs")])
    assert "Relu kills the process" in text and "Abs kills the process" in text


def test_a_refusal_that_a_release_brought_is_pointed_out():
    text, _ = said([result("pass")], [result("unsupported", message="no kernel")])
    assert "0 loads it, and 1 no longer does." in text


def test_a_ctrl_c_that_diagnosis_takes_still_stops_the_search():
    def attempt(_):
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        return SimpleNamespace(end=True)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            bisecting._uninterrupted(attempt, "any")
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)


def test_a_release_that_refuses_the_input_is_skipped_once_another_took_it():
    def attempt(label):
        raise InputError(f"{label} is refused")

    arguments = attempt, resolve("onnxruntime-cpu==1.2,optimize=false"), Version("1.0")
    assert "onnxruntime-cpu,optimize=false is refused" in bisecting._trial(*arguments, is_input_good=True).why_unusable
    with pytest.raises(InputError):
        bisecting._trial(*arguments, is_input_good=False)
