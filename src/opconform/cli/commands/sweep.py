"""`opconform sweep`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from opconform.cli import running

if TYPE_CHECKING:
    from opconform.api.report import Report

_Op = Annotated[str, Option("--op", metavar="OP", help="An op with one varying input.")]
_Dtype = Annotated[str, Option("--dtype", metavar="DTYPE", help="That input's dtype, of up to 32 bits.")]
_Given = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="A parameter's value. May repeat.")]
_Setting = Annotated[str | None, Option("--setting", metavar="NAME", help="One of the spec's settings.")]
_Opset = Annotated[int | None, Option("--opset", metavar="N", help="Use the op of this opset, not the newest.")]
_Form = Annotated[str, Option("--form", metavar="FORM", help="Tensor parameters are `constant` or `fed`.")]


def sweep(
    op: _Op,
    dtype: _Dtype,
    given: _Given = None,
    setting: _Setting = None,
    opset: _Opset = None,
    form: _Form = "constant",
    **shared: Any,
) -> "Report":
    """Run one op on every value of a dtype, and report the failing ranges and the worst error."""
    from opconform.api import running as api

    return api.sweep(op, dtype, given=given, setting=setting, opset=opset, form=form, **shared)


COMMANDS = {"sweep": running.command(sweep, unit="part")}
