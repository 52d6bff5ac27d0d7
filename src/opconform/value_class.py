"""Value classes of which every case makes dozens."""

import functools
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)
Value = TypeVar("Value")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def value_class(cls: Class) -> Class:
    """A dataclass that only mypy holds frozen. Python's own guard makes an instance three times as slow to build."""
    dataclass(unsafe_hash=True)(cls)
    return cls


class cached_property(functools.cached_property[Value]):
    """Without the lock that Python 3.11 takes, which costs more than most of these properties."""

    if not TYPE_CHECKING:

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self.attrname] = self.func(instance)
            return value
