"""Runs many planted backends over the same cases, and says whether a diagnosis of each is right."""

from collections import defaultdict
from dataclasses import replace

from opconform.diagnosis.explain import explain
from opconform.diagnosis.fitting import with_hypotheses
from opconform.diagnosis.reruns import RerunSettings
from opconform.engine.examiner import Examiner, result_line
from opconform.engine.startup import run_header
from opconform.results.file import Run
from opconform.results.finding import findings
from opconform.results.model import BackendInfo
from support.planted_driver import PlantedDriver
from support.planted_faults import FAULTS
from support.planted_rights import RIGHTS


def _answers(observation):
    outputs = [(each.dtype, each.shape, each.array.tobytes()) for run in observation.runs for each in run.outputs]
    return observation.status, outputs, [bool(run.changed) for run in observation.runs]


def failures(suite, plans, names, *, most=None, fit_hypotheses=True):
    """For each fault or right backend, the results of the cases that it fails. `most` is how many are enough."""
    drivers = {name: PlantedDriver.of(f"{'fault' if name in FAULTS else 'right'}={name}") for name in names}
    ops = {name: (FAULTS | RIGHTS)[name].op for name in names}
    faultless, found = PlantedDriver.of("fault="), defaultdict(list)
    for plan in plans:
        waiting = [name for name in names if ops[name] in (None, plan.spec.op) and len(found[name]) != most]
        if not waiting or plan.scenario.extension:
            continue
        case = suite.build(plan)
        right = _answers(*faultless.observe([case], suite.library))
        for name in waiting:
            driver = drivers[name]
            (observation,) = driver.observe([case], suite.library)
            if _answers(observation) != right:  # judging is most of the cost
                examiner = Examiner(driver.replaying(case, observation), suite.library)
                (examination,) = examiner.examine([case])
                if examination.verdict.failed:
                    found[name].append(
                        result_line(driver.label, with_hypotheses(examination) if fit_hypotheses else examination)
                    )
    return found


def diagnosed(suite, name, results):
    """The findings that the pass after a run makes of these results."""
    backend = PlantedDriver.of(f"fault={name}").backend
    info = BackendInfo(backend=backend.label, name="planted", usable=True, runtime="numpy", settings={"optimize": True})
    header = run_header(replace(suite, plans=suite.plans[:1]), [info])
    return findings(explain(Run(header, results, None), suite, [backend], RerunSettings(stand_in=PlantedDriver)))


def grade(name, found):
    """`wrong` if any finding names a cause that is not true of the fault, and `right` if the largest names it."""
    fault = FAULTS[name]
    true = {fault.cause, *fault.also} - {None}
    if {each.cause for each in found} - true - {None}:
        return "wrong"
    return "right" if max(found, key=lambda each: len(each.results)).cause in true else "unexplained"
