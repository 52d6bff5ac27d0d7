import os
import subprocess
from pathlib import Path

import pytest
import typer.main

from opconform.cli import app
from opconform.cli.usage import CHOOSING_OPTIONS
from opconform.errors import InputError
from support.commands import COMMAND, ROOT, lines

UNRULY = ROOT / "tests/support/unruly.py"
RUN = ["run", "-b", UNRULY, "--case", "Print/1/float32/default/plain/len?"]
COMMANDS = typer.main.get_command(app).commands


@pytest.mark.parametrize("name", COMMANDS)
def test_no_option_that_chooses_cases_silently_keeps_only_its_last_value(name):
    command = COMMANDS[name]
    for option in command.params:
        if option.opts[0] in CHOOSING_OPTIONS and not option.multiple:
            with pytest.raises(InputError, match=f"{option.opts[0]} takes one value here, and was given 1 and 2"):
                command.make_context(name, [option.opts[-1], "1", f"{option.opts[0]}=2"])


def test_other_options_may_be_overridden_or_repeated():
    context = COMMANDS["run"].make_context("run", ["--seed", "2", "--seed=3", "--op", "Abs", "--op", "Neg"])
    assert (context.params["seed"], list(context.params["op"])) == (3, ["Abs", "Neg"])


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["list", "--op", "Print"], 0),
        (["run", "--op", "NoSuchOp"], 2),
        (RUN, 0),
        ([*RUN, "-b", f"{UNRULY},habit=die-on-start"], 3),
    ],
)
def test_the_status_survives_a_closed_pipe(tmp_path, arguments, status):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        process = subprocess.run([*COMMAND, *arguments], stdout=pipe, stderr=pipe, cwd=tmp_path, check=False)
    assert process.returncode == status
    if arguments is RUN:
        assert lines(tmp_path / "reports/latest")[-1]["results"] == 7
        assert (tmp_path / "reports/latest/report.html").exists()


def test_the_status_survives_a_full_disk(tmp_path):
    arguments = ["run", "-b", "onnx-reference", "--case", "Relu/14/float32/default/plain/len3", "-j", "1"]
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, cwd=tmp_path, check=False)
    assert (done.returncode, b"Traceback" in done.stderr) == (0, False)
