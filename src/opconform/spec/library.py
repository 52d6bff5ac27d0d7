"""The specs at hand: those that ship with the suite, and the user's."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from opconform.errors import InputError, suggest
from opconform.resources import bundled
from opconform.spec.spec import Spec
from opconform.spec.structure import check_structure
from opconform.yamlfile import read_yaml


def load_spec(path: Path) -> Spec:
    spec = Spec(read_yaml(path))
    check_structure(spec)
    return spec


def spec_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the YAML files directly in the folders named."""
    files: dict[Path, Path] = {}
    for path in paths:
        found = [path]
        if path.is_dir():
            found = sorted(each for each in path.iterdir() if each.suffix.lower() in (".yaml", ".yml"))
            if not found:
                raise InputError("the folder has no .yaml files", path)
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


@cache
def fold(op: str) -> str:
    """One key for `ThresholdedRelu`, `thresholded_relu` and the like."""
    return "".join(c for c in op.lower() if c not in "_- ")


class Library:
    """A shipped spec is read only when needed, so its file is named after its op. A user's replaces it."""

    def __init__(self, user_paths: Sequence[Path] = (), shipped: Path | None = None) -> None:
        self._paths = {fold(path.stem): path for path in spec_files([shipped or bundled("specs")])}
        self._loaded: dict[str, Spec] = {}
        for path in spec_files(user_paths):
            spec = load_spec(path)
            if twin := self._loaded.get(fold(spec.op)):
                raise spec.document.error(f"{spec.op} is also defined in {twin.document.path}", "op")
            self._loaded[fold(spec.op)] = spec
        self.user_specs = list(self._loaded.values())

    def __contains__(self, op: str) -> bool:
        return fold(op) in self._loaded or fold(op) in self._paths

    def __getitem__(self, op: str) -> Spec:
        if (key := fold(op)) not in self._loaded:
            if key not in self._paths:
                raise InputError(f"unknown op '{op}'. {suggest(op, self.ops)}")
            self._loaded[key] = load_spec(self._paths[key])
        return self._loaded[key]

    @property
    def ops(self) -> list[str]:
        names = {key: path.stem for key, path in self._paths.items()}
        return sorted((names | {key: spec.op for key, spec in self._loaded.items()}).values())
