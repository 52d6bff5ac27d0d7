"""Names the processor's instruction set. Runtimes choose their kernels by it, so a failure may need it."""

from __future__ import annotations

import os
import platform
import re
from pathlib import Path

INSTRUCTION_SET = "instruction_set"
"""Its key in a backend's details."""

_CPUINFO = Path("/proc/cpuinfo")
# Those that runtimes have kernels of their own for, on x86 and on Arm.
_EXTENSIONS = (
    "avx2 avx_vnni avx512f avx512_vnni avx512_bf16 avx512_fp16 amx_bf16 amx_int8 amx_fp16 "
    "asimd asimdhp asimddp i8mm bf16 sve sve2 sme"
)
_LIMITS = ("ONEDNN_MAX_CPU_ISA", "DNNL_MAX_CPU_ISA", "ATEN_CPU_CAPABILITY", "MKL_ENABLE_INSTRUCTIONS")


def instruction_set() -> str:
    """As in `x86_64 avx2 avx512f`, and then any variable that keeps a runtime to less."""
    described = _CPUINFO.read_text(encoding="ascii", errors="replace") if _CPUINFO.exists() else ""
    listed = re.search(r"(?m)^(?:flags|Features)\s*:(.*)", described)
    present = listed[1].split() if listed else []
    limits = [f"{name}={os.environ[name]}" for name in _LIMITS if os.environ.get(name)]
    return " ".join([platform.machine(), *(name for name in _EXTENSIONS.split() if name in present), *limits])
