"""The start-up of jax-cuda, with JAX's CPU in place of the GPU."""

from importlib.util import find_spec

import pytest

from opconform.adapter import Unusable
from support.cuda_driver import Driver
from support.in_process import verdicts
from support.shipped import shipped, started

pytestmark = pytest.mark.skipif(not find_spec("jax"), reason="jax is not installed")
CASE = "Clip/13/float32/both/fed/len259"
TOO_OLD = "UNIMPLEMENTED: /usr/bin/ptxas ptxas too old. Falling back to the driver to compile."


@pytest.fixture
def settings(monkeypatch):
    """What the adapter asks of JAX's configuration, which this process keeps as it was."""
    import jax

    asked, cpus = {}, jax.devices("cpu")
    Driver(monkeypatch)
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    monkeypatch.setattr(shipped("jax", "adapter"), "find_spec", lambda name: True)
    monkeypatch.setattr(jax.config, "update", asked.__setitem__)
    monkeypatch.setattr(jax, "devices", lambda platform: cpus)
    return asked


def start():
    return started(shipped("jax", "adapter").JaxCuda)


def compile_fails(monkeypatch, message):
    def fail(**_):
        raise RuntimeError(message)

    monkeypatch.setattr("jax.jit", lambda function: fail)


def test_tf32_is_off(settings):
    assert start().environment().details["tf32"] == "off"
    assert settings["jax_default_matmul_precision"] == "highest"


def test_a_compiler_that_is_too_old_makes_it_unusable(settings, monkeypatch):
    compile_fails(monkeypatch, TOO_OLD)
    with pytest.raises(Unusable, match=r"cannot run a float32 sine on Test GPU.*ptxas too old"):
        start()


@pytest.mark.parametrize(("message", "outcome"), [(TOO_OLD, "not-run"), ("UNIMPLEMENTED: no such op", "unsupported")])
def test_only_a_missing_op_is_unsupported(settings, monkeypatch, library, message, outcome):
    adapter = start()
    compile_fails(monkeypatch, message)
    assert verdicts(adapter, "jax", library, CASE)[CASE].outcome == outcome


def test_nothing_is_packed_on_a_gpu(settings):
    assert start().pack_size == 1
