"""Runs the cases under pytest. This loads in every pytest run of the environment, so it imports nothing heavy."""

from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING, Any

import pytest

from opconform.errors import InputError
from opconform.limits import DEFAULT_TIMEOUT
from opconform.resources import bundled
from opconform.text import counted, printable

if TYPE_CHECKING:
    from opconform.api.session import CaseSession, Pair

_ENTRY = bundled("cases") / "test_opconform.py"
_FIXTURE = "opconform_case"
_SESSION = pytest.StashKey["CaseSession"]()
_DEPARTURES = pytest.StashKey[list[str]]()
"""From the baseline, beside those of single cases. It is there once the cases have been collected."""
_OPTIONS: dict[str, dict[str, Any]] = {
    "backend": {"action": "append", "help": "a backend, as for `opconform run -b`; by default every usable one"},
    "profile": {"help": "a named set of cases; by default core"},
    "op": {"action": "append", "help": "only this op"},
    "dtype": {"action": "append", "help": "only this dtype"},
    "case": {"action": "append", "help": "only ids that match this glob"},
    "opset": {"type": int, "help": "only the op versions in force at this opset"},
    "specs": {"action": "append", "help": "more specs: a file or a folder"},
    "seed": {"type": int, "help": "changes the random fill"},
    "timeout": {"type": float, "help": f"seconds for one case; by default {DEFAULT_TIMEOUT:g}"},
    "python": {"help": "run the workers under this interpreter"},
    "baseline": {"help": "known failures are expected, and any departure fails"},
}
_PLURALS = {"backend": "backends", "op": "ops", "dtype": "dtypes", "case": "cases"}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("opconform", "operator conformance")
    group.addoption("--opconform", action="store_true", help="run the conformance cases; any option below implies it")
    for name, settings in _OPTIONS.items():
        group.addoption(f"--opconform-{name}", metavar=name.upper(), **settings)


def _given(config: pytest.Config) -> dict[str, Any]:
    """The options, under the names that `CaseSession` has for them."""
    values = {name: config.getoption(f"opconform_{name}") for name in _OPTIONS}
    return {_PLURALS.get(name, name): value for name, value in values.items() if value is not None}


def _is_asked_for(config: pytest.Config) -> bool:
    return bool(config.getoption("opconform") or _given(config))


def _session(config: pytest.Config) -> "CaseSession":
    if _SESSION not in config.stash:
        from opconform.floating_point import standard_floating_point

        with standard_floating_point():
            from opconform.api.session import CaseSession

        config.stash[_SESSION] = CaseSession(**_given(config))
        config.add_cleanup(config.stash[_SESSION].close)
    return config.stash[_SESSION]


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_StatusWatch(is_asked_for=_is_asked_for(config)))
    if not _is_asked_for(config):
        return
    # Only the command line is counted, since it may override `addopts`.
    flags = [str(argument).partition("=")[0] for argument in config.invocation_params.args]
    for name, settings in _OPTIONS.items():
        if "action" not in settings and flags.count(f"--opconform-{name}") > 1:
            raise pytest.UsageError(f"opconform: --opconform-{name} takes one value, and was given more than once")
    try:
        _session(config)
    except InputError as error:
        raise pytest.UsageError(f"opconform: {printable(str(error))}") from None
    if config.args_source != pytest.Config.ArgsSource.ARGS:
        config.args.clear()  # with no path named, the cases are all that is wanted


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> Generator[None]:
    """Adds the entry unless pytest came upon it, which depends on the paths named and on the folders it skips."""
    if _is_asked_for(session.config) and _DEPARTURES not in session.config.stash:
        items.extend(session.genitems(pytest.Module.from_parent(session, path=_ENTRY, nodeid=_ENTRY.name)))
    yield


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if _FIXTURE in metafunc.fixturenames:
        departures = metafunc.config.stash.setdefault(_DEPARTURES, [])
        try:
            session = _session(metafunc.config)
            pairs = session.start()
        except InputError as error:
            raise pytest.Collector.CollectError(f"opconform: {printable(str(error))}") from None
        departures[:] = session.departures_beside_the_cases()
        metafunc.parametrize(_FIXTURE, pairs, ids=["-".join(pair) for pair in pairs], indirect=True)


def pytest_collection_finish(session: pytest.Session) -> None:
    config, pairs = session.config, []
    for item in session.items:
        if pair := getattr(item, "callspec", None) and item.callspec.params.get(_FIXTURE):  # type: ignore[attr-defined]
            pairs.append(pair)
            facts = {"opconform_backend": pair[0], "opconform_requested": _session(config).requested}
            item.user_properties += facts.items()
    if pairs and not hasattr(config, "workerinput"):  # a worker of xdist cannot know which tests will be its own
        _session(config).announce(pairs)


def _check(config: pytest.Config, pair: "Pair", properties: list[tuple[str, object]]) -> None:
    from opconform.pytest_outcome import end_test

    gated = _session(config).result(pair)
    properties.append(("opconform_outcome", gated.result.outcome))
    properties += [("opconform_departure", departure) for departure in config.stash[_DEPARTURES]]
    config.stash[_DEPARTURES].clear()  # one test is enough to carry them
    end_test(gated, _session(config))


@pytest.fixture
def opconform_case(request: pytest.FixtureRequest) -> Callable[[], None]:
    """Call it to run one case on one backend. It fails, skips or returns."""
    return partial(_check, request.config, request.param, request.node.user_properties)


class _StatusWatch:
    """Skips are green in pytest, but status 0 must mean that every selected case went to its backend and was gated.

    It reads reports, because under xdist they are all that reaches the controller.
    """

    def __init__(self, *, is_asked_for: bool) -> None:
        self._is_asked_for, self._tests_were_run = is_asked_for, False
        self._was_judged: dict[str, bool] = {}
        self._never_tried = 0
        self._departures: dict[str, None] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        options = session.config.option
        self._tests_were_run = not (options.collectonly or options.setuponly or hasattr(session.config, "workerinput"))
        return (yield)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        facts = dict(report.user_properties)
        if report.when != "teardown" or "opconform_backend" not in facts:
            return
        subject = str(facts["opconform_backend"]) if facts["opconform_requested"] else "any backend"
        judged = facts.get("opconform_outcome", "not-run") not in ("unsupported", "unjudged", "not-run")
        self._was_judged[subject] = self._was_judged.get(subject, False) or judged
        self._never_tried += "opconform_outcome" not in facts
        self._departures |= {str(text): None for name, text in report.user_properties if name == "opconform_departure"}

    def _objections(self) -> list[str]:
        if not self._tests_were_run:
            return []
        objections = [f"no case was executed and judged on {name}" for name, was in self._was_judged.items() if not was]
        if self._is_asked_for and not self._was_judged:
            objections.append("no case was run: none is among the selected tests")
        if self._never_tried:
            objections.append(f"{counted(self._never_tried, 'selected case')} never reached a backend")
        return [*objections, *self._departures]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.exitstatus == pytest.ExitCode.OK and self._objections():
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter", exitstatus: int) -> None:
        if exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            for objection in self._objections():
                terminalreporter.line(f"opconform: {printable(objection)}", red=True)
