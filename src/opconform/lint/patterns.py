"""Checks a pattern: that all it writes is valid, and that a wrong answer fails its cases."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from opconform.errors import InputError
from opconform.lint.empty_passes import Trial
from opconform.sources.patterns.planning import PLAIN, valid_graphs
from opconform.sources.patterns.plans import pattern_plans
from opconform.sources.patterns.tracing import Traced
from opconform.spec.library import Library
from opconform.spec.pattern import Combination, Filled, Pattern
from opconform.text import counted

_UNJUDGED_SHARE = 0.1
"""Some near misses leave nothing to judge, as a weight of 0 does. More than this is the pattern's fault."""


def _parts(pattern: Pattern, combination: Combination) -> Iterator[tuple[str, tuple[str, ...]]]:
    """What the combination is made of: each in words, and with the keys that lead to it."""
    filled, variant = Filled(pattern, combination), combination.variant
    yield (f"the variant '{variant}'", ("variants", variant)) if variant else ("the graph", ("graph",))
    yield from ((f"the option '{label}'", ("choices", choice, label)) for choice, label in combination.options)
    yield f"the dtype {combination.dtype}", filled.keys("dtypes")
    yield f"opset {combination.opset}", filled.keys("opsets")


def _unused_in_variants(pattern: Pattern, valid: Mapping[Combination, Traced]) -> Iterator[tuple[str, ...]]:
    """With a misspelt tensor, a variant would only repeat the pattern's own graph."""
    read = {(one.variant, name) for one, traced in valid.items() for name in traced.sketch.read_tensors}
    for label, variant in pattern.file.variants.items():
        for key in ("inputs", "constants"):
            yield from (("variants", label, key, name) for name in getattr(variant, key) if (label, name) not in read)


def preflight_pattern(pattern: Pattern, library: Library) -> list[InputError]:
    """Raises on the first fault, and returns warnings."""
    document = pattern.document
    valid, invalid = valid_graphs(pattern, library)
    used = {part for combination in valid for part in _parts(pattern, combination)}
    for combination, reason in invalid.items():
        for words, keys in (part for part in _parts(pattern, combination) if part not in used):
            cause, node = f"{words} gives no valid case: {reason}", re.search(r" node '(\w+)'", reason)
            if node and keys == ("graph",):
                raise Filled(pattern, combination).error_in_graph(cause, rf"\b{node[1]}\b[^=(]*=")
            raise document.error(cause, *keys)
    for label, count in Counter((one.label.lower(), one.dtype, one.opset) for one in valid).items():
        if count > 1:
            raise document.error(f"two of its graphs have the options '{label[0]}' in their ids", "choices")
    chosen = {choice for combination in valid for choice, _ in combination.options}
    read = {name for traced in valid.values() for name in traced.sketch.read_tensors}
    unused = [("choices", choice) for choice in pattern.options if choice not in chosen]
    unused += [
        (key, name) for key in ("inputs", "constants") for name in getattr(pattern.file, key) if name not in read
    ]
    return [
        document.error(f"no graph uses '{keys[-1]}'", *keys) for keys in (*unused, *_unused_in_variants(pattern, valid))
    ]


def check_pattern_for_empty_passes(pattern: Pattern, library: Library) -> list[InputError]:
    """Raises if a graph as written is not judged, or passes a plainly wrong answer. Near misses only give warnings."""
    plans = {plan.id: plan for plan in pattern_plans(pattern.name, library)}
    trial = Trial(library).take(plan.build(library, 0) for plan in plans.values())
    advice = "Choose data on which the results are far from 0, and from the steps of a rounding."

    def fault(case: str, cause: str) -> InputError:
        variant = plans[case].combination.variant
        return pattern.document.error(f"{cause}. {advice}", *(("variants", variant) if variant else ("graph",)))

    loose = {case: f"nothing is judged closely enough for a pass in {case}" for case in trial.unjudged}
    loose |= {empty.case: str(empty) for empty in trial.empty_passes if not empty.everywhere}
    for case in (case for case in loose if plans[case].change == PLAIN):
        raise fault(case, loose[case])
    if len(loose) <= _UNJUDGED_SHARE * len(plans):
        return []
    case = next(iter(loose))
    return [fault(case, f"{len(loose):,} of {counted(len(plans), 'case')} hold a backend to little: {loose[case]}")]
