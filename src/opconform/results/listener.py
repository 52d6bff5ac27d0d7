"""Follows a run while it goes on."""

from collections.abc import Iterable

from opconform.results.model import ResultLine, RunLine


class Listener:
    """It does nothing. A progress display overrides what it needs."""

    def start(self, header: RunLine) -> None:
        """The backends have started, and no case has run yet."""

    def resume(self, kept: Iterable[ResultLine]) -> None:
        """These results of an interrupted run stand, and are not made again."""

    def advance(self, result: ResultLine) -> None:
        """One more case has been judged."""

    def say(self, text: str) -> None:
        """Something has happened that changes no result, such as the loss of a machine."""


SILENT = Listener()
