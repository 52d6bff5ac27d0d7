"""Says which findings of one backend are one bug, whatever their ops."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import combinations

from opconform.results.causes import INACCURATE, OF_SUBNORMALS, SYMPTOMS, cause_of
from opconform.results.labels import span_of
from opconform.results.messages import lasting_part
from opconform.results.model import OpInfo, ResultLine, RunLine

Name = tuple[str, str, str]
"""A finding's backend, op and key."""

_OF_A_WHOLE_BACKEND = (
    "computed-in-",
    "unsigned-as-signed",
    "constants-saturated",
    "narrow-accumulator",
    "operand-rounded",
    "rounded-to-nearest",
)
# In one op, each of these is one flaw with several faces.
_FACES = (
    ("infinity-made-nan", "nan-passed-on", "wrong-on-nan"),  # it multiplies by a mask
    ("infinity-made-nan", "overflows-early", "cancellation"),  # a step of its formula is far larger than the result
    ("wrong-on-infinity", "infinity-made-nan"),
    ("wrong-on-infinity", "infinity-saturated"),
    ("infinity-passed-on", "wrong-default"),  # an infinite default in place of a finite one
    ("wrong-on-nan", "nan-dropped", "nan-replaced-by-bound", "readings-mixed"),  # NaN upsets a comparison
)
OF_A_SHAPE = ("only-with-dynamic-shapes", "only-above-rank")
"""Both send an op to the kernel that a backend falls back on."""
_SHARED_SPAN = 1 / 3
_APPROXIMATED = {"exp", "expm1", "log", "log1p", "tanh", "erf", "erfc"}
_COMPLEMENTS = {"erfc": "erf"}
"""A spec may take the first for its digits, where a kernel takes the second."""


def _of_a_whole_backend(first: ResultLine) -> str | None:
    """The name of a way of computing that no op has to itself."""
    if first.cause in OF_SUBNORMALS:
        return "subnormals"
    if first.cause and first.cause.startswith(_OF_A_WHOLE_BACKEND):
        return "-".join(filter(None, [first.cause, first.fault]))
    return None


def _message(header: RunLine, op: str, first: ResultLine) -> str:
    """A digest of its lasting part, without lists, and the names of nodes, ops and the functions that stand for ops."""
    own = "|".join(re.findall("[A-Z][a-z]{2,}", op) or [re.escape(op)])
    names = rf"(?i)\b\w?(?:{own})\b|name: ?\S*|\[[^\[\]]*\]|^\w+Error: "
    words = re.split(r"(\w+)", re.sub(names, "", first.message))
    kept = "".join(word for word in words if word.partition("_")[0] not in {op, *header.coverage})
    return hashlib.sha256(lasting_part(kept)).hexdigest()[:8]


def _is_an_error(key: str, first: ResultLine) -> bool:
    """A graph may raise one as the sequel of another fault. Its key then names that."""
    return "error" in key.split("-") if first.is_graph else first.outcome == "error"


def _traits(header: RunLine, name: Name, results: Sequence[ResultLine]) -> Iterator[Hashable]:
    """Findings that share any of these are one bug."""
    (_, op, key), first = name, results[0]
    if whole := _of_a_whole_backend(first):
        yield whole
        return
    yield op, key
    kin = header.ops[op].family if op in header.ops else ()
    if first.is_graph and key.startswith("not-"):  # it was not traced or not repeated, and may be several bugs
        return
    if _is_an_error(key, first):
        error = next((result for result in results if result.outcome == "error"), first)
        # Some runtimes wrap every fault in the same words, so the ops must have more than those in common.
        is_one_op = "+" not in op and not key.startswith("rewrite-")
        ties = [*op.split("+"), kin[:1] or op, *([first.cause] if first.cause and is_one_op else [])]
        yield from (("error", first.cause, _message(header, op, error), tie) for tie in ties)
        if first.cause == "only-when-empty":
            yield "error", first.cause, kin or op
        return
    yield from ((op, faces) for faces in _FACES if first.cause in faces)
    if first.cause in OF_A_SHAPE:
        yield op, first.outcome, frozenset(result.dtype for result in results)
    if first.cause and first.cause in map(cause_of, first.models):
        if kin and first.cause != INACCURATE:
            yield kin, next(model for model in first.models if cause_of(model) == first.cause).split("+")[0]
    elif kin and first.cause is None:
        # Whatever it is, ops that give the very same wrong outputs share it.
        yield from ((kin, one.mismatch.digest) for one in results if one.mismatch and one.mismatch.count > 1)
    elif kin and first.cause == "only-when-empty":
        yield kin, first.cause, first.outcome


def _may_share_a_kernel(one: OpInfo, other: OpInfo) -> bool:
    """They are kindred, or one takes every step of the other, as x times a sigmoid does."""
    fewer, more = sorted((set(one.functions), set(other.functions)), key=len)
    return bool(one.family and one.family == other.family) or bool(fewer & _APPROXIMATED and fewer <= more)


def _inaccurate_alike(header: RunLine, found: Mapping[Name, Sequence[ResultLine]]) -> Iterator[list[Name]]:
    """Ops that are off in the same dtypes, over much the same inputs, and may share their approximation."""
    kinds = defaultdict(list)
    for name, results in found.items():
        if results[0].cause == INACCURATE and name[1] in header.ops and (span := span_of(results)):
            kinds[name[0], frozenset(result.dtype for result in results)].append((name, *span))
    for members in kinds.values():
        for (one, low, high), (other, least, most) in combinations(members, 2):
            overlap = min(high, most) - max(low, least) >= _SHARED_SPAN * (max(high, most) - min(low, least))
            if overlap and _may_share_a_kernel(header.ops[one[1]], header.ops[other[1]]):
                yield [one, other]


def _in_one_kernel(_: RunLine, found: Mapping[Name, Sequence[ResultLine]]) -> Iterator[list[Name]]:
    """Where one op alone takes both floats and integers through a narrower float, that is its kernel's one flaw."""
    alike = defaultdict(list)
    for name, (first, *_rest) in found.items():
        if _of_a_whole_backend(first):
            alike[name[0], first.cause].append(name)
    return (names for names in alike.values() if len({op for _, op, _ in names}) == 1)


def _same_error(header: RunLine, found: Mapping[Name, Sequence[ResultLine]]) -> Iterator[list[Name]]:
    """An unexplained error goes with those of kindred ops that have its message, if they all have one cause."""
    alike = defaultdict(list)
    for name, (first, *_) in found.items():
        if first.outcome == "error" and not first.is_graph:
            kin = header.ops[name[1]].family[:1] if name[1] in header.ops else ()
            alike[name[0], kin or name[1], _message(header, name[1], first)].append(name)
    return (names for names in alike.values() if len({found[name][0].cause for name in names} - {None}) == 1)


def _inherits(results: Sequence[ResultLine], origin: Sequence[ResultLine]) -> bool:
    cause, other = results[0].cause, origin[0].cause or ""
    if cause == INACCURATE and (other == INACCURATE or other.startswith("computed-in-")):
        return {result.dtype for result in results} <= {result.dtype for result in origin}
    return cause == other and other in map(cause_of, origin[0].models) and other not in SYMPTOMS


def _built_on(header: RunLine, found: Mapping[Name, Sequence[ResultLine]]) -> Iterator[list[Name]]:
    """Where Exp loses a NaN, so do the ops that take an exponential."""
    functions = {name: header.ops[name[1]].functions for name in found if name[1] in header.ops}
    for origin in (name for name, own in functions.items() if own == (name[1].lower(),)):
        for name, own in functions.items():
            takes_it = origin[1].lower() in (_COMPLEMENTS.get(function, function) for function in own)
            is_built_on = name[0] == origin[0] and name[1] != origin[1] and takes_it
            if is_built_on and not _of_a_whole_backend(found[name][0]) and _inherits(found[name], found[origin]):
                yield [name, origin]


def root_causes(header: RunLine, found: Mapping[Name, Sequence[ResultLine]]) -> dict[Name, str]:
    """The `group` of each finding. It names a way of computing, or else the first of its findings."""
    sharing = defaultdict(list)
    for name, results in found.items():
        for trait in _traits(header, name, results):
            sharing[name[0], trait].append(name)
    members = {name: {name} for name in found}
    links = (
        names for rule in (_inaccurate_alike, _in_one_kernel, _same_error, _built_on) for names in rule(header, found)
    )
    for names in (*sharing.values(), *links):
        joined = set[Name]().union(*(members[name] for name in names))
        members |= dict.fromkeys(joined, joined)
    ways = {name: way for name in found if (way := _of_a_whole_backend(found[name][0]))}
    return {
        name: min((ways[one] for one in own if one in ways), default="/".join(min(own)[1:]))
        for name, own in members.items()
    }
