"""What a case did, in a few characters that stay the same from run to run.

A baseline pins signatures and `diff` compares them, so the two have one idea of a changed failure.
"""

import hashlib
import re

from opconform.results.model import FirstVerdict, ResultLine
from opconform.results.sweep import Swept
from opconform.text import decoded_as_utf8

# OpenVINO numbers its nodes through the life of a process, as in `Maximum_92749`. `NPU_E_101` and `input_0` count.
_SERIAL_NUMBER = re.compile(
    r"\b(?P<name>[A-Z]+[a-z][A-Za-z0-9]*)(?<!Status)(?<!Code)(?<!Err)(?<!Error)(?<!Errno)_\d+\b"
)
_OPENVINO_NODE = re.compile(r"\b\w+::\w+ [A-Z]\w*_\d+(?: \(|\[\d+\]:)")
_INCIDENTAL = re.compile(
    r"""
    (?P<kept> (?<![a-z]) (?:status|code|errno|error|result)\b [ :=(#]* -? (?:0x[0-9a-f]{1,8}|\d+) \b
            | \b\d+ [ ]? bytes\b )                                         # codes and sizes, however they look
    | 0x[0-9a-f]{9,} | (?<![\w.]) \d{14,15} \b                             # addresses
    | (?<=object[ ]at[ ]) 0x[0-9a-f]{6,}                                   # Python's, which can be as short as a code
    | (?:/[\w.+@~-]+)+/ | \btmp[a-z0-9_]{8}\b                              # folders, and Python's temporary names
    | \b[0-9a-f]{8} (?:-[0-9a-f]{4}){3} -[0-9a-f]{12}\b                    # UUIDs
    | \.(?:c|cc|cpp|cxx|cuh?|h|hpp|py|rs) (?::\d+)+ | \bline\b [ :=]* \d+  # places in the runtime's source
    | \b(?:pid|tid|process|thread)(?:[ _]id)?\b [ :=(#]* \d+ | ==\d+==     # processes and threads
    | \bhostname=\S+
    | \d{4}-\d\d-\d\d | \d\d:\d\d:\d\d (?:\.\d+)? (?:[ ]+\d+\b)?           # log times, and the thread after them
    | (?<![\w.]) 1[6-9]\d{8} (?:\d{3}){0,3} (?:\.\d+)? \b                  # Unix times
    | \b\d+ (?:\.\d+)? [ ]? (?:[num]s|secs?|seconds)\b                     # durations
    """,
    re.IGNORECASE | re.VERBOSE,
)
_INCIDENTAL_IN_RULES_1 = re.compile(r"0x[0-9a-fA-F]{6,}|(?:/[\w.+-]+)+/|(?<=[a-z]):\d+\b|(?<=line )\d+|\b\d{5,}\b")
_SWEPT_IN_RULES_1 = {"dtype", "inputs", "failing", "ranges", "nans", "worst_ulps", "worst_input"}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def _lasting_part(result: ResultLine) -> str:
    """Of the message, without what differs between runs and builds of one failure."""
    message = decoded_as_utf8(result.message)
    if result.outcome == "timeout":
        return ""
    if result.outcome == "crash":  # its last words are whatever was printed before, by earlier cases too
        message = message.partition("\n")[0]
    if result.outcome in ("error", "crash") or result.sweep:
        return _SERIAL_NUMBER.sub(r"\g<name>", _INCIDENTAL.sub(lambda match: match["kept"] or "", message))
    return message


def _summary(swept: Swept) -> str:
    return swept.model_dump_json(include=_SWEPT_IN_RULES_1)


def _digests(result: ResultLine) -> dict[str, str]:
    if swept := result.sweep:
        # A sweep that was stored without digests has only its ranges and its worst error to go by.
        wrong = f"{swept.inputs} {swept.wrong_digest}" if swept.wrong_digest else _summary(swept)
        return {"outputs": swept.digest[:12], "wrong": _digest(f"{wrong} {_lasting_part(result)}")}
    if result.digest and result.outcome in ("wrong-value", "wrong-dtype", "wrong-shape"):
        return {"outputs": result.digest[:12], "wrong": result.mismatch.digest[:12] if result.mismatch else ""}
    return {} if result.outcome == "timeout" else {"message": _digest(_lasting_part(result))}


def signature(result: ResultLine) -> str:
    """The outcome, then for a failure one or two digests, as in `wrong-value outputs=1f0c... wrong=77ab...`.

    `outputs` covers all that the backend returned, so no bound affects it. `wrong` covers the wrong elements alone,
    so an element that is undefined, or that moves within its bound, does not affect that.
    """
    if not result.failed:
        return "unsupported allowed" if result.outcome == "unsupported" and result.allowed else result.outcome
    return " ".join([result.outcome, *(f"{name}={digest}" for name, digest in _digests(result).items() if digest)])


def same_signature(first: str, second: str) -> bool:
    """Whether a case did the same: the outcomes are equal, and so is either digest."""
    (outcome, *digests), (other_outcome, *other_digests) = first.split(" "), second.split(" ")
    return first == second or (outcome == other_outcome and not set(digests).isdisjoint(other_digests))


def outcome_of(signature: str) -> str:
    return signature.partition(" ")[0]


def has_named_digests(signature: str) -> bool:
    """No signature of rules 1 has."""
    return "=" in signature


def varies_only_by_serial_numbers(result: ResultLine) -> bool:
    """Whether its message has serial numbers, which rules 1 pinned with the rest, and no number that may be a code.

    OpenVINO prints a node with opsets, ports, shapes and attributes, which come from the case.
    """
    if result.outcome != "error" or not _SERIAL_NUMBER.search(result.message):
        return False
    rest = _INCIDENTAL_IN_RULES_1.sub("", _SERIAL_NUMBER.sub(r"\g<name>", result.message))
    if _OPENVINO_NODE.search(result.message):
        return not any(match["kept"] for match in _INCIDENTAL.finditer(rest))
    return not re.search(r"\d", rest)


def first_signature(result: ResultLine) -> str:
    """What rules 1 would have pinned. Whether a refusal is allowed is left out, since that is the rules' to say."""
    first = result.first_verdict or FirstVerdict(
        outcome=result.outcome,
        message=result.message,
        wrong_elements=result.mismatch.digest if result.mismatch else "",
        sweep=result.sweep,
    )
    if first.outcome in ("pass", "unjudged", "unsupported", "timeout", "not-run"):
        return first.outcome
    if first.sweep:
        how = _summary(first.sweep)
    elif first.wrong_elements:
        how = first.wrong_elements
    elif first.outcome == "crash":
        how = first.message.partition("\n")[0]
    elif first.outcome == "error":
        how = _INCIDENTAL_IN_RULES_1.sub("", first.message)
    else:
        how = f"{first.message}{result.digest}"
    return f"{first.outcome} {_digest(how)}"
