"""A package index in a folder, which the real installers can read."""

import os
import zipfile
from pathlib import Path

import numpy as np


def publish(index, name, version, files, requires=(), tag="py3-none-any"):
    stem = f"{name.replace('-', '_')}-{version}"
    metadata = [f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}", *(f"Requires-Dist: {r}" for r in requires)]
    files = {
        **files,
        f"{stem}.dist-info/METADATA": "\n".join(metadata) + "\n",
        f"{stem}.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
    }
    files[f"{stem}.dist-info/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{stem}.dist-info/RECORD"])
    (index / name).mkdir(exist_ok=True)
    with zipfile.ZipFile(index / name / f"{stem}-{tag}.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    links = [f'<a href="{wheel.name}">{wheel.name}</a>' for wheel in (index / name).glob("*.whl")]
    (index / name / "index.html").write_text("\n".join(links))


def lend_numpy(index, borrowed):
    """Publishes a numpy that only points at the one installed here."""
    for folder in Path(np.__file__).parents[1].glob("numpy*"):
        if folder.suffix != ".dist-info":
            (borrowed / folder.name).symlink_to(folder)
    publish(index, "numpy", "2.0", {"borrowed.pth": str(borrowed)})


def use_index(index, tmp_path, monkeypatch):
    """Points every installer at this index alone."""
    for name in [name for name in os.environ if name.startswith(("UV_", "PIP_")) or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    variables = {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": index.as_uri(),
        "UV_NO_CONFIG": "1",
        "UV_PYTHON_DOWNLOADS": "never",
        "UV_HTTP_RETRIES": "0",
        "UV_CACHE_DIR": str(tmp_path / "uv"),
        "OPCONFORM_CACHE_DIR": str(tmp_path / "my cache"),
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
