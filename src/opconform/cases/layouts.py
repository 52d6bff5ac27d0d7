"""The shapes of a case's runs, and how the values are laid out in them."""

from dataclasses import dataclass
from typing import Literal

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Layout:
    name: str
    shapes: tuple[Shape, ...]
    """The runs take these in turn. A dimension that differs among them is declared dynamic."""
    fill: Literal["cover", "rotate", "exhaustive"] = "cover"
    """cover: every listed value appears, in as many runs as that takes.
    rotate: every listed value visits every position, one step a run.
    exhaustive: every value of the dtype."""
    runs: int = 1
    """The fewest runs."""


def shape_name(shape: Shape) -> str:
    return f"len{shape[0]}" if len(shape) == 1 else "x".join(map(str, shape)) or "rank0"


def _fixed(*shapes: Shape) -> tuple[Layout, ...]:
    return tuple(Layout(shape_name(shape), (shape,)) for shape in shapes)


# 256 + 3 and 64 + 3: whole vectors of any width, then a tail.
EDGES = Layout("len259", ((259,),))
ROTATION = Layout("len67", ((67,),), "rotate")
EXHAUSTIVE = Layout("every-value", ((0,),), "exhaustive")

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
)

# Past these sizes kernels split their work.
LARGE = _fixed((2**16 + 67,))
HUGE = _fixed((2**20 + 67,))
