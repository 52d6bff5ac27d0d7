"""Named kernels: the parts of ops that are algorithms, and read better in Python than as an expression.

A spec calls one like any function. Its operands must be single numbers, unless the oracle has a rule for intervals.
Each module of this package serves one family of ops, and lists its kernels in `KERNELS`.
"""

import importlib
import pkgutil
from collections.abc import Callable

from opconform.spec.operators import Operand

KERNELS: dict[str, Callable[..., Operand]] = {
    name: kernel
    for module in pkgutil.iter_modules(__path__)
    for name, kernel in importlib.import_module(f"{__name__}.{module.name}").KERNELS.items()
}
