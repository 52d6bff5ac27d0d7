"""The list of an environment's files, by which later damage to it is seen."""

import json
import os
from pathlib import Path

_INVENTORY = "inventory.json"


def take_inventory(folder: Path) -> None:
    sizes = {
        os.path.relpath(path := Path(parent, name), folder): path.lstat().st_size
        for parent, _, names in os.walk(folder)
        for name in names
        if not name.endswith(".pyc")  # Python rewrites these
    }
    (folder / _INVENTORY).write_text(json.dumps({"format": 1, "sizes": sizes}), encoding="ascii")


def damage(folder: Path) -> str | None:
    """The first thing found wrong with an environment. Of one with no inventory, only the interpreter is checked."""
    python = folder / "bin" / "python"
    if not (python.is_file() and python.stat().st_size and os.access(python, os.X_OK)):
        return "its interpreter is gone"
    try:
        sizes = dict(json.loads((folder / _INVENTORY).read_bytes())["sizes"])
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        return f"{_INVENTORY} cannot be read"
    for name, size in sizes.items():
        try:
            if os.lstat(f"{folder}/{name}").st_size != size:
                return f"{name} has changed"
        except (FileNotFoundError, NotADirectoryError):
            return f"{name} is missing"
    return None
