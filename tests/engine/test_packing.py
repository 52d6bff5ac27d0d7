"""The verdict on a case is the one that it gets alone, and a case about the optimiser has no company."""

from dataclasses import replace

import numpy as np
import pytest

from opconform.backends.driver import Driver
from opconform.backends.registry import resolve
from opconform.engine.backlog import Backlog
from opconform.engine.examiner import Examiner
from opconform.engine.runner import Opened
from opconform.sources.catalogue.selection import Selection, select
from support.commands import ROOT

PACKING = ROOT / "tests/support/packing.py"


@pytest.fixture(scope="module")
def suite(library):
    return select(Selection(cases=("Print/1/float32/default/plain/len?",)), library)


@pytest.fixture(scope="module")
def cases(suite):
    return list(map(suite.build, suite.plans))


@pytest.fixture
def examine(library, tmp_path):
    def examine(cases, options=""):
        """The examinations by id, and the company of each build of the marked case."""
        with Driver(resolve(f"{PACKING},log={tmp_path / 'log'}{options}")) as driver:
            examined = {one.case.id: one for one in Examiner(driver, library).examine(cases)}
        builds = [line.split() for line in (tmp_path / "log").read_text().splitlines()]
        return examined, [int(company) for kind, company in builds if kind == "marked"]

    return examine


@pytest.mark.parametrize(
    ("options", "outcome", "retried", "companies"),
    [
        ("packed=zeros", "pass", "it was wrong-value in a pack", [7, 1]),
        ("packed=refuse", "pass", "it was unsupported in a pack", [7, 1]),
        ("packed=zeros,alone=zeros", "wrong-value", "", [7, 1]),
        ("packed=zeros,alone=short", "wrong-shape", "", [7, 1]),
        ("leaves_out=true,alone=zeros", "wrong-value", "", [1]),
        ("leaves_out=true,alone=die", "crash", "", [1]),
    ],
)
def test_the_verdict_is_the_one_alone(examine, cases, options, outcome, retried, companies):
    examined, builds = examine(cases, f",{options}")
    marked = examined.pop("Print/1/float32/default/plain/len7")
    assert (marked.verdict.outcome, marked.observation.retried, builds) == (outcome, retried, companies)
    assert [(one.verdict.outcome, one.observation.retried) for one in examined.values()] == [("pass", "")] * 6


def test_a_wrong_answer_in_a_pack_is_tried_alone_whatever_became_of_later_runs(examine, cases):
    (marked,) = [replace(case, runs=[case.runs[0]] * 2) for case in cases if case.id.endswith("len7")]
    examined, builds = examine([marked, *cases[:2]], ",packed=give_up")
    assert (examined[marked.id].verdict.outcome, builds) == ("pass", [3, 1])


def test_a_neighbours_error_is_no_allowed_refusal(examine, cases, library):
    """A backend may refuse a NaN bound, in any words."""
    suite = select(Selection(cases=("Clip/13/float32/nan-max/constant/len259",)), library)
    (long,) = map(suite.build, suite.plans)
    inputs, outputs = (
        tuple(replace(value, shape=(7,)) for value in side) for side in (long.program.inputs, long.program.outputs)
    )
    runs = [{"x": np.full(7, -5, np.float32)}]
    marked = replace(long, program=replace(long.program, inputs=inputs, outputs=outputs), runs=runs)
    examined, builds = examine([marked, *cases[:2]], ",packed=fail,alone=zeros")
    assert (examined[marked.id].verdict.outcome, builds) == ("wrong-value", [3, 1])


def test_a_case_about_the_optimiser_is_never_packed(examine, cases):
    (marked,) = [case for case in cases if case.id.endswith("len7")]
    (node,) = marked.program.nodes
    ((source, x),), ((target, _),) = node.inputs.items(), node.outputs.items()
    nodes = (replace(node, inputs={source: x}, outputs={target: "between"}), replace(node, inputs={source: "between"}))
    kinds = [
        replace(marked, id="chain", program=replace(marked.program, nodes=nodes)),
        replace(marked, id="pattern", tested=None),
        replace(marked, id="part", nodes=("y",)),
        replace(marked, id="rewrite", program=replace(marked.program, rewrites_off=("Fusion",))),
    ]
    # A pack would hide the fault.
    examined, builds = examine([*kinds, *cases], ",alone=zeros")
    assert [examined[case.id].verdict.outcome for case in kinds] == ["wrong-value"] * 4
    assert sorted(builds) == [1, 1, 1, 1, 7]


def test_only_cases_that_are_packed_come_in_larger_batches(suite, tmp_path):
    with Driver(resolve(f"{PACKING},log={tmp_path / 'log'}")) as driver:
        opened = Opened(None, driver.greeting)
    entries = [suite.entries()[0]._replace(id=str(number)) for number in range(100)]
    graphs = [entry._replace(often_packed=False) for entry in entries]
    sizes = [len(Backlog("", given, 8, opened, in_order=False).take().entries) for given in (entries, graphs)]
    assert sizes == [64, 8]
