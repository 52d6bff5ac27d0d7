"""`NAME==VERSION`, with the real uv, on a toy runtime in a package index that the tests make."""

import functools
import http.server
import importlib.util
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from opconform.backends.registry import known_backends, resolve
from opconform.errors import InputError
from support.commands import COMMAND, lines, opconform, results
from support.package_index import lend_numpy, publish, use_index
from support.waiting import wait_until

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("pip"), reason="the index is set through pip's settings")

CASE = "Print/1/int8/default/plain/len7"
MANIFEST = """
format: 1
backends:
  toy:
    releases:
      package: toy
      without: [toy-telemetry]
      needs:
        - {versions: <2, packages: [toy-extra]}
        - {versions: ==3.0, python: ">=3.99"}
"""
ADAPTER = """
from importlib.util import find_spec
import toy
from opconform.adapter import Adapter, Environment

class Toy(Adapter):
    def environment(self):
        found = {name: str(bool(find_spec(name))) for name in ("toy_extra", "toy_telemetry")}
        return Environment("toy", toy.__version__, "cpu", found)

    def compile(self, program):
        return lambda inputs: [toy.copy(inputs["x"])]
"""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    index, borrowed = tmp_path_factory.mktemp("index"), tmp_path_factory.mktemp("borrowed")
    lend_numpy(index, borrowed)
    for name in ("toy-extra", "toy-telemetry"):
        publish(index, name, "1.0", {f"{name.replace('-', '_')}.py": ""})
    for version, answer in (("1.0", "x // 2"), ("2.0", "x"), ("3.0", "x")):
        source = f"__version__ = '{version}'\ndef copy(x): return {answer}"
        publish(index, "toy", version, {"toy.py": source}, ["toy-telemetry"])
    publish(index, "toy", "0.5", {"toy.py": ""}, tag="cp27-cp27mu-manylinux1_x86_64")
    return index


@pytest.fixture
def cache(tmp_path, index, monkeypatch):
    """Points every installer at the tests' index alone, and gives the folder of environments."""
    use_index(index, tmp_path, monkeypatch)
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/backend.yaml").write_text(MANIFEST)
    (tmp_path / "toy/adapter.py").write_text(ADAPTER)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "my cache/environments"


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def slow_index(index, cache, monkeypatch):
    """Serves the index, and holds each request until it is released."""
    asked, released = threading.Event(), threading.Event()

    class Handler(http.server.SimpleHTTPRequestHandler):
        def send_head(self):
            asked.set()
            released.wait(120)
            return super().send_head()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=index)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}")
        yield asked, released
        released.set()
        server.shutdown()


def folders(cache):
    return sorted(path.name.rpartition("-")[0] for path in cache.glob("*") if path.is_dir())


def start(log):
    with open(log, "w") as file:  # noqa: PTH123
        return subprocess.Popen([*COMMAND, "backends", "-b", "../toy==2.0"], stdout=file, stderr=file)


def test_two_releases_run_side_by_side_and_then_need_no_index(cache, closed_port):
    arguments = ("run", "-b", "../toy==1.0", "-b", "../toy == v2.0", "--case", CASE, "--out", "out")
    first = opconform(*arguments)
    assert first.returncode == 1
    assert "Installing toy==1.0" in first.stderr and "Installing toy==2.0" in first.stderr
    outcomes = {line["backend"]: line["outcome"] for line in results("out")}
    assert outcomes == {"../toy==1.0": "wrong-value", "../toy == v2.0": "pass"}
    seen = [(each["version"], each["details"]) for each in lines("out")[0]["backends"]]
    assert [(version, found["toy_extra"], found["toy_telemetry"]) for version, found in seen] == [
        ("1.0", "True", "False"),
        ("2.0", "False", "False"),
    ]
    again = opconform(*arguments, env={"PIP_INDEX_URL": f"http://127.0.0.1:{closed_port}"})
    assert again.returncode == 1 and "Installing" not in again.stderr


def test_nothing_is_installed_unless_a_release_is_named(cache):
    assert opconform("backends", "-b", "../toy").returncode == 3
    assert not cache.exists()


@pytest.mark.parametrize(
    ("release", "status", "words"),
    [
        ("9.9", 2, "the package index has no toy==9.9"),
        ("3.0", 3, "toy==3.0 needs Python >=3.10,>=3.99"),
        ("0.5", 3, "no build for this Python"),
    ],
)
def test_a_release_that_cannot_be_had_says_why(cache, release, status, words):
    process = opconform("backends", "-b", f"../toy=={release}")
    assert process.returncode == status
    assert words in process.stdout + process.stderr and "Traceback" not in process.stderr
    assert folders(cache) == []


def test_an_unreachable_index_says_so_without_its_password(cache, closed_port):
    index = {"PIP_INDEX_URL": f"http://me:opensesame@127.0.0.1:{closed_port}"}
    process = opconform("run", "-b", "../toy==2.0", "-b", "onnx-reference", "--case", CASE, "--out", "out", env=index)
    assert process.returncode == 3
    assert "the package index cannot be reached" in " ".join(process.stdout.split())
    assert "opensesame" not in process.stdout + process.stderr + Path("out/results.jsonl").read_text()
    assert [line["outcome"] for line in results("out") if line["backend"] == "onnx-reference"] == ["pass"]
    assert folders(cache) == []


def test_a_folder_of_wheels_serves_as_the_index(cache, index, closed_port):
    links = " ".join(str(folder) for folder in index.iterdir())
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": links, "PIP_INDEX_URL": f"http://127.0.0.1:{closed_port}"}
    assert opconform("backends", "-b", "../toy==2.0", "--python", sys.executable, env=offline).returncode == 0


def test_a_cache_that_cannot_be_made_names_the_way_out(cache):
    cache.parent.touch()
    process = opconform("backends", "-b", "../toy==2.0")
    assert process.returncode == 3 and "OPCONFORM_CACHE_DIR" in process.stdout


def test_another_copy_is_not_taken_for_the_release(cache, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/toy.py").write_text("__version__ = '7.0'")
    path = os.pathsep.join([str(tmp_path / "other"), os.environ.get("PYTHONPATH", "")])
    process = opconform("backends", "-b", "../toy==2.0", env={"PYTHONPATH": path})
    assert process.returncode == 3 and "toy 7.0 was loaded in place of 2.0" in process.stdout


@pytest.mark.thorough
def test_an_environment_whose_python_is_gone_is_built_again(cache):
    assert opconform("backends", "-b", "../toy==2.0").returncode == 0
    (python,) = cache.glob("*/bin/python")
    python.unlink()
    python.symlink_to("gone")
    process = opconform("backends", "-b", "../toy==2.0")
    assert process.returncode == 0 and "Installing" in process.stderr


@pytest.mark.parametrize("harm", ["delete", "truncate", "rewrite"])
def test_a_damaged_environment_is_built_again_before_it_can_be_blamed(cache, harm):
    assert opconform("backends", "-b", "../toy==2.0").returncode == 0
    (module,) = cache.glob("*/lib/*/site-packages/toy.py")
    if harm == "delete":
        shutil.rmtree(module.parent)
    else:
        module.write_text("" if harm == "truncate" else "__version__ = '2.0'\ndef copy(x): return x + 1")
    process = opconform("run", "-b", "../toy==2.0", "--case", CASE, "--out", "out")
    assert process.returncode == 0 and f"{module.parents[3]} is damaged" in process.stderr


def test_damage_that_is_not_mended_is_named(cache, closed_port):
    assert opconform("backends", "-b", "../toy==2.0").returncode == 0
    (module,) = cache.glob("*/lib/*/site-packages/toy.py")
    folder, size = module.parents[3], module.stat().st_size
    module.write_text("?" * size)
    # Bytecode from the same second, for a source of the same size, would still count as current.
    shutil.rmtree(module.parent / "__pycache__", ignore_errors=True)
    unseen = opconform("backends", "-b", "../toy==2.0", env={"COLUMNS": "999"})
    assert unseen.returncode == 3 and f"delete {folder}" in unseen.stdout
    module.unlink()
    no_index = {"COLUMNS": "999", "PIP_INDEX_URL": f"http://127.0.0.1:{closed_port}"}
    offline = opconform("backends", "-b", "../toy==2.0", env=no_index)
    assert offline.returncode == 3 and f"{folder} is damaged: {module.relative_to(folder)} is missing" in offline.stdout


def test_an_environment_from_before_inventories_is_used_as_it_is(cache):
    assert opconform("backends", "-b", "../toy==2.0").returncode == 0
    next(cache.glob("*/inventory.json")).unlink()
    process = opconform("backends", "-b", "../toy==2.0")
    assert process.returncode == 0 and "Installing" not in process.stderr


@pytest.mark.parametrize("fate", [None, signal.SIGINT, signal.SIGKILL], ids=["concurrent", "interrupted", "killed"])
@pytest.mark.thorough
def test_an_install_beside_or_after_another_ends_whole(cache, slow_index, fate):
    asked, released = slow_index
    first = start("first.log")
    assert asked.wait(120)
    if fate:
        first.send_signal(fate)
        assert first.wait(120) == {signal.SIGINT: 3, signal.SIGKILL: -signal.SIGKILL}[fate]
        assert folders(cache) == ([] if fate == signal.SIGINT else ["toy-2.0"])
    second = start("second.log")
    # Once the first is killed its uv lives on, and must still keep the second out.
    wait_until(lambda: ("Installing" if fate == signal.SIGINT else "Waiting") in Path("second.log").read_text())
    released.set()
    assert second.wait(120) == 0
    assert fate or (first.wait(120) == 0 and "Installing" not in Path("second.log").read_text())
    assert folders(cache) == ["toy-2.0"]


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("jax-cpu==0.4.*", "not one exact version"),
        ("jax-cpu==latest", "not one exact version"),
        ("jax-cpu==1.0 --index-url x", "not one exact version"),
        ("jax-cpu>=0.4", "as in jax-cpu==0.4"),
        ("jax-cpu=0.4.30", "as in jax-cpu==0.4.30"),
        ("onnx:some.module==1.0", "--python"),
    ],
)
def test_a_release_must_be_exact_and_declared(label, words):
    with pytest.raises(InputError, match=words):
        resolve(label)


def test_every_shipped_backend_can_be_pinned():
    assert [name for name, backend in known_backends().items() if not backend.releases] == []
