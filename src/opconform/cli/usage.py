"""What happens when a command line is refused before its command starts."""

from pathlib import Path
from typing import Any

from typer.core import TyperCommand

from opconform.cli.options import DEFAULT_OUT

_BAD_USAGE = 2


class ReportingCommand(TyperCommand):
    """Bad usage, like any bad input, must not leave an earlier run's summary for CI to post."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except Exception as error:
            writes_reports = any(parameter.default == DEFAULT_OUT for parameter in self.params)
            if writes_reports and getattr(error, "exit_code", None) == _BAD_USAGE:
                from opconform.results.folder import withdraw_summaries

                ctx.resilient_parsing = ctx.ignore_unknown_options = True
                given, _, _ = self.make_parser(ctx).parse_args(args)
                withdraw_summaries(Path(given.get("out", DEFAULT_OUT)))
            raise
