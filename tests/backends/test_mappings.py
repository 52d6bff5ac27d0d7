"""A sample of each mapped general op's cases passes on torch and JAX, and builds on TensorRT-RTX."""

import importlib
import re
from contextlib import ExitStack, suppress
from functools import cache
from importlib.util import find_spec
from itertools import islice
from zlib import crc32

import jinja2
import numpy as np
import pytest

from opconform.backends.driver import Driver
from opconform.backends.lowering import Declined, lower
from opconform.backends.mapping import read_mapping
from opconform.backends.registry import resolve
from opconform.engine.examiner import examine_observation
from opconform.sources.catalogue.selection import Selection, select
from support.shipped import ROOT

FOLDERS = ("torch", "jax", "tensorrt")
MAPPINGS = {folder: read_mapping(ROOT / "backends" / folder / "mapping.yaml") for folder in FOLDERS}
# The cases on which the runtime may differ from ONNX, most of which docs/discrepancies.md describes.
DIFFERENCES = {
    "torch": [
        "^TopK/.*(ties|large/|level|every-dtype)",
        "^Range/.*/(away|just-behind)",
        "^SpaceToDepth/.*no-",
        "^Pad/.*(short-axes|past-the-axis)",
        "^(GatherElements|Scatter|ScatterElements)/.*(negative|mixed)",
        "Pool/.*/last-window/",
        "^LpPool/.*(ceil-mode1|rounded-up)",
        "^Attention/.*(/masks/|/values/|cap|causal1|mode[12])",
        "^Dropout/.*empty",
    ],
    "jax": [
        "^Trilu/.*(least|greatest)",
        "^Resize/.*/special-values/",
        "Normalization/.*/values/",
        "^TopK/.*(/every-dtype/|zeros)",
        "^Attention/.*/(masks|lengths|values|windows)/",
    ],
    "tensorrt": ["Pool/.*/last-window/", "^Squeeze/.*(twice|repeat)"],
}
# torch gathers and scatters by no negative index, and a case's id need not say that it has one.
NEGATIVE_INDEX = r"index -\d+ is out of bounds"
# Runtimes lack some dtypes, and differ on empty tensors and special values.
UNCOMMON = ["/changing/", "/pinned/", "-int16", "-uint", "-string", "float[468]_", "int[24]\\b"]
BUILT = "the engine was built and not executed, because there is no GPU"


def ops_of(folder):
    files = sorted((ROOT / "backends" / folder).glob("mapping-*.yaml"))
    general = [file for file in files if not file.stem.endswith(("elementwise", "reductions"))]
    return [op for file in general for op in read_mapping(file).ops]


@cache
def suite_of(op, library):
    return select(Selection(ops=(op,), dtypes=("int8" if op == "DequantizeLinear" else "float32",)), library)


def sample(folder, op, library, count):
    """Cases that the mapping takes, with their programs, from all over the op's families."""

    def mapped():
        suite = suite_of(op, library)
        for plan in sorted(suite.plans, key=lambda plan: crc32(plan.id.encode())):
            if not re.search("|".join([*DIFFERENCES[folder], *UNCOMMON]), plan.id):
                with suppress(Declined):
                    case = suite.build(plan)
                    yield case, lower(case, library, MAPPINGS[folder], ())

    chosen = list(islice(mapped(), count))
    assert chosen, f"no case of {op} reaches {folder}"
    return chosen


@pytest.fixture(scope="module")
def verdicts(library):
    """Each backend starts once."""
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUDA_VISIBLE_DEVICES", "")
        started = cache(lambda backend: stack.enter_context(Driver(resolve(backend))))

        def judge(backend, chosen):
            driver, cases = started(backend), [case for case, _ in chosen]
            seen = zip(cases, driver.observe(cases, library), strict=True)
            return {
                case.id: examine_observation(case, observation, library, driver.greeting.mapping).verdict
                for case, observation in seen
            }

        yield judge


@pytest.mark.parametrize(
    ("folder", "op"),
    [
        *(("torch", op) for op in ops_of("torch")),
        *(pytest.param("jax", op, marks=[pytest.mark.thorough] * (n % 6 > 0)) for n, op in enumerate(ops_of("jax"))),
    ],
)
def test_a_sample_passes(verdicts, library, thorough, folder, op):
    if not find_spec(folder):
        pytest.skip(f"{folder} is not installed")
    count = {"torch": 5, "jax": 3}[folder] * (5 if thorough else 1)
    judged = verdicts(f"{folder}-cpu", sample(folder, op, library, count))
    wrong = {case: each for case, each in judged.items() if each.outcome not in ("pass", "unjudged")}
    assert [case for case, each in wrong.items() if not (each.allowed or re.search(NEGATIVE_INDEX, each.message))] == []
    assert any(each.outcome == "pass" for each in judged.values())


needs_tensorrt = pytest.mark.skipif(not find_spec("tensorrt_rtx_bindings"), reason="run scripts/nvidia-wheels")


@needs_tensorrt
@pytest.mark.parametrize("op", ops_of("tensorrt"))
def test_a_sample_builds_with_the_right_dtypes_and_shapes(verdicts, library, op):
    judged = verdicts("tensorrt-rtx", sample("tensorrt", op, library, 8))
    assert {case: each for case, each in judged.items() if each.failed} == {}
    assert any(each.message == BUILT for each in judged.values())


@pytest.fixture(scope="module")
def builder():
    trt = importlib.import_module("tensorrt_rtx" if find_spec("tensorrt_rtx") else "tensorrt_rtx_bindings")
    logger = trt.Logger(trt.Logger.ERROR)
    return trt, trt.Builder(logger), logger


@needs_tensorrt
@pytest.mark.parametrize("op", ops_of("tensorrt"))
def test_a_findings_script_has_the_layers_that_the_mapping_calls(builder, library, op):
    trt, builder, _ = builder
    template = jinja2.Template((ROOT / "backends/tensorrt/reproduce-layers.py.jinja").read_text())
    types = {
        "float32": trt.float32,
        "float16": trt.float16,
        "bool": trt.bool,
        "int8": trt.int8,
        "int32": trt.int32,
        "int64": trt.int64,
    }
    checked = 0
    for _, program in sample("tensorrt", op, library, 8):
        ends = [*program.inputs, *program.outputs]
        if program.dimensions or not {value.dtype for value in ends} <= set(types):
            continue
        network = builder.create_network(1 << int(trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
        names = {each: name for name, each in types.items()}
        scope = {"trt": trt, "np": np, "network": network, "TYPES": types, "NAMES": names}
        exec(template.render(source=program.source), scope)
        inputs = {
            value.name: network.add_input(value.name, types[value.dtype], value.shape) for value in program.inputs
        }
        outputs = program.function(scope, lambda array: array)(**inputs)
        assert [(names[each.dtype], len(each.shape)) for each in outputs] == [
            (value.dtype, len(value.shape)) for value in program.outputs
        ]
        checked += 1
    assert checked
