"""The names by which baselines and comparisons pair backends."""

import os
from pathlib import Path

from opconform.results.model import BackendInfo
from opconform.text import decoded_as_utf8


def backend_key(info: BackendInfo) -> str:
    """Name and options, whatever the version, and however the options were spelt or ordered."""
    # `onnx:MODULE` carries its module as an option, which the name already says.
    given = sorted(name for name, text in info.options.items() if not info.name.endswith(f":{text}"))
    values = [info.settings.get(name, info.options[name]) for name in given]
    spelt = [str(value).lower() if isinstance(value, bool) else str(value) for value in values]
    options = (f"{name}={value}" for name, value in zip(given, spelt, strict=True))
    return decoded_as_utf8(",".join([info.name, *options]))


def key_identity(key: str, folder: Path = Path()) -> str:
    """Equal for keys that spell one adapter's path differently, as `toy.py` and `./toy.py` do. It is never stored.

    A relative path starts from `folder`.
    """
    name, comma, options = key.partition(",")
    written, colon, choice = name.partition(":")
    if "\0" in written:
        return key
    in_this_locale = os.fsdecode(written.encode(errors="backslashreplace"))
    path = Path(os.path.realpath(folder / os.path.expanduser(in_this_locale)))  # noqa: PTH111 (pathlib raises for `~nobody`)
    return f"{path.parent if path.name == 'adapter.py' else path}{colon}{choice}{comma}{options}"


def backend_identity(info: BackendInfo) -> str:
    return key_identity(backend_key(info))
