"""The engine as the pytest plugin uses it: one case at a time, on workers that last the whole run."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from opconform.diagnosis.fitting import with_hypotheses
from opconform.engine.examiner import Examiner, result_line
from opconform.engine.startup import Started, choose_backends, start_backends
from opconform.errors import InputError
from opconform.gate.check import ADVICE
from opconform.gate.gating import open_gate
from opconform.lint.preflight import load_suite
from opconform.results.model import ResultLine
from opconform.sources.catalogue.plan import Plan
from opconform.sources.catalogue.selection import Selection
from opconform.text import counted, printable


class ConformanceSession:
    def __init__(self, options: Mapping[str, Any], add_cleanup: Callable[[Callable[[], None]], None]) -> None:
        listed = {f"{name}s": tuple(options[name] or ()) for name in ("op", "dtype", "case")}
        listed["specs"] = tuple(options["specs"] or ())
        self._suite = load_suite(Selection(profile=options["profile"], seed=options["seed"], **listed))
        baseline = Path(options["baseline"]) if options["baseline"] else None
        self._gate = open_gate(baseline, self._suite.library, options["seed"])
        requested = bool(options["backend"])
        backends = choose_backends(options["backend"] or (), options["python"])
        workers = ExitStack()
        add_cleanup(workers.close)
        started = workers.enter_context(start_backends(backends, requested=requested, timeout=options["timeout"]))
        self._usable = [each for each in started if each.driver]
        reasons = {each.info.backend: each.info.reason for each in started if not each.driver}
        if reasons and (requested or not self._usable):
            raise InputError("; ".join(f"{name} is not usable: {reason}" for name, reason in reasons.items()))
        for departure in self._gate.backend_departures([each.info for each in started]) if self._gate else ():
            if departure.kind == "not-run":
                raise InputError(f"{departure.backend}: {departure.message}", baseline)

    def pairs(self) -> dict[str, tuple[Started, Plan]]:
        return {f"{each.info.backend}-{plan.id}": (each, plan) for each in self._usable for plan in self._suite.plans}

    def check(self, backend: Started, plan: Plan, properties: list[tuple[str, object]]) -> None:
        assert backend.driver
        (examination,) = Examiner(backend.driver, self._suite.library).examine([self._suite.build(plan)])
        result = result_line(backend.info.backend, with_hypotheses(examination))
        facts = {"backend": result.backend, "requested": backend.info.requested, "outcome": result.outcome}
        properties.extend((f"opconform_{name}", value) for name, value in facts.items())
        account = printable("\n".join(self._account(result)))
        if self._gate:
            found = self._gate.deviation(backend.info, result)
            if found and found.departs:
                pytest.fail(f"{found.kind}: {printable(found.detail)}. {ADVICE[found.kind]}\n{account}", pytrace=False)
            if found and result.failed:
                pytest.xfail(f"{found.kind}: {found.detail}. {ADVICE[found.kind]}")
            if result.failed:
                known = self._gate.known(backend.info, result)
                pytest.xfail(printable(f"{known.name}: {known.entry.reason or known.entry.summary}"))
        if result.outcome == "unsupported":
            pytest.skip(printable(f"unsupported{' (allowed)' if result.allowed else ''}: {result.message}"))
        if result.outcome != "pass":
            pytest.fail(account, pytrace=False)

    def _account(self, result: ResultLine) -> Iterator[str]:
        yield f"{result.outcome}: {result.message}".removesuffix(": ")
        if mismatch := result.mismatch:
            yield f"{mismatch.output} has {counted(mismatch.count, 'wrong element')}:"
            for element in mismatch.elements:
                inputs = ", ".join(f"{name}={number.text}" for name, number in element.inputs.items())
                yield f"  {inputs}: expected {' or '.join(map(str, element.expected))}, got {element.actual.text}"
        yield from filter(None, (result.program, result.mapping, result.stdout))
        selection = self._suite.selection
        specs = [argument for path in selection.specs for argument in ("--specs", path)]
        seed = ["--seed", str(selection.seed)] if selection.seed else []
        yield shlex.join(["opconform", "run", "-b", result.backend, "--case", result.case, *specs, *seed])
