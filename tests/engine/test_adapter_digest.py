"""Shards merge only if one adapter made them, so its digest must cover more than its entry file."""

import pytest

from opconform.engine.startup import choose_backends, start_backends

ADAPTER = """
import sys
from pathlib import Path
from opconform.adapter import Adapter, Environment
from . import kernels

sys.path.append(str(Path(__file__).parent / "venv/site-packages"))
import installed

class Toy(Adapter):
    def environment(self):
        return Environment("toy", "1", "cpu")

    def compile(self, program):
        pass
"""


@pytest.mark.parametrize("label", ["toy.py", "onnx:kernels"])
def test_it_follows_the_adapters_own_files_and_not_their_place(tmp_path, monkeypatch, label):
    def digest(place, answer):
        folder = tmp_path / place
        (folder / "venv/site-packages").mkdir(parents=True)
        (folder / "venv/site-packages/installed.py").write_text(f"PLACE = '{place}'")
        (folder / "toy.py").write_text(ADAPTER)
        (folder / "kernels.py").write_text(f"def prepare(): return {answer}")
        monkeypatch.chdir(folder)
        with start_backends(choose_backends([label]), requested=True) as (started,):
            assert started.info.usable, started.info.reason
            return started.info.adapter_digest

    assert digest("here", 1) == digest("there", 1) != digest("changed", 2)
