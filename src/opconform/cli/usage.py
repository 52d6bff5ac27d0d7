"""Refuses a bad command line before its command starts."""

from copy import copy
from pathlib import Path
from typing import Any

from typer.core import TyperCommand, TyperOption

from opconform.cli.options import DEFAULT_OUT
from opconform.errors import InputError

_BAD_USAGE = 2
CHOOSING_OPTIONS = {"--backend", "--profile", "--op", "--dtype", "--setting", "--opset", "--form", "--as"}
"""Two values of one of these ask for both to be judged. Any other option may be overridden, and the last value wins."""


class CheckedCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            self._refuse_repeats(ctx, list(args))
            return super().parse_args(ctx, list(args))
        except Exception as error:
            if isinstance(error, InputError) or getattr(error, "exit_code", None) == _BAD_USAGE:
                self._withdraw_summaries(ctx, args)
            raise

    def _refuse_repeats(self, ctx: Any, args: list[str]) -> None:
        """Given several values for an option that takes one, the parser itself would keep the last."""
        collecting = copy(self)
        collecting.params = [copy(parameter) for parameter in self.params]
        options = [parameter for parameter in collecting.params if isinstance(parameter, TyperOption)]
        single = [option for option in options if not option.multiple and CHOOSING_OPTIONS & {*option.opts}]
        for option in single:
            option.multiple = True
        given, _, _ = collecting.make_parser(ctx).parse_args(args)
        for option in single:
            values = given.get(option.name or "")
            if isinstance(values, list) and len(set(values)) > 1:
                raise InputError(f"{option.opts[0]} takes one value here, and was given {' and '.join(values)}")

    def _withdraw_summaries(self, ctx: Any, args: list[str]) -> None:
        """Bad usage, like any bad input, must not leave an earlier run's summary for CI to post."""
        if any(parameter.default == DEFAULT_OUT for parameter in self.params):
            from opconform.results.folder import withdraw_summaries

            ctx.resilient_parsing = ctx.ignore_unknown_options = True
            given, _, _ = self.make_parser(ctx).parse_args(args)
            withdraw_summaries(Path(given.get("out", DEFAULT_OUT)))
