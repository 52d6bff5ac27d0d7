import signal
import sys
from functools import cache
from types import SimpleNamespace

import pytest

from opconform.certificate import scope
from opconform.certificate.keys import read_private_key, write_key_pair
from opconform.cli import main
from support import commands
from support.bundles import ACME, FROZEN

_read_once = cache(scope.published_suite)


@pytest.fixture(autouse=True)
def _read_each_profile_once(monkeypatch):
    monkeypatch.setattr(scope, "published_suite", _read_once)


@pytest.fixture
def opconform(monkeypatch, capsys, tmp_path):
    """The command line in this process, in an empty folder, which saves a second a call."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["opconform", *map(str, arguments)])
        handler = signal.getsignal(signal.SIGTERM)
        with pytest.raises(SystemExit) as ending:
            main()
        signal.signal(signal.SIGTERM, handler)
        stdout, stderr = capsys.readouterr()
        return SimpleNamespace(returncode=ending.value.code, stdout=stdout, stderr=stderr)

    return run


@pytest.fixture(scope="session")
def keys(tmp_path_factory):
    path = tmp_path_factory.mktemp("keys") / "key"
    public = write_key_pair(path)
    return SimpleNamespace(path=path, public_path=f"{path}.pub", private=read_private_key(path), public=public)


@pytest.fixture(scope="session")
def issued(tmp_path_factory, keys):
    """A certificate with passes, chains that lack an op, and a waiver."""
    out = tmp_path_factory.mktemp("issued") / "acme.zip"
    claim = ("--profile", "onnx-core", "--claim", FROZEN / "claim.yaml")
    done = commands.opconform("certify", "-b", ACME, *claim, "--key", keys.path, "--out", out)
    assert done.returncode == 0, done.stdout + done.stderr
    return out
