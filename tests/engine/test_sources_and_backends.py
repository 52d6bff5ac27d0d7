"""The scheduler with other sources than the catalogue, and other backends than a worker."""

import errno
import itertools
import multiprocessing
import os
from dataclasses import replace

import pytest

from opconform.backends.observation import Observation
from opconform.backends.registry import resolve
from opconform.engine.inline import inline_scheduler
from opconform.engine.local import local_scheduler
from opconform.engine.runner import Workload
from opconform.sources.catalogue.selection import Selection, select
from opconform.sources.given import GivenCases, entry_for
from support.commands import ROOT
from support.planted_driver import PlantedDriver

UNRULY = ROOT / "tests/support/unruly.py"


class Damaged(Exception):
    pass


class Stored:
    """Right outputs, unless `answer` gives another observation."""

    label = "stored"

    def __init__(self, answer=lambda case, batch: None, pack_size=1):
        self._right, self._answer = PlantedDriver.of("fault="), answer
        self.greeting = replace(self._right.greeting, pack_size=pack_size)

    def observe(self, cases, library):
        for case in cases:
            yield self._answer(case, cases) or next(self._right.observe([case], library))

    def close(self):
        pass


@pytest.fixture(scope="module")
def suite(library):
    return select(Selection(cases=("Clip/13/*int*/*/len??",)), library)


@pytest.fixture(scope="module")
def endless(library):
    """One case again and again under new ids, and the numbers that have been drawn."""
    one = select(Selection(cases=("Print/1/float32/default/plain/len7",)), library)
    case = one.build(one.plans[0])
    return lambda drawn: (entry_for(replace(case, id=str(number))) for number in drawn)


def judged_by(backend, workload, entries, jobs=1, **options):
    with local_scheduler(workload, [backend], jobs) as scheduler:
        scheduler.start()
        return list(scheduler.results({backend.label: entries}, **options))


def test_raw_outputs_come_back_in_the_order_of_the_cases_from_several_processes(suite, monkeypatch):
    monkeypatch.setattr("opconform.engine.local.LocalPool.batch_cases", 4)
    monkeypatch.setattr("opconform.engine.schedule.Scheduler._wants_runner", lambda *_: True)
    workload = Workload(suite, keep=lambda examination: (os.getpid(), examination.observation))
    judged = judged_by(Stored(), workload, suite.entries(), jobs=3, in_order=True)
    assert [one.result.case for one in judged] == [plan.id for plan in suite.plans]
    assert len({one.kept[0] for one in judged}) > 1
    (expected,) = Stored().observe([suite.build(suite.plans[-1])], suite.library)
    assert judged[-1].kept[1].runs[0].outputs[0].array.tolist() == expected.runs[0].outputs[0].array.tolist()


def test_a_stream_with_no_end_is_read_only_as_it_is_needed(library, endless):
    backend, drawn = resolve(str(UNRULY)), itertools.count()
    with local_scheduler(Workload(GivenCases(library)), [backend], 1) as scheduler:
        scheduler.start()
        judged = list(itertools.islice(scheduler.results({backend.label: endless(drawn)}), 100))
    assert [(one.result.case, one.result.outcome) for one in judged] == [(str(n), "pass") for n in range(100)]
    assert next(drawn) <= 3 * 64


def test_stored_crashes_are_judged_and_never_given_up(suite):
    judged = judged_by(Stored(lambda *_: Observation("crash", "it died")), Workload(suite), suite.entries()[:30])
    assert [one.result.outcome for one in judged] == ["crash"] * 30


def test_what_stored_outputs_raise_reaches_the_caller(suite):
    def answer(*_):
        raise Damaged("the file is cut short")

    with pytest.raises(Damaged, match="cut short"):
        judged_by(Stored(answer), Workload(suite), suite.entries())


def test_a_case_that_fails_only_in_a_pack_passes_with_a_trace(suite):
    stored = Stored(lambda case, batch: len(batch) > 1 and Observation("error", "no room"), pack_size=2)
    judged = judged_by(stored, Workload(suite), suite.entries()[:2])
    assert [(one.result.outcome, one.result.retried) for one in judged] == [("pass", "it was error in a pack")] * 2


def test_results_that_a_caller_abandoned_do_not_pass_for_later_ones(suite):
    entries = suite.entries()
    with inline_scheduler(Workload(suite), {"stored": Stored()}) as scheduler:
        scheduler.start()
        next(scheduler.results({"stored": entries[:5]}))
        assert [one.result.case for one in scheduler.results({"stored": entries[7:8]})] == [entries[7].id]


def test_a_process_that_cannot_be_started_makes_the_backend_unusable_and_says_why(suite, monkeypatch):
    def no_pipe(*_):
        raise OSError(errno.EMFILE, "Too many open files")

    monkeypatch.setattr(multiprocessing, "Pipe", no_pipe)
    with local_scheduler(Workload(suite), [Stored()]) as scheduler:
        (info,) = scheduler.start()
    assert (info.usable, "ulimit -n" in info.reason) == (False, True)
