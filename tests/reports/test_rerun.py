"""Each command that the page offers, given to a shell as it stands, gives the same result again."""

import shlex
import shutil
import subprocess
import sys

import pytest

from support.commands import COMMAND, ROOT, opconform, results
from support.pages import expect, show, written
from support.runs import backend, result, run_of

SUPPORT = ROOT / "tests/support"
NO_DIAGNOSIS = "--diagnosis-time=0.001"
SAME = ("backend", "case", "outcome", "elements", "digest", "mismatch", "sweep")


def in_a_shell(command, cwd):
    script = f'opconform() {{ {shlex.join(COMMAND)} "$@"; }}; {command}'
    return subprocess.run(["sh", "-c", script], cwd=cwd, capture_output=True, text=True, check=False)


def verdicts(folder):
    return [{name: line.get(name) for name in SAME} for line in results(folder)]


def rerun_from_the_page(page, arguments, tmp_path):
    """Runs one failing case, and then the command that its page offers, which is returned."""
    first, second = tmp_path / "first", tmp_path / "second"
    haste = [] if arguments[0] == "judge" else [NO_DIAGNOSIS, "--jobs=1"]
    done = opconform(*arguments, *haste, "--out", first, cwd=tmp_path)
    assert done.returncode == 1, done.stdout + done.stderr
    show(page, (first / "report.html").as_uri())
    page.click(".finding h3 a")
    command = page.locator("h4:text('Run the example again') + .copyable pre").inner_text()
    page.locator("h2:text('An example') + p a").click()
    expect(page.locator("h4:text('Run it again') + .copyable pre")).to_have_text(command)
    done = in_a_shell(f"{command} {shlex.join(haste)} --out second", tmp_path)
    assert done.returncode == 1, done.stdout + done.stderr
    assert verdicts(second) == verdicts(first)
    return command


def test_a_sweep_keeps_its_setting_values_opset_and_form(page, tmp_path):
    wrong = f"{SUPPORT}/planted.py,fault=clip-ignores-fed-max"
    chosen = ["--op", "clip", "--dtype", "i8", "--opset", 12, "--setting", "min-only", "--set", "max=2 * (3 + 4)"]
    rerun_from_the_page(page, ["sweep", "-b", wrong, *chosen, "--form", "fed"], tmp_path)
    (line,) = results(tmp_path / "second")
    assert line["case"].startswith("Clip/12/int8/min-only_max")
    assert line["sweep"]["failing"] == 127 - 14


def test_a_case_keeps_its_seed_specs_and_backend_options(page, tmp_path):
    specs = tmp_path / "Ann's $pecs"
    specs.mkdir()
    text = (ROOT / "tests/frozen/spec-1/LeakyRelu.yaml").read_text()
    (specs / "LeakyRelu.yaml").write_text(text.replace("slope: alpha", "slope: 2 * alpha").split("examples:")[0])
    case = "LeakyRelu/16/float32/default/plain/len67"
    arguments = ["run", "-b", f"{SUPPORT}/unruly.py,habit=negate,length=67", "--specs", specs.name, "--seed", 7]
    rerun_from_the_page(page, [*arguments, "--case", case], tmp_path)
    shown = shlex.split(page.locator("pre", has_text="opconform show").inner_text())
    assert shown == ["opconform", "show", "--specs", specs.name, "--seed", "7", case]


def test_a_hang_keeps_its_timeout_interpreter_and_profile_version(page, tmp_path):
    options = ["--timeout", 0.5, "--python", sys.executable, "--profile", "core"]
    hanging = ["-b", f"{SUPPORT}/unruly.py,habit=hang,length=-1", "--case", "Clip/13/int8/both/constant/len259"]
    command = rerun_from_the_page(page, ["run", *hanging, *options], tmp_path)
    assert shlex.join(["--python", sys.executable, "--timeout", "0.5", "--profile", "core@1"]) in command


def test_the_outputs_of_a_device_are_judged_again(page, tmp_path):
    export = shutil.copytree(ROOT / "tests/frozen/export-1", tmp_path / "from the device")
    (inputs,) = export.glob("*/test_data_set_0")
    shutil.copyfile(inputs / "input_0.pb", inputs / "actual_0.pb")
    assert rerun_from_the_page(page, ["judge", export.name], tmp_path) == "opconform judge 'from the device'"


@pytest.mark.parametrize("piece", ["sweep", "sweep-03of16"])
def test_a_sweep_that_gave_no_output_is_still_run_as_a_sweep(page, tmp_path, piece):
    case, sweeps = f"Exp/13/float16/a/{piece}", {"Exp/13/float16/a/sweep": ["--op", "Exp", "--dtype", "float16"]}
    run = run_of(result(case, "crash", "one==1"), backends=[backend("one==1", given="one")], sweeps=sweeps)
    show(page, written(run, tmp_path), "case", f"&case={case}")
    expect(page.locator(".copyable pre")).to_have_text(["opconform sweep -b one --op Exp --dtype float16"])


def test_no_command_is_made_up_for_a_sweep_whose_options_were_not_stored(page, tmp_path):
    case = "Exp/13/float16/a/sweep"
    show(page, written(run_of(result(case, "crash")), tmp_path), "case", f"&case={case}")
    expect(page.locator("main")).to_contain_text("The options of this sweep were not recorded")
    assert page.locator(".copyable").count() == 0
