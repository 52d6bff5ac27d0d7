"""The name by which baselines and comparisons pair backends."""

from opconform.results.model import BackendInfo


def backend_key(info: BackendInfo) -> str:
    """Name and options, whatever the version, and however the options were spelt or ordered."""
    # `onnx:MODULE` carries its module as an option, which the name already says.
    given = sorted(name for name, text in info.options.items() if not info.name.endswith(f":{text}"))
    values = [info.settings.get(name, info.options[name]) for name in given]
    spelt = [str(value).lower() if isinstance(value, bool) else str(value) for value in values]
    return ",".join([info.name, *(f"{name}={value}" for name, value in zip(given, spelt, strict=True))])
