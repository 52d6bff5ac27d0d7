"""Starts the backends of a run, and describes them and the run for its first line."""

import hashlib
import platform
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from opconform import __version__
from opconform.adapter import NO_DEVICE
from opconform.backends.driver import Driver, Greeting, NotUsable
from opconform.backends.environments import interpreter_for
from opconform.backends.observer import Observer
from opconform.backends.registry import Backend, known_backends, resolve
from opconform.backends.release import is_release
from opconform.engine.coverage import onnx_coverage
from opconform.limits import DEFAULT_TIMEOUT
from opconform.local_paths import without_local_folders
from opconform.results.file import now
from opconform.results.model import BackendInfo, OpInfo, RunLine
from opconform.sources.catalogue.selection import Suite
from opconform.sources.fuzz.graphs import RandomGraphs
from opconform.sources.graph_plan import Origin
from opconform.sources.model.cases import ModelCases
from opconform.sources.model.parts import SEVERAL, WHOLE
from opconform.sources.sweep.plan import Sweep
from opconform.spec.library import files_digest, spec_digest
from opconform.spec.spec import Spec

STARTING_AT_ONCE = 4
_OPERATORS = "https://onnx.ai/onnx/operators/"
_OF_A_MODEL = {
    WHOLE: OpInfo(rule="Each output is as near its float64 result as rounding explains.", source=_OPERATORS),
    SEVERAL: OpInfo(
        rule="Together, the nodes give what each op's own rule allows, one after another.", source=_OPERATORS
    ),
}


@dataclass(frozen=True)
class Started:
    backend: Backend
    info: BackendInfo
    driver: Driver | None
    """None if the backend is not usable."""


def identity(info: BackendInfo) -> str:
    """Results of one backend may come from several machines only where this is the same."""
    return f"{info.runtime} {info.version} on {info.device}"


def choose_backends(labels: Sequence[str], python: str | None = None) -> list[Backend]:
    """Those named, or else all that are known."""
    backends = [resolve(label) for label in dict.fromkeys(label.strip() for label in labels)]
    return [
        replace(backend, base_python=python) if backend.release else replace(backend, python=python or backend.python)
        for backend in backends or known_backends().values()
    ]


def _driver(backend: Backend, timeout: float, stop: threading.Event) -> Driver:
    if not (backend.release and backend.releases):
        return Driver(backend, timeout, stop)
    python = interpreter_for(backend.releases.recipe(backend.release), backend.base_python, stop)
    # The advice on how to install it does not apply to that environment.
    driver = Driver(replace(backend, python=python, install=""), timeout, stop)
    if not is_release(driver.greeting.version, backend.release):
        driver.close()
        loaded = f"{driver.greeting.runtime} {driver.greeting.version}"
        raise NotUsable(f"{loaded} was loaded in place of {backend.release}. Is another copy on PYTHONPATH?")
    return driver


def _adapter_digest(backend: Backend, greeting: Greeting) -> str:
    file = Path(backend.location)
    source = file.read_bytes() if file.suffix == ".py" else b""
    return hashlib.sha256(source + f"{greeting.sources_digest}{greeting.mapping!r}".encode()).hexdigest()[:16]


def _greeting_facts(greeting: Greeting) -> dict[str, Any]:
    facts = {name: getattr(greeting, name) for name in ("runtime", "version", "device")}
    facts["details"] = {name: without_local_folders(text) for name, text in greeting.details.items()}
    facts["holds_one_worker"] = greeting.max_workers == 1
    return facts | {"usable": True, "settings": greeting.options, "reads_onnx": greeting.mapping is None}


def describe_observer(observer: Observer) -> BackendInfo:
    return BackendInfo(backend=observer.label, name=observer.label, **_greeting_facts(observer.greeting))


def _start(backend: Backend, requested: bool, timeout: float, stop: threading.Event) -> Started:
    info = BackendInfo(
        backend=backend.label,
        name=backend.name,
        release=backend.release,
        options=dict(backend.options),
        requested=requested,
        usable=False,
    )
    try:
        driver = _driver(backend, timeout, stop)
    except NotUsable as reason:
        return Started(backend, info.model_copy(update={"reason": str(reason)}), None)
    greeting = driver.greeting
    if greeting.device == NO_DEVICE and not requested:
        driver.close()
        why = f"{greeting.details.get(NO_DEVICE, NO_DEVICE)}\nNamed with -b, it compiles the cases and executes none."
        return Started(backend, info.model_copy(update={"reason": why}), None)
    facts = _greeting_facts(greeting) | {"adapter_digest": _adapter_digest(backend, greeting)}
    return Started(driver.backend, info.model_copy(update=facts), driver)


@contextmanager
def start_backends(
    backends: Sequence[Backend],
    *,
    requested: bool,
    timeout: float = DEFAULT_TIMEOUT,
    stop: threading.Event | None = None,
) -> Iterator[list[Started]]:
    """On leaving, `stop` is set and every worker has ended."""
    stop = stop or threading.Event()
    with ExitStack() as drivers, ThreadPoolExecutor(STARTING_AT_ONCE) as pool:

        def start(backend: Backend) -> Started:
            started = _start(backend, requested, timeout, stop)
            if started.driver:
                drivers.enter_context(started.driver)
            return started

        try:
            yield list(pool.map(start, backends))
        finally:
            stop.set()


def _op_info(spec: Spec) -> OpInfo:
    file = spec.file
    return OpInfo(
        rule=file.rule or "; ".join(f"{name} = {expression.text}" for name, expression in file.meaning.items()),
        source=file.source,
        exported_as=file.exported_as.op if file.exported_as else None,
        readings={
            f"{name}/{label}": reading.why
            for name, corner in file.corners.items()
            for label, reading in corner.readings.items()
        },
        scenarios={name: scenario.why for name, scenario in file.scenarios.items()},
        family=tuple(file.extends[:2]),
        functions=tuple(sorted(spec.functions_used)),
        digest=spec_digest(spec),
    )


def _origin_info(origin: Origin) -> OpInfo:
    return OpInfo(rule=origin.why, source=origin.source, digest=files_digest(one.path for one in origin.documents))


def _what_is_run(suite: Suite | ModelCases | RandomGraphs) -> dict[str, Any]:
    if isinstance(suite, RandomGraphs):
        return {"profile": None, "cases": 0, "ops": {SEVERAL: _OF_A_MODEL[SEVERAL]}, "fuzz": suite.request}
    if isinstance(suite, ModelCases):
        ops = {op: _op_info(suite.library[op]) for op in suite.specified_ops}
        return {"profile": None, "cases": len(suite.by_id), "ops": ops | _OF_A_MODEL, "model": suite.summary}
    return {
        "profile": f"{suite.profile.name}@{suite.profile.version}" if suite.profile else None,
        "cases": len(suite.plans),
        "ops": {op: _op_info(suite.library[op]) for op in dict.fromkeys(plan.op for plan in suite.op_plans)}
        | {op: _origin_info(origin) for op, origin in suite.origins.items()},
        "sweeps": {suite.selection.cases[0]: suite.request.arguments()} if isinstance(suite, Sweep) else {},
        "coverage": onnx_coverage(suite),
    }


def run_header(suite: Suite | ModelCases | RandomGraphs, backends: Sequence[BackendInfo]) -> RunLine:
    return RunLine(
        rules=suite.library.rules,
        suite_version=__version__,
        started=now(),
        selection=suite.selection,
        environment={
            "system": f"{platform.system()} {platform.machine()}",
            "python": platform.python_version(),
            **{package: version(package) for package in ("numpy", "onnx")},
        },
        backends=[info.model_copy(update={"reason": without_local_folders(info.reason)}) for info in backends],
        **_what_is_run(suite),
    )
