"""Packs on real JAX. A pass in a pack is not repeated, so a pack must run the machine code that a case gets alone."""

import contextlib
import random
import re
import struct
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from opconform.adapter import BadOption, Constant, Value
from opconform.backends.lowering import Declined, lower
from opconform.backends.mapping import read_mapping
from opconform.engine.packing import may_be_packed
from opconform.sources.catalogue.selection import Selection, select
from opconform.worker.execute import declined_dtypes
from support.shipped import ROOT, shipped, started

jax = pytest.importorskip("jax")

ALWAYS = ("Clip", "Pow")
THOROUGHLY = (
    *("ThresholdedRelu", "Add", "Div", "Mod", "Mul", "Max", "Sum", "Where", "Equal", "BitShift", "Cast", "BitCast"),
    *("Identity", "Elu", "Gelu", "Mish", "Softplus", "Sigmoid", "Tanh", "Acosh", "Erf", "Round", "Expand"),
)
_PROGRAM_BITS, _LOADED = 1, 2


def start(**options):
    return started(shipped("jax", "adapter").JaxCpu, **options)


@pytest.fixture(scope="module")
def lowered(library):
    mapping = read_mapping(ROOT / "backends/jax/mapping.yaml")
    adapter = start()

    def cases(*patterns, seed=None):
        suite = select(Selection(cases=patterns), library)
        plans = suite.plans if seed is None else random.Random(seed).sample(suite.plans, len(suite.plans))
        for case in filter(may_be_packed, map(suite.build, plans)):
            with contextlib.suppress(Declined):
                if not declined_dtypes(adapter, case.program):
                    yield replace(case, program=lower(case, library, mapping, adapter.extensions))

    return cases


def machine_code(executable):
    """Of each ELF object in a serialised executable, the sections that are loaded: its code and its numbers."""
    for start in re.finditer(b"\x7fELF\x02\x01", executable):
        elf = executable[start.start() :]
        table, count = struct.unpack_from("<Q12xH", elf, 0x28)
        sections = [struct.unpack_from("<4xIQ8xQQ", elf, table + 64 * place) for place in range(count)]
        yield tuple(
            elf[at : at + size] for kind, flags, at, size in sections if kind == _PROGRAM_BITS and flags & _LOADED
        )


@pytest.fixture
def compiled(monkeypatch):
    """For each module that XLA compiles, the machine code of its kernels."""
    from jax._src import compiler

    modules, real = [], compiler.backend_compile_and_load

    def spy(backend, *arguments, **keywords):
        executable = real(backend, *arguments, **keywords)
        modules.append(set(machine_code(backend.serialize_executable(executable))))
        return executable

    monkeypatch.setattr(compiler, "backend_compile_and_load", spy)
    return modules


def answers(adapter, cases):
    runs = [(runner, inputs) for case in cases for runner in [adapter.compile(case.program)] for inputs in case.runs]
    return [[(array.dtype, array.shape, array.tobytes()) for array in runner(dict(inputs))] for runner, inputs in runs]


def packed(adapter, cases):
    adapter.pack([case.program for case in cases])
    return [case for case in cases if adapter.is_packed(case.program)]


@pytest.mark.parametrize("op", [*ALWAYS, *(pytest.param(op, marks=pytest.mark.thorough) for op in THOROUGHLY)])
def test_a_pack_runs_the_machine_code_that_each_case_gets_alone(op, lowered, compiled, thorough):
    adapter = start()
    drawn = (case for case in lowered(f"{op}/*", seed=op) if not case.program.dimensions)
    cases = packed(adapter, list(islice(drawn, 16 if thorough else 6)))
    in_a_pack, kernels = answers(adapter, cases), set().union(*compiled)
    assert adapter.pack_size > 1, "if the rest of this test holds on this release, add it to those that pack"
    assert len(compiled) < len(cases)
    compiled.clear()
    adapter.pack([cases[0].program])
    assert answers(adapter, cases) == in_a_pack
    assert len(compiled) > 1
    assert set().union(*compiled) == kernels
    assert kernels or op == "Identity"


@pytest.mark.parametrize(
    "pattern",
    [
        "Transpose/*/float64/every-dtype/*",  # a tuple of results gets other layouts
        "Softmax/13/float32/*/2x3x4x5",  # its kernels may overwrite each other's results
        "ReduceMean/18/float32/all/*",
        "Print/1/float32/*/effect",
        "Shape/25/float32/*",
        "Clip/13/float32/*/gradient",
    ],
)
def test_what_company_could_change_is_built_alone(pattern, lowered, compiled):
    cases = list(islice(lowered(pattern), 3))
    assert len(cases) > 1
    assert packed(start(), cases) == compiled == []


def test_a_program_is_compiled_once_for_all_its_versions_and_again_when_it_is_asked_for_alone(lowered, compiled):
    adapter = start()
    new, old = (list(lowered(f"Clip/{version}/float[36]?/both/fed/len259")) for version in (13, 12))
    for cases in (new, old):
        assert len(packed(adapter, cases)) == 2
        answers(adapter, cases)
        assert len(compiled) == 1
    for cases in (new[:1], old[:1]):
        assert packed(adapter, cases) == []
        answers(adapter, cases)
        assert len(compiled) == 2


def test_a_size_that_the_pack_did_not_foresee_is_compiled_when_it_comes(lowered, compiled):
    adapter = start()
    cases = list(lowered("Neg/13/float32/*/dynamic", "Neg/13/float32/*/len3"))
    assert packed(adapter, cases) == cases
    expected = [[(x.dtype, x.shape, (-x).tobytes())] for case in cases for run in case.runs for x in run.values()]
    assert answers(adapter, cases) == expected
    assert len(compiled) == 2  # the module has the least and the greatest of three sizes


def written(case, source, *constants):
    inputs = (Value("x", "float32", (3,)),)
    program = replace(case.program, source=source, inputs=inputs, constants=tuple(Constant("c", c) for c in constants))
    return replace(case, program=program, runs=({"x": np.float32([1, 2, 3])},))


def test_constants_tell_programs_apart_and_equal_ones_share_no_module(lowered, compiled):
    (case,) = lowered("Neg/13/float32/*/len3")
    adapter = start()
    sources = ("def model(x, c): return [x * c]", "def model(x, c): return [c * x]")
    zeros = np.zeros(3, np.float32)
    cases = [written(case, source, constant) for source in sources for constant in (zeros, -zeros)]
    assert packed(adapter, cases) == cases
    assert [outputs[0][2] for outputs in answers(adapter, cases)] == [zeros.tobytes(), (-zeros).tobytes()] * 2
    assert len(compiled) == 2


def test_a_program_that_cannot_be_traced_fails_by_itself(lowered):
    (case,) = lowered("Neg/13/float32/*/len3")
    adapter = start()
    bad, *good = (written(case, f"def model(x): return [{call}]") for call in ("x.reshape(2)", "-x", "x + x"))
    assert packed(adapter, [bad, *good]) == good
    with pytest.raises(TypeError, match="cannot reshape"):
        answers(adapter, [bad])


def test_nothing_is_packed_without_jit_or_on_a_release_that_was_not_compared(monkeypatch):
    assert start(jit=False).pack_size == start(pack=1).pack_size == 1
    monkeypatch.setattr(jax, "__version_info__", (0, 4, 30))
    assert start().pack_size == 1
    with pytest.raises(BadOption, match="at least 1"):
        start(pack=0)


def test_one_source_in_many_shapes_does_not_pile_up(lowered, compiled, monkeypatch):
    monkeypatch.setattr(shipped("jax", "adapter"), "_KEPT_FUNCTIONS", 2)
    adapter = start(pack=1)
    cases = list(lowered(*(f"Neg/13/float32/*/len{length}" for length in (1, 3, 16))))
    answers(adapter, [*cases, cases[-1]])
    assert len(compiled) == 3
    answers(adapter, cases[:1])
    assert len(compiled) == 4
