"""Judges cases on an adapter that lives in the test process."""

import contextlib
import io
from types import SimpleNamespace

from opconform.backends.lowering import Declined, lower
from opconform.backends.mapping import read_mapping
from opconform.backends.observation import from_reply
from opconform.oracle.answers import expect
from opconform.sources.catalogue.selection import Selection, select
from opconform.verdict.judge import judge
from opconform.worker.execute import execute
from support.shipped import ROOT


def verdicts(adapter, folder, library, *patterns):
    """By case id, for the cases that reach the adapter. They are announced to it as one pack."""
    suite = select(Selection(cases=patterns), library)
    mapping = adapter.mapping and read_mapping(ROOT / "backends" / folder / adapter.mapping)
    lowered = []
    for case in map(suite.build, suite.plans):
        with contextlib.suppress(Declined):
            lowered.append((case, lower(case, library, mapping, adapter.extensions)))
    adapter.pack([program for _, program in lowered])
    stdout = io.StringIO()

    def take():
        text = stdout.getvalue()
        stdout.seek(0)
        stdout.truncate()
        return text

    judged = {}
    for case, program in lowered:
        with contextlib.redirect_stdout(stdout):
            reply = execute(adapter, program, list(case.runs), SimpleNamespace(discard=take, take_stdout=take))
        judged[case.id] = judge(case, expect(case, library), from_reply(reply), library, mapping and mapping.records)
    return judged
