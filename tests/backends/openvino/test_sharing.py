"""On real OpenVINO, a case gives the same bytes in a pack, in a model that is used again, and compiled by itself."""

import json
import pickle
import subprocess
import sys
from importlib.util import find_spec

import pytest

from opconform.backends.driver import Driver
from opconform.backends.lowering import lower
from opconform.backends.registry import resolve
from opconform.engine.packing import may_be_packed, same_answers
from opconform.errors import InputError
from opconform.sources.catalogue.selection import Selection, select
from support.commands import ROOT

pytestmark = pytest.mark.skipif(not find_spec("openvino"), reason="openvino is not installed")

# Each line has models that differ in one thing only, which a key that left it out would mix up.
PACKED = (
    "Elu/*/float32/*/values",  # an attribute, and the version
    "Clip/1[23]/float32/*zero*/constant/len259",  # a constant, down to the sign of a zero
    "Cast/13/float16-*int8/default/plain/values",  # the output's type
    "Where/16/int32/*/*/len[13]",  # a shape
    "ReduceSum/13/float32/last/constant/*x[03]",  # an axis of no elements
    "ArgMax/13/float32/default/*/*3*",
)
ALONE = (
    "Elu/22/float32/alpha0.3/attribute/dynamic",
    "Celu/28/bfloat16/alpha0.3/attribute/len[13]",  # the frontend fails
    "Clip/13/float32/nan-max/constant/len259",  # the plugin fails, and with it the first pack that holds this
    "ReduceSum/13/float32/inner/fed/2x3x4x5",
)


@pytest.fixture(scope="module")
def drivers():
    with Driver(resolve("openvino-cpu")) as sharing, Driver(resolve("openvino-cpu,pack=1")) as separate:
        if sharing.greeting.pack_size == 1:
            pytest.skip("this release of OpenVINO compiles each case by itself")
        yield sharing, separate


def cases_of(library, every=1, **selection):
    suite = select(Selection(**selection), library)
    plans = [plan for place, plan in enumerate(suite.plans) if place // 16 % every == 0]
    return list(filter(may_be_packed, map(suite.build, plans)))


def differing(cases, observed, expected):
    return [
        case.id
        for case, one, other in zip(cases, observed, expected, strict=True)
        if not (same_answers(one, other) or one.status == other.status != "ran")
    ]


def test_sharing_changes_no_byte(drivers, library):
    sharing, separate = drivers
    assert all(cases_of(library, cases=(glob,)) for glob in PACKED + ALONE)
    packed, alone = cases_of(library, cases=PACKED), cases_of(library, cases=ALONE)
    cases = packed + alone
    expected, together = list(separate.observe(cases, library)), list(sharing.observe(cases, library))
    one_by_one = [observation for case in cases for observation in sharing.observe([case], library)]
    assert differing(cases, together, expected) == differing(cases, one_by_one, expected) == []
    assert all(observation.built_alone for observation in together[len(packed) :])
    in_packs = {case.op for case, observation in zip(cases, together, strict=True) if not observation.built_alone}
    assert in_packs == {case.op for case in packed}
    assert not any(observation.retried for observation in together)


@pytest.mark.usefixtures("drivers")
def test_a_pack_has_the_kernels_of_its_members(library, thorough):
    cases = cases_of(library, every=60, profile="all@1") if thorough else cases_of(library, cases=PACKED[::2])
    programs = [lower(case, library, None, ()) for case in cases if not case.program.extension and case.op != "Print"]
    script = [sys.executable, ROOT / "tests/support/openvino_kernels.py"]
    printed = subprocess.run(script, input=pickle.dumps(programs), capture_output=True, check=True).stdout
    together, alone = zip(*map(json.loads, printed.splitlines()), strict=True)
    assert len(together) >= 3 and together == alone


@pytest.mark.thorough
def test_packs_change_no_byte_across_the_ops(drivers, library):
    sharing, separate = drivers
    cases = cases_of(library, every=120, profile="all")
    together = list(sharing.observe(cases, library))
    packed = {case.id: (case, one) for case, one in zip(cases, together, strict=True) if not one.built_alone}
    cases, together = zip(*(pair for pair in packed.values() if pair[1].attempted), strict=True)
    assert len(cases) > 100
    assert differing(cases, together, separate.observe(cases, library)) == []


def test_sixteen_bits_are_never_packed():
    with Driver(resolve("openvino-cpu,precision=bf16")) as driver:
        assert driver.greeting.pack_size == 1


def test_a_pack_of_nothing_is_refused():
    with pytest.raises(InputError, match="'pack' is how many programs"):
        Driver(resolve("openvino-cpu,pack=0"))
