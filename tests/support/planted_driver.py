"""Drives the planted backend in this process, because starting a worker for each fault would take minutes."""

from types import SimpleNamespace

from opconform.backends.driver import Greeting
from opconform.backends.observation import Observation, from_reply
from opconform.backends.registry import resolve
from opconform.worker.execute import execute
from opconform.worker.loading import typed_options
from support.commands import ROOT
from support.planted import Planted

PLANTED = ROOT / "tests" / "support" / "planted.py"


class _NoCapture:
    def discard(self):
        pass


class PlantedDriver:
    def __init__(self, backend):
        self.backend = backend
        self.label = backend.label
        options = typed_options(Planted.defaults, backend.options)
        self._adapter = Planted(options)
        self.greeting = Greeting("numpy", "1", "cpu", {}, options, None, [], 1, None)

    @classmethod
    def of(cls, option):
        return cls(resolve(f"{PLANTED},{option}"))

    def close(self):
        """As a new process would, it forgets its kernels."""
        self._adapter = Planted(self.greeting.options)

    def replaying(self, case, observation):
        """A driver that answers this case with what was already seen."""

        def observe(cases, library):
            return [observation] if cases[0] is case else self.observe(cases, library)

        return SimpleNamespace(greeting=self.greeting, observe=observe)

    def observe(self, cases, library):
        for case in cases:
            if case.program.extension:
                yield Observation("unsupported", "no extensions", allowed=True)
            else:
                yield from_reply(execute(self._adapter, case.program, case.runs, _NoCapture()))
