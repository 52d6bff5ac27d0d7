"""Which inputs decide the sizes of an output by their values, and not by their shapes alone."""

from functools import cache

from opconform.spec.spec import Spec
from opconform.spec.tree import Apply, Name, Term

_BLIND_TO_VALUES = ("shape", "rank", "count", "position", "present", "absent", "length", "ranks", "shapes")


@cache
def sizing_inputs(spec: Spec, term: Term) -> frozenset[str]:
    """The inputs whose values a term of `shapes` reads.

    The shape of a definition is taken to follow the parameters that it uses, and never the values of its data.
    """
    file = spec.file
    if isinstance(term, Name) and term.name in file.meaning:
        return sizing_inputs(spec, file.meaning[term.name].tree)
    if isinstance(term, Name):
        return frozenset(spec.variadic_inputs if term.name == spec.variadic else {term.name} & file.inputs.keys())
    read = frozenset[str]().union(*(sizing_inputs(spec, part) for part in term.parts))
    if not (isinstance(term, Apply) and term.function in _BLIND_TO_VALUES):
        return read
    (operand,) = term.parts
    if term.function not in ("shape", "count") or (isinstance(operand, Name) and operand.name in file.inputs):
        return frozenset()
    return frozenset(name for name in read if file.inputs[name].shape is not None)


def shape_items(spec: Spec, output: str) -> tuple[Term, ...]:
    """The lists that are joined into an output's shape: the items between its brackets, or else the whole."""
    term = spec.file.shapes[output].tree
    while isinstance(term, Name) and term.name in spec.file.meaning:
        term = spec.file.meaning[term.name].tree
    return term.parts if isinstance(term, Apply) and term.function == "[,]" else (term,)


def is_sized_by(spec: Spec, output: str, inputs: frozenset[str]) -> bool:
    shape = spec.file.shapes.get(str(spec.file.variadic_output) if output in spec.variadic_outputs else output)
    return shape is not None and not inputs.isdisjoint(sizing_inputs(spec, shape.tree))
