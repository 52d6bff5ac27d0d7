"""The shapes of a case's runs, and how the values are laid out in them."""

from dataclasses import dataclass, replace
from typing import Literal

Shape = tuple[int, ...]
Slicing = Literal["ordinary", "planted", "moving", "pairs"]


@dataclass(frozen=True)
class Layout:
    name: str
    shapes: tuple[Shape, ...]
    """The runs take these in turn. A dimension that differs among them is declared dynamic."""
    fill: Literal["cover", "rotate", "exhaustive", "grid", "survey"] = "cover"
    """cover: every listed value appears, in as many runs as that takes.
    rotate: every listed value visits every position, one step a run.
    exhaustive: every value of the dtype.
    grid: a float32 in each step of bfloat16.
    survey: one run, as long as the listed values and the fill."""
    runs: int = 1
    """The fewest runs."""
    brief: bool = False
    """Of the listed values, only the special ones are used."""
    operands: tuple[Shape, ...] = ()
    """A shape for each input, where they broadcast."""
    constant: int | None = None
    """The place of a data input that is a constant."""
    inputs: int = 2
    """How many a variadic input stands for."""
    slices: Slicing | None = None
    """How the slices of a reduction's input are made."""


def shape_name(shape: Shape) -> str:
    return f"len{shape[0]}" if len(shape) == 1 else "x".join(map(str, shape)) or "rank0"


def _fixed(*shapes: Shape) -> tuple[Layout, ...]:
    return tuple(Layout(shape_name(shape), (shape,)) for shape in shapes)


# 256 + 3 and 64 + 3: whole vectors of any width, then a tail.
EDGES = Layout("len259", ((259,),))
ROTATION = Layout("len67", ((67,),), "rotate")
EXHAUSTIVE = Layout("every-value", ((0,),), "exhaustive")
GRID = Layout("grid", ((0,),), "grid")

SHAPES = (
    *_fixed(*((length,) for length in (1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 128, 129, 256))),
    *_fixed((1_025,), (4_096,), (4_099,)),
    *_fixed((259, 3), (2, 19, 3, 5)),  # many rows, and more channels than a blocked layout takes at once
    *(
        Layout(f"rank{len(shape)}", (shape,))
        for shape in (
            (),
            (7, 19),
            (3, 5, 7),
            (2, 3, 4, 5),
            (2, 3, 1, 5, 3),
            (2, 1, 3, 2, 2, 3),
            (2, 3, 2, 1, 2, 2, 2),
            (2, 2, 1, 3, 2, 1, 2, 3),
        )
    ),
    Layout("empty", ((0,),)),
    Layout("empty-rank3", ((2, 0, 3),)),
    Layout("dynamic", ((5,), (131,), (1,), (16,), (259,))),
    Layout("dynamic-empty", ((9, 3), (0, 3), (23, 3))),
    Layout("dynamic-rank3", ((2, 3, 7), (7, 3, 2), (5, 3, 9))),
    Layout("rerun", ((131,),), runs=4),
    *_fixed((67, 1), (1, 19, 1, 1)),  # axes of 1 at the ends, which get squeezed away
)

# Past these sizes kernels split their work.
LARGE = _fixed((2**16 + 67,))
HUGE = _fixed((2**20 + 67,))


def _brief(layout: Layout) -> Layout:
    return replace(layout, brief=True)


# The lean crossing: one case has all the listed values, and the others only the special ones.
SURVEY = Layout("values", ((0,),), "survey")
BRIEF_ROTATION = _brief(ROTATION)
BRIEF_SHAPES = tuple(
    map(
        _brief,
        (
            *_fixed((1,), (3,), (16,)),
            Layout("rank0", ((),)),
            Layout("rank4", ((2, 19, 3, 5),)),
            Layout("rank8", ((2, 2, 1, 3, 2, 1, 2, 3),)),
            Layout("empty", ((2, 0, 3),)),
            Layout("dynamic", ((5, 3), (43, 3), (1, 3))),
        ),
    )
)
BRIEF_LARGE = _brief(LARGE[0])


def _operands(name: str, *shapes: Shape, constant: int | None = None) -> Layout:
    return Layout(name, shapes[:1], operands=shapes, constant=constant)


# A third input takes the third shape, and so on round. Square shapes make a wrong axis give wrong values.
ONTO_FIRST = (
    _operands("by-channel", (2, 3, 4, 5), (3, 1, 1), (4, 5)),
    _operands("by-scalar", (67,), (), ()),
    _operands("by-len1", (3, 23), (1,), (3, 23)),
    _operands("by-row", (2, 9, 9), (9,), (9, 1)),
    _operands("by-column", (9, 9), (9, 1), (9,)),
    _operands("by-empty", (2, 0, 3), (1, 3), (0, 1)),
    _operands("by-channel", (2, 19, 2, 3), (19, 1, 1), (), constant=1),
)
ONTO_OTHERS = (
    _operands("scalar-by", (), (67,), (67,)),
    _operands("outer", (9, 1), (1, 19), (2, 1, 1)),
    _operands("interleaved", (2, 1, 3, 1, 2, 1), (2, 1, 3, 1, 5), (1, 3, 3, 2, 1)),
    _operands("len1-by-rank3", (1,), (1, 1, 1), ()),
    _operands("row-by", (19,), (3, 19), (3, 1), constant=0),
)
# Split into blocks, whose borders fall inside the rows.
LARGE_BROADCAST = _operands("by-channel-large", (3, 67, 331), (67, 1))


def _sliced(kind: Slicing, *shapes: Shape) -> tuple[Layout, ...]:
    prefix = "" if kind == "ordinary" else f"{kind}-"
    return tuple(Layout(prefix + shape_name(shape), (shape,), slices=kind) for shape in shapes)


# Reductions. Each layout meets the settings whose axes fit it.
(EVERY_AXIS,) = _sliced("ordinary", (2, 3, 4, 5))
SLICED_VALUES = _sliced("planted", (19, 19), (19,))
MIDDLE_AXIS = (*_sliced("planted", (2, 19, 19)), *_sliced("moving", (2, 19, 19)))
SLICED_SHAPES = (
    *_sliced("moving", (35, 35), (35,)),
    Layout("pairs", ((259, 2),), slices="pairs"),
    *_sliced("ordinary", (), (1, 1), (8, 16), (3, 131), (131, 3), (2, 0), (0, 2)),
    Layout("dynamic", ((5, 3), (2, 17), (9, 9)), slices="ordinary"),
)
SLICED_LARGE = _sliced("ordinary", (2, 4_099), (4_099, 2), (259, 259))
