"""A conformance suite for tensor operators.

The public Python API is `run`, `check`, `assert_conforms`, `Report`, `InputError` and the module `opconform.adapter`.
Every other module is internal.
"""

# Workers import this package under other interpreters, so it must import nothing until a name is used.
__version__ = "0.1.0"

_MODULES = {
    "InputError": "opconform.errors",
    "Report": "opconform.api.report",
    "assert_conforms": "opconform.api.conformance",
    "check": "opconform.api.checking",
    "run": "opconform.api.running",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'opconform' has no attribute '{name}'")
    from importlib import import_module

    from opconform.floating_point import standard_floating_point

    with standard_floating_point():  # modules work out constants as they load
        return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *_MODULES])
