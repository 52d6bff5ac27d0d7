"""Gating the made-up runs of `support.runs`."""

import datetime
from dataclasses import replace

from opconform.gate.gating import open_gate
from opconform.spec.library import Library

LIBRARY = Library()
TODAY = datetime.date(2030, 6, 1)


def gated(path, run, *, updating=False):
    """The run with its gate line."""
    return replace(open_gate(path, LIBRARY, 0, updating=updating), today=TODAY).apply(run)


def update(path, run):
    return gated(path, run, updating=True)


def kinds(path, run):
    return [departure.kind for departure in gated(path, run).gate.departures]


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
