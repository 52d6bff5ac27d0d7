"""Runs the cases under pytest. This loads in every pytest run of the environment, so it imports nothing heavy."""

from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING, Any

import pytest

from opconform.errors import InputError
from opconform.limits import DEFAULT_TIMEOUT
from opconform.resources import bundled
from opconform.text import printable

if TYPE_CHECKING:
    from opconform.pytest_session import ConformanceSession

_ENTRY = bundled("cases") / "test_opconform.py"
_FIXTURE = "opconform_case"
_SESSION = pytest.StashKey["ConformanceSession"]()
_OPTIONS: dict[str, dict[str, Any]] = {
    "backend": {"action": "append", "help": "a backend, as for `opconform run -b`; by default every usable one"},
    "profile": {"help": "a named set of cases; by default core"},
    "op": {"action": "append", "help": "only this op"},
    "dtype": {"action": "append", "help": "only this dtype"},
    "case": {"action": "append", "help": "only ids that match this glob"},
    "specs": {"action": "append", "help": "more specs: a file or a folder"},
    "seed": {"type": int, "default": 0, "help": "changes the random fill"},
    "timeout": {"type": float, "default": DEFAULT_TIMEOUT, "help": "seconds for one case"},
    "python": {"help": "run the workers under this interpreter"},
    "baseline": {"help": "known failures are expected, and any departure fails"},
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("opconform", "operator conformance")
    group.addoption("--opconform", action="store_true", help="run the conformance cases; any option below implies it")
    for name, settings in _OPTIONS.items():
        group.addoption(f"--opconform-{name}", metavar=name.upper(), **settings)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_ExecutionWatch())
    given = [name for name in _OPTIONS if config.getoption(f"opconform_{name}") != _OPTIONS[name].get("default")]
    if config.getoption("opconform") or given:
        if config.args_source != pytest.Config.ArgsSource.ARGS:
            config.args.clear()  # with no path named, the cases are all that is wanted
        paths = [(config.invocation_params.dir / each.partition("::")[0]).resolve() for each in config.args]
        if not any(_ENTRY.is_relative_to(path) for path in paths):
            config.pluginmanager.register(_EntryCollection())


class _EntryCollection:
    """Adds the entry directly. As an argument, pytest would walk its folders and load their conftest files."""

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            report.result.append(pytest.Module.from_parent(collector, path=_ENTRY, nodeid=_ENTRY.name))
        return report


def _session(config: pytest.Config) -> "ConformanceSession":
    if _SESSION not in config.stash:
        from opconform.pytest_session import ConformanceSession

        options = {name: config.getoption(f"opconform_{name}") for name in _OPTIONS}
        config.stash[_SESSION] = ConformanceSession(options, config.add_cleanup)
    return config.stash[_SESSION]


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if _FIXTURE in metafunc.fixturenames:
        try:
            pairs = _session(metafunc.config).pairs()
        except InputError as error:
            raise pytest.Collector.CollectError(f"opconform: {printable(str(error))}") from None
        metafunc.parametrize(_FIXTURE, list(pairs.values()), ids=list(pairs), indirect=True)


@pytest.fixture
def opconform_case(request: pytest.FixtureRequest) -> Callable[[], None]:
    """Call it to run one case on one backend. It fails, skips or returns."""
    backend, plan = request.param
    return partial(_session(request.config).check, backend, plan, request.node.user_properties)


class _ExecutionWatch:
    """Skips are green in pytest, but a backend that declined everything has shown nothing."""

    def __init__(self) -> None:
        self._executed: dict[str, bool] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # Reports, because under xdist they are all that reaches the controller.
        facts = dict(report.user_properties)
        if "opconform_outcome" in facts:
            subject = str(facts["opconform_backend"]) if facts["opconform_requested"] else "every backend"
            executed = facts["opconform_outcome"] not in ("unsupported", "not-run")
            self._executed[subject] = self._executed.get(subject, False) or executed

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not all(self._executed.values()) and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for subject, executed in self._executed.items():
            if not executed:
                terminalreporter.line(f"opconform: no case was executed on {printable(subject)}", red=True)
