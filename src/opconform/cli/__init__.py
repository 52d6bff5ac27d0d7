"""The command line. Each command imports the engine only when it runs, so that `--help` is quick."""

import gc
import importlib
import os
import pkgutil
import signal
import sys
import traceback

import typer

from opconform import __version__
from opconform.cli import commands
from opconform.cli.streams import outlive_closed_pipes
from opconform.cli.usage import CheckedCommand
from opconform.errors import InputError
from opconform.text import printable

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _module in pkgutil.iter_modules(commands.__path__):
    for _name, _command in importlib.import_module(f"{commands.__name__}.{_module.name}").COMMANDS.items():
        app.command(_name, cls=CheckedCommand)(_command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"opconform {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: bool = typer.Option(False, "--version", callback=_print_version, is_eager=True, help="Show the version."),
) -> None:
    """A conformance suite for tensor operators.

    Exit status: 0 complete and nothing failed, 1 failures, 2 bad usage or input, 3 incomplete.
    """


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each process has one core, and idle threads of BLAS spin
    gc.set_threshold(20_000)  # cases leave few cycles, and the default looks for them every few hundred objects
    outlive_closed_pipes()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="opconform")
    except SystemExit as ending:
        # Typer answers Ctrl-C with 130, but here it is one of the ways to be incomplete.
        sys.exit(3 if ending.code == 128 + signal.SIGINT else ending.code)
    except InputError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"error: {printable(os.fsdecode(error.filename or 'output'))}: {error.strerror}", file=sys.stderr)
        sys.exit(2)
    except Exception:
        traceback.print_exc()
        print("This is a fault in opconform, and says nothing about any backend.", file=sys.stderr)
        sys.exit(3)
    finally:
        gc.freeze()  # or Python would search every result for cycles as it exits
