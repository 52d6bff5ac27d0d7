"""Value classes of which every case makes dozens."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def value_class(cls: Class) -> Class:
    """A dataclass that only mypy holds frozen. Python's own guard makes an instance three times as slow to build."""
    dataclass(unsafe_hash=True)(cls)
    return cls
