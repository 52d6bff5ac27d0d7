"""Digests of cases and of what the oracle allows for them, to hold it to the rules of a release."""

import hashlib
import json
import sys
from collections import defaultdict

import numpy as np

from opconform import dtypes
from opconform.graph.digest import case_digest
from opconform.lint.preflight import load_suite
from opconform.oracle.answers import expect
from opconform.sources.catalogue.selection import Selection

_LARGEST_CASE = 2**18  # elements. Larger cases repeat the values of smaller ones.


def _bits(array, dtype):
    """With one NaN and one zero, which no verdict tells apart."""
    if dtype in dtypes.FLOATS:
        with np.errstate(invalid="ignore"):
            wide = array.astype(np.float64) + 0.0
        return np.where(wide != wide, np.nan, wide).view(np.uint64)
    return array.astype(np.int64).view(np.uint64)


def _mixed(words):
    words = (words ^ words >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)
    return words ^ words >> np.uint64(29)


def _allowed(answers):
    """For each element, a hash of its set of answers, whatever their order and however often each comes."""
    rows, undefined = [], False
    for answer in answers:
        low, high = (answer.value, answer.value) if answer.low is None else (answer.low, answer.high)
        words = np.full(answer.value.shape, dtypes.ALL.index(answer.dtype), np.uint64)
        for part in (answer.value, low, high):
            words = _mixed(words + _bits(part, answer.dtype))
        rows.append(words if answer.flushable is None else words + answer.flushable)
        undefined = undefined if answer.undefined is None else undefined | answer.undefined
    rows = np.sort(rows, axis=0)
    rows[1:][rows[1:] == rows[:-1]] = 0
    return np.where(undefined, 0, rows.sum(axis=0)).astype("<u8").tobytes()


def answer_digests(suite):
    """By op, a digest of its cases and one of their allowed answers."""
    cases, answers = defaultdict(hashlib.sha256), defaultdict(hashlib.sha256)
    for case in map(suite.build, sorted(suite.plans, key=lambda plan: plan.id)):
        cases[case.op].update(case_digest(case).encode())
        if case.size > _LARGEST_CASE:
            continue
        expectation = expect(case, suite.library.under(1))
        answers[case.op].update(bytes([expectation.may_refuse]))
        for output in case.program.outputs:
            for batch in expectation.batches:
                answers[case.op].update(_allowed([each.answers[output.name] for each in batch.alternatives]))
    return {op: {"cases": cases[op].hexdigest()[:16], "answers": answers[op].hexdigest()[:16]} for op in cases}


if __name__ == "__main__":
    print(json.dumps(answer_digests(load_suite(Selection.model_validate_json(sys.argv[1])))))
