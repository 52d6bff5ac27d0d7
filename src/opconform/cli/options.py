"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from opconform.errors import InputError
from opconform.limits import MOST_JOBS


def _positive(seconds: float) -> float:
    if not 0 < seconds < float("inf"):
        raise BadParameter("give a positive number of seconds")
    return seconds


def sizes_of(pairs: list[str]) -> dict[str, int]:
    """From the values of `--dim`."""
    sizes: dict[str, int] = {}
    for pair in pairs:
        found = re.fullmatch(r"(.+)=\s*([0-9]{1,18})\s*", pair)
        if not found or found[1].strip() in sizes:
            raise InputError(f"--dim {pair}: write each dimension once, as NAME=N with a whole number")
        sizes[found[1].strip()] = int(found[2])
    return sizes


Profile = Annotated[str | None, Option("--profile", metavar="NAME", help="A named set of cases: core by default.")]
Ops = Annotated[list[str] | None, Option("--op", metavar="OP", help="Only this op. May repeat.")]
Dtypes = Annotated[list[str] | None, Option("--dtype", metavar="DTYPE", help="Only this dtype. May repeat.")]
Cases = Annotated[list[str] | None, Option("--case", metavar="GLOB", help="Only ids that match. May repeat.")]
Specs = Annotated[list[Path] | None, Option("--specs", metavar="PATH", help="More specs: a file or a folder.")]
Opset = Annotated[int | None, Option("--opset", metavar="N", help="Only the op versions in force at this opset.")]
Seed = Annotated[int, Option("--seed", metavar="N", help="Changes the random fill, and nothing else.")]

Inputs = Annotated[
    list[Path] | None,
    Option(
        "--inputs", metavar="PATH", help="An .npz file or a test_data_set folder. May repeat. Else they are made up."
    ),
]
Dims = Annotated[list[str] | None, Option("--dim", metavar="NAME=N", help="A free dimension's size. May repeat.")]

Backends = Annotated[
    list[str] | None,
    Option("--backend", "-b", metavar="BACKEND", help="A name, a path or onnx:MODULE, then ,OPTION=VALUE. May repeat."),
]
Out = Annotated[Path, Option("--out", metavar="DIR", help="The folder for results and reports.")]
Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", metavar="N", min=1, max=MOST_JOBS, help="Workers at once: one a core by default."),
]
Timeout = Annotated[float, Option("--timeout", metavar="SECONDS", callback=_positive, help="The limit for one case.")]
Python = Annotated[str | None, Option("--python", metavar="EXE", help="Run the workers under this interpreter.")]
ExitZero = Annotated[
    bool, Option("--exit-zero", help="Exit with 0 even if cases fail. An incomplete run still gives 3.")
]
Baseline = Annotated[Path | None, Option("--baseline", metavar="FILE", help="Pass only if the run matches this file.")]
UpdateBaseline = Annotated[bool, Option("--update-baseline", help="Write the run's failures to the baseline.")]

DEFAULT_OUT = Path("reports/latest")
