"""The format of a spec. The docstrings here become the JSON Schema that editors show."""

import math
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, StrictInt, StringConstraints

from opconform import dtypes, limits
from opconform.errors import InputError
from opconform.spec.expression import Expression
from opconform.spec.families import Family
from opconform.yamlfile import Section


def _dtype_list(spellings: list[str]) -> list[str]:
    try:
        return list(dict.fromkeys(name for spelling in spellings for name in dtypes.expand(spelling)))
    except InputError as error:
        raise ValueError(error.cause) from None


def _one_dtype(spelling: str) -> str:
    try:
        return dtypes.canonical(spelling)
    except InputError as error:
        raise ValueError(error.cause) from None


def _bounded_shape(shape: list[int]) -> list[int]:
    if len(shape) > limits.TENSOR_RANK or math.prod(size or 1 for size in shape) > limits.TENSOR_ELEMENTS:
        raise ValueError(f"past the limit of {limits.TENSOR_ELEMENTS:,} elements or rank {limits.TENSOR_RANK}")
    return shape


def _type_shorthand(written: Any) -> Any:
    return {"type": written} if isinstance(written, str) else written


def _why_shorthand(written: Any) -> Any:
    return {"why": written} if isinstance(written, str) else written


def _listed(written: Any) -> Any:
    return [written] if isinstance(written, str) else written


def _for_all_floats(written: Any) -> Any:
    return written if isinstance(written, dict) else {"floats": written}


def _by_float_dtype(written: dict[str, Expression]) -> dict[str, Expression]:
    """A dtype named alone wins over its group."""
    widest_first = sorted(written.items(), key=lambda item: -len(_dtype_list([item[0]])))
    return {name: bound for spelling, bound in widest_first for name in _dtype_list([spelling])}


Identifier = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[A-Za-z][A-Za-z0-9_]{0,63}$")]
Slug = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$")]
Version = Annotated[int, Field(ge=1, le=1000)]
Dtype = Annotated[str, AfterValidator(_one_dtype)]
Dtypes = Annotated[list[str], Field(min_length=1), AfterValidator(_dtype_list)]
Shape = Annotated[list[Annotated[StrictInt, Field(ge=0)]], AfterValidator(_bounded_shape)]
Values = Annotated[list[Expression], Field(min_length=1, max_length=limits.LISTED_VALUES)]
ByFloatDtype = Annotated[
    dict[str, Expression],
    BeforeValidator(_for_all_floats, Expression | dict[str, Expression]),
    AfterValidator(_by_float_dtype),
]
Setting = dict[Identifier, Expression]
"""A value for each parameter that is given. The key `when` limits the setting to some dtypes."""
Form = Literal["constant", "fed", "node", "constant-fed", "fed-constant"]


class Versioned(Section):
    since: Version = 1
    """The first version of the op to which this applies."""
    until: Version = 1000
    """The last version of the op to which this applies."""

    def applies_to(self, version: int) -> bool:
        return self.since <= version <= self.until


class Input(Versioned):
    type: Identifier
    """A type variable of the signatures, or a dtype."""
    optional: StrictBool = False
    shape: Shape | Literal["list"] | None = None
    """A fixed shape, `[]` for a scalar, or `list` for axes. It makes the input a parameter, which settings give."""
    variadic: StrictBool = False
    """It stands for 1 to 64 inputs, or from 0 if it is optional. It is the last input, and the only one unless the
    op has `shapes`."""
    constants: list[Expression] = Field(default=[], max_length=limits.LISTED_VALUES)
    """Each is also tried as a constant scalar in this input's place, since optimisers rewrite those."""


class Attribute(Versioned):
    type: Literal[
        "float",
        "float32",
        "floats",
        "int",
        "ints",
        "bool",
        "string",
        "strings",
        "dtype",
        "tensor",
        "sparse_tensor",
        "graph",
        "type",
    ]
    """A float is a float32, as in ONNX. To expressions, a sparse tensor is dense. Only a routine takes the last two."""
    holds: Identifier | None = None
    """For a tensor, the type variable or the dtype of its elements."""
    default: Expression | None = None
    """A number or a text may depend on `version`."""
    required: StrictBool = False
    of: Identifier | None = None
    """For a dtype attribute, the type variable that it names."""
    values: list[Expression] = Field(default=[], max_length=limits.LISTED_VALUES)
    """Each becomes a setting in which only this attribute is given."""


class Reading(Versioned):
    """One legal answer in a corner."""

    why: str
    """Its source: what says that this answer is legal."""
    set: dict[Identifier, Expression] = Field(default={})
    """Definitions that replace those of `meaning` where the corner's condition holds."""
    between: dict[Identifier, tuple[Expression, Expression]] = Field(default={})
    """Results for which anything from one value to the other passes."""
    types: dict[Identifier, Expression] = Field(default={})
    """Outputs that have another dtype under this reading."""
    undefined: StrictBool = False
    """Any value passes."""
    holds: dict[str, Expression] = Field(default={})
    """What must hold of the outputs that a backend gives, in place of their values: words, and a condition."""
    random: StrictBool = False
    """The outputs that `holds` judges are drawn by chance, so they differ from run to run."""
    any_size: list[Identifier] = Field(default=[])
    """Outputs whose axes may have any length. Any value passes in them that `holds` allows."""


class Corner(Versioned):
    """A situation in which the standard's sources disagree or are silent."""

    when: Expression
    readings: dict[Slug, Reading] = Field(min_length=1)
    may_refuse: StrictBool = False
    """A backend may decline, or raise an error, on a case that reaches this corner."""
    consistent: StrictBool = False
    """One reading must explain all the elements of a case, so an answer may not depend on the position."""


class Reduction(Section):
    """The op works on slices of its input, which the meaning combines with folds."""

    axes: Identifier
    """The attribute or input that gives the axis or axes. If it is absent or empty, all are reduced."""
    noop: Expression = Field(default=False, validate_default=True)
    """Where this holds, absent or empty axes mean none instead."""
    onward: Expression = Field(default=False, validate_default=True)
    """Where this holds, the slices also run along every axis after the given one."""
    keepdims: Expression | None = None
    """Whether reduced axes stay, with length 1. Without this key, the result has the input's shape."""


class Pairing(Section):
    """An op and the one that makes its first input, which runtimes compute as one by another formula."""

    after: Identifier
    """The earlier op."""
    ulps: Expression
    """The later op's bound in such a pair."""
    floor: Expression
    """Its floor, which counts only where that bound is not 0."""


class Tolerance(Section):
    """How far a float result may lie from the exact one. Integers and bools are always exact."""

    ulps: ByFloatDtype
    """The bound in units in the last place: one expression, or one for each dtype or group."""
    unit: ByFloatDtype = Field(default={})
    """What the bound counts in place of ULPs, such as the roundoff times a sum's mass. Also by dtype."""
    typical: ByFloatDtype = Field(default={})
    """The error that rounding gives on average, in the same units. It limits the whole tensor's root mean square."""
    folded: Expression | None = None
    """The bound in place of `ulps` when the next op's scale or bias may be folded into this op's sum."""
    folds_in: StrictBool = False
    """The op scales and shifts its first input, so it may be folded into the sum before it as Mul and Add may."""
    floor: Expression | None = None
    """An absolute error that always passes, for where the op's formula cancels."""
    paired: Pairing | None = None
    """Another bound and floor, for when the first input comes from a certain op."""
    range: tuple[Expression, Expression] | None = None
    """The least and greatest result, whatever the tolerance."""
    exact: Expression | None = None
    """Where this holds, the op only copies or selects. No error passes there, and no flushed subnormal."""
    source: str = ""
    """The published table from which the bound comes."""


class Step(Section):
    """Another op in a chain."""

    op: Identifier
    given: Setting = Field(default={}, alias="with")
    """Its parameters, which are constants or attributes."""


class Scenario(Section):
    """A family of cases beyond the op alone: a chain, a history, or an extension."""

    why: str
    extension: Slug | None = None
    """Names what these cases need beyond ONNX. They run only on adapters that opt in to that name."""
    dtypes: Dtypes | None = None
    """The dtypes of the first type variable. An extension may go beyond the signatures."""
    settings: list[Slug] | dict[Slug, Setting] | None = None
    """Names of the spec's settings, or settings of its own. By default, the main ones."""
    then: list[Slug] = Field(default=[], max_length=limits.RUNS_PER_CASE)
    """Settings that are fed to the same compiled program afterwards."""
    forms: list[Form] = Field(default=["constant", "fed"], min_length=1)
    shapes: list[Shape] = Field(default=[[131]], min_length=1)
    runs: Annotated[int, Field(ge=1, le=limits.RUNS_PER_CASE)] = 1
    """At least this many runs, each on other data."""
    values: dict[Identifier, Values] = Field(default={})
    """Replaces the spec's values for an input, and leaves out the random fill."""
    keep: Expression | None = None
    """Only values of the first input for which this holds are used."""
    before: list[Step] = Field(default=[], max_length=limits.CHAIN_STEPS)
    after: list[Step] = Field(default=[], max_length=limits.CHAIN_STEPS)
    parameters_through: Identifier | None = None
    """An op that each parameter passes through on its way."""
    outer_type: Dtype | None = None
    """The dtype at both ends of the chain, when its steps convert."""
    expose: StrictBool = False
    """Every value along the chain is an output too."""
    unused: StrictBool = False
    """Nothing reads the op's output: the steps after it read its input."""
    in_place: StrictBool = False
    gradient: StrictBool = False
    strided: StrictBool = False
    export_opset: Version | None = None
    """An opset too low for the program, which a converter is asked for. It must raise it, or refuse."""
    parameter_shape: Shape | None = None
    parameter_type: Dtype | None = None
    lod: list[list[Annotated[StrictInt, Field(ge=0)]]] = Field(default=[])
    """Sequence offsets of the first input, which the output must keep."""
    watch: Literal["effect", "payload", "attributes"] | None = None
    """The aspect of the printed records that is judged."""


class GradientRule(Section):
    upstream: Identifier
    """The name by which expressions know the gradient of the first output."""
    result: Identifier
    """The definition that gives the gradient of the first input."""


class Effect(Section):
    """The record that the op prints. Expressions also know `run` (from 0), `backward` and `size`."""

    prints: Expression
    message: Expression
    count: Expression
    """How many leading elements the record shows."""
    lines: dict[Identifier, Expression]
    """The record's lines in order, each with the condition on which it appears."""


class Export(Section):
    op: Identifier
    opset: Version


class Example(Section):
    """Worked by hand, and checked by lint."""

    version: Version | None = None
    """By default, the newest."""
    types: dict[Identifier, Dtype] = Field(default={})
    """By default float32, or else the first dtype of each type variable."""
    graph: str = ""
    """A graph in ONNX's text format, in place of the op alone. The other keys then name its inputs and outputs."""
    given: dict[Identifier, Any]
    expect: dict[Identifier, Any] = Field(min_length=1)
    """Results that must pass."""
    reject: dict[Identifier, Any] = Field(default={})
    """Results of which every element must fail."""


class NoEffect(Versioned):
    why: str
    """The proof that no valid value changes an output."""


class SpecFile(Section):
    """One operator: its signatures, its meaning, and what to generate."""

    format: Literal[1, 2]
    op: Identifier
    extends: Annotated[list[str], BeforeValidator(_listed, list[str] | str)] = Field(default=[])
    """Templates from specs/templates, in order. This file's keys are merged on top of theirs."""
    rule: str = ""
    """The op's meaning in a sentence, shown beside each failure."""
    source: str = ""
    """Where the op is defined."""
    onnx: StrictBool = True
    """False for an op that ONNX does not define."""
    exported_as: Export | None = None
    """For such an op, the ONNX op that stands in for its values."""
    helper: StrictBool = False
    """The spec covers only what other ops' chains need, and has no cases of its own."""
    signatures: dict[Version, Annotated[dict[Identifier, Dtypes], Field(min_length=1)]] = Field(min_length=1)
    """For each version of the op, the dtypes of each type variable."""
    lowest_opset: Version = 1
    """Models are stamped with at least this opset, for an old version that is still in force there."""
    inputs: dict[Identifier, Annotated[Input, BeforeValidator(_type_shorthand, Input | str)]] = Field(default={})
    attributes: dict[Identifier, Attribute] = Field(default={})
    outputs: dict[Identifier, Identifier] = Field(min_length=1)
    optional_outputs: list[Identifier] = Field(default=[])
    """The outputs that a node may leave out."""
    variadic_output: Identifier | None = None
    """The last output, if it stands for 1 to 64. Expressions know how many as `output_count`."""
    shapes: dict[Identifier, Expression] = Field(default={})
    """The shape of each output, for a general op: one that is neither elementwise nor a reduction."""
    requires: dict[str, Expression] = Field(default={})
    """What valid operands of a general op must meet: each rule in words, with its condition."""
    meaning: dict[Identifier, Expression] = Field(default={}, max_length=limits.DEFINITIONS)
    """Definitions, in any order. Each output needs one, unless the op has a routine."""
    routine: Identifier | None = None
    """The part of the interpreter that runs an op on bodies, sequences or optionals. Beside a meaning, it takes
    only the inputs that are no tensors."""
    corners: dict[Slug, Corner] = Field(default={}, max_length=limits.DEFINITIONS)
    gradient: GradientRule | None = None
    effect: Effect | None = None
    reduction: Reduction | None = None
    broadcast: Literal["multidirectional", "unidirectional", "none"] = "multidirectional"
    """Which shapes several inputs may have. Unidirectional: the others broadcast to the first."""
    broadcast_since: Version = 1
    """Before this version, all inputs have one shape."""
    accuracy: Tolerance | Literal["exact"] = "exact"
    crossing: Literal["full", "lean"] = "full"
    """How many shapes and sizes are tried. Lean is about a third as many, and few for older versions."""
    values: dict[Identifier, Values] = Field(default={})
    """The values that each input must see. By default, the edges of its dtype."""
    fill: dict[Identifier, Expression] = Field(default={})
    """Replaces an input's random values. The input's own name is a random number from -8 to 8."""
    avoid: Expression | None = None
    """Inputs for which this holds are left to the scenarios that list their own values."""
    settings: dict[Slug, Setting] = Field(default={})
    main_settings: list[Slug] = Field(default=[])
    """The settings that are crossed with shapes and sizes. By default, the first."""
    scenarios: dict[Slug, Scenario] = Field(default={})
    families: dict[Slug, Family] = Field(default={}, max_length=limits.DEFINITIONS)
    """Cases that are declared by choices, constraints and the roles of the inputs."""
    examples: list[Example] = Field(default=[])
    wrong_node_cases: dict[str, str] = Field(default={})
    """ONNX's node cases whose expected outputs the spec rejects, by name or glob, each with the reason."""
    wrong_body: dict[str, str] = Field(default={})
    """Globs of case ids on which ONNX's function body gives no answer that the spec allows, each with the reason."""
    no_effect: dict[Identifier, Annotated[NoEffect, BeforeValidator(_why_shorthand, NoEffect | str)]] = Field(
        default={}
    )
    """Attributes and optional inputs that a backend may ignore, because they change no output."""
