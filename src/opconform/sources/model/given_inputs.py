"""Reads the inputs that a user gives for a model, and holds them against what it takes."""

import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from onnx import TensorProto, ValueInfoProto

from opconform import dtypes, limits, strings
from opconform.adapter import Array, dtype_name
from opconform.errors import InputError, suggest
from opconform.graph.case import Inputs
from opconform.graph.value_types import declared_shape, declared_type
from opconform.sources.model.external_data import array_of, check_size, is_external
from opconform.sources.model.loading import Model


def input_dtype(value: ValueInfoProto) -> str:
    try:
        if value.type.HasField("tensor_type"):
            return declared_type(value.type)
    except ValueError:
        pass
    raise InputError(f"the model's input '{value.name}' is not a tensor of a known dtype, and only those can be fed")


def _from_npz(path: Path) -> dict[str, Array]:
    if not zipfile.is_zipfile(path):
        raise ValueError("it is not an .npz file, as numpy.savez writes one, with an array for each input's name")
    arrays = {}
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            name = member.removesuffix(".npy")
            with archive.open(member) as file:
                is_first = np.lib.format.read_magic(file) == (1, 0)
                read_header = np.lib.format.read_array_header_1_0 if is_first else np.lib.format.read_array_header_2_0
                shape, _, dtype = read_header(file)
                if dtype.hasobject:
                    raise ValueError(f"'{name}' is a pickled array, which could run code, so it is not loaded")
                check_size(name, (*shape, max(dtype.itemsize // 8, 1)), limits.COMPUTED_ELEMENTS)
                file.seek(0)
                arrays[name] = np.lib.format.read_array(file, allow_pickle=False)
    return arrays


def _numbered(folder: Path, pattern: str) -> list[tuple[int, Path]]:
    return sorted((int(found[1]), path) for path in folder.iterdir() if (found := re.fullmatch(pattern, path.name)))


def _from_folder(folder: Path, model: Model) -> dict[str, Array]:
    """A tensor stands for the input whose name it has. Without a name, it goes by its number."""
    arrays, needed = {}, [value.name for value in model.needed_inputs]
    for number, path in _numbered(folder, r"input_([0-9]+)\.pb"):
        try:
            tensor = TensorProto.FromString(path.read_bytes())
        except DecodeError:
            raise ValueError(f"{path.name} is not an ONNX tensor") from None
        if is_external(tensor):
            raise ValueError(f"{path.name} refers to external data, which an input may not")
        if not tensor.name and number >= len(needed):
            raise ValueError(f"the model has no input for {path.name}")
        check_size(path.name, tensor.dims, limits.COMPUTED_ELEMENTS)
        arrays[tensor.name or needed[number]] = array_of(tensor)
    if needed and not arrays:
        raise ValueError("the folder has no file such as input_0.pb")
    return arrays


def read_inputs(path: Path, model: Model) -> list[Inputs]:
    """From an .npz file, a folder in ONNX's `test_data_set_N` layout, or a folder of such folders."""
    try:
        if not path.is_dir():
            path.stat()
            return [checked_inputs(_from_npz(path), model)]
        folders = [folder for _, folder in _numbered(path, r"test_data_set_([0-9]+)")] or [path]
        return [checked_inputs(_from_folder(folder, model), model) for folder in folders]
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", error.filename or path) from None
    except InputError as error:
        raise InputError(error.cause, path) from None
    except (ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(str(error), path) from None


def _checked(value: ValueInfoProto, given: Any) -> Array:
    dtype, shape = input_dtype(value), declared_shape(value.type)
    try:
        array = np.asarray(given)
        check_size(value.name, array.shape, limits.COMPUTED_ELEMENTS)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"the input '{value.name}' cannot be used: {error}") from None
    array = strings.stored(array)
    if dtype_name(array).startswith("void") and dtype in ("bfloat16", *dtypes.NARROW):
        # An .npz file holds these as bare bytes.
        array = array.view(dtypes.storage(dtype)) if array.itemsize == dtypes.storage(dtype).itemsize else array
    if dtype_name(array) != dtype:
        raise InputError(f"the input '{value.name}' is {dtype_name(array)}, but the model takes {dtype}")
    if shape is not None and (
        len(shape) != array.ndim
        or any(isinstance(size, int) and size != own for size, own in zip(shape, array.shape, strict=True))
    ):
        taken = ", ".join(str(size) or "?" for size in shape)
        raise InputError(f"the input '{value.name}' has the shape {list(array.shape)}, but the model takes [{taken}]")
    return np.array(array, array.dtype.newbyteorder("="), order="C")


def checked_inputs(given: Mapping[str, Any], model: Model) -> Inputs:
    """In the model's order."""
    declared = {value.name: value for value in model.skeleton.graph.input}
    for name in [name for name in given if name not in declared]:
        raise InputError(f"the model has no input '{name}'. {suggest(str(name), declared)}")
    for value in [value for value in model.needed_inputs if value.name not in given]:
        raise InputError(f"the input '{value.name}' is not given")
    return {name: _checked(value, given[name]) for name, value in declared.items() if name in given}


def check_dimensions(sizes: Mapping[str, int], model: Model, given: list[Inputs]) -> None:
    """Each name must be that of a free dimension, and agree with any inputs that were given."""
    shapes = {value.name: declared_shape(value.type) or () for value in model.needed_inputs}
    known = {size for shape in shapes.values() for size in shape if isinstance(size, str) and size}
    for name, size in sizes.items():
        if name not in known:
            raise InputError(f"--dim {name}: the model's inputs have no such free dimension. {suggest(name, known)}")
        if size < 0:
            raise InputError(f"--dim {name}={size}: a size cannot be negative")
    for inputs in given:
        for tensor, shape in shapes.items():
            for free, own in zip(shape, inputs[tensor].shape, strict=False):
                if isinstance(free, str) and sizes.get(free, own) != own:
                    raise InputError(f"--dim {free}={sizes[free]}: in the input '{tensor}' that size is {own}")
