"""Times `opconform check` against its peers, in turns, and prints the table of docs/check.md.

python benchmarks/check_model.py [JOB]... [--repeats N]

It downloads Xenova/all-MiniLM-L6-v2 once, as the tests do.
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from speed import HERE, OPCONFORM, Job, compare

sys.path.append(str(HERE.parent / "tests"))
from support.models import downloaded, layers

CHECK = (*OPCONFORM, "check", "-b", "onnxruntime-cpu")


def minilm(folder: Path) -> Job:
    model, inputs = downloaded("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), folder / "tokens.npz"
    mask = np.ones((2, 32), np.int64)
    mask[1, 24:] = 0
    ids = np.random.default_rng(0).integers(1_000, 30_000, mask.shape)
    np.savez(inputs, input_ids=ids, attention_mask=mask, token_type_ids=0 * mask)
    peer = (str(HERE / "peer_reference_model.py"), str(model), str(inputs))
    target = f"at most 8, under {4 * model.stat().st_size / 1e6 + 1000:,.0f} MB"
    return Job((*CHECK, str(model), "--inputs", str(inputs)), peer, target)


def tenfold(folder: Path) -> Job:
    """Models of 3,000 and of 300 nodes."""
    for count in (500, 50):
        onnx.save(layers(count), folder / f"{count}.onnx")
    return Job((*CHECK, str(folder / "500.onnx")), (*CHECK, str(folder / "50.onnx")), "at most 10")


if __name__ == "__main__":
    compare({"minilm": minilm, "tenfold": tenfold}, __doc__)
