"""The shapes of an op's outputs, without their values."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from opconform.oracle.frame import Application
from opconform.spec.expression import EXACT, silently
from opconform.spec.spec import Spec, Types


def output_shapes(spec: Spec, version: int, types: Types, given: Mapping[str, Any]) -> dict[str, tuple[int, ...]]:
    """`given` holds arrays for inputs and Python values for attributes. Raises ValueError if they are not valid."""
    with silently():
        _, frame_of = Application(spec, version, types, given).arranged(EXACT)
    return {name: frame_of(name).output(np.zeros((), bool)).shape for name in spec.file.outputs}
