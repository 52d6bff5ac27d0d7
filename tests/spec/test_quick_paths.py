"""The quick ways through integers and YAML give what the general ones do."""

import itertools

import numpy as np
import pytest
from ruamel.yaml import YAML

from opconform.floating_point import silently
from opconform.resources import bundled
from opconform.spec import numbers, reals
from opconform.spec.operators import OPERATORS
from opconform.yamlfile import read_yaml

EDGES = [0, 1, -1, 2, -7, 2**31, 2**62, 2**63 - 1, -(2**63), 2**63, 2**64 - 1, 2**70]


@pytest.mark.parametrize("sign", ["+", "-", "*", "//", "%"])
def test_single_integers_compute_as_lists_of_them_do(sign):
    for a, b in itertools.product(EDGES, repeat=2):
        with silently():
            single, listed = (OPERATORS[sign](np.array(a, ndmin=n), np.array(b, ndmin=n)) for n in (0, 1))
        assert ([single.item()], single.dtype) == (listed.tolist(), listed.dtype), (a, b)


def test_integer_powers_are_exact_on_both_sides_of_int64():
    pairs = [*itertools.product([0, 1, -1, 2, -2, 3], [0, 1, 39, 40, 62, 63]), (3037000499, 2), (3037000500, 2)]
    for base, exponent in pairs:
        with silently():
            assert OPERATORS["**"](np.array([base]), np.array([exponent])).tolist() == [base**exponent]


@pytest.mark.parametrize(("dtype", "digits"), [("float32", 24), ("bfloat16", 8)])
def test_a_large_integer_is_rounded_once(dtype, digits):
    ties = [2**top + odd * 2 ** (top - digits) for top in (53, 54, 62, 63) for odd in (1, 3)]
    near = [tie + step for tie in ties for step in (-1, 0, 1, 2**11)] + [2**64 - 1, 5]
    signed = [sign * value for value in near if value < 2**63 for sign in (1, -1)] + [-(2**63)]
    for values, kind in ((near, np.uint64), (signed, np.int64)):
        quick, general = (numbers.narrow(np.array(values, held), dtype) for held in (kind, object))
        assert quick.tobytes() == general.tobytes()


def test_integers_past_64_bits_wrap_alone_as_they_do_beside_floats():
    alone, beside = (numbers.narrow(np.array([*EDGES, *more], object), "int64") for more in ([], [0.5]))
    assert alone.tolist() == beside[:-1].tolist() == [(edge + 2**63) % 2**64 - 2**63 for edge in EDGES]


def test_mpmath_numbers_are_finite_as_mpmath_says():
    context = reals.mp()
    values = [*map(context.mpf, ("0", "-1e9999", "1e-9999", "inf", "-inf", "nan")), 0.0, np.inf, np.nan, 10**400]
    assert list(map(reals.is_finite, values)) == [bool(context.isfinite(value)) for value in values]


def test_precise_results_are_the_same_where_elements_repeat():
    x = np.resize([0.0, -0.0, 1e-300, 0.1, 3.0, np.inf, np.nan], (20, 15))
    y = np.resize([1, 3, -7], 15)

    def computed(x):
        with silently(), reals.precisely():
            return OPERATORS["*"](OPERATORS["/"](x, y), OPERATORS["+"](x, x))

    assert repr(computed(x).tolist()) == repr([computed(row).tolist() for row in x])


def test_shipped_files_read_as_yaml_says(thorough):
    paths = [path for folder in ("specs", "cases", "backends") for path in sorted(bundled(folder).rglob("*.yaml"))]
    for path in [path for path in paths if "baseline" not in path.name][:: 1 if thorough else 40]:
        assert repr(read_yaml(path).data) == repr(YAML(typ="safe", pure=True).load(path)), path


def test_a_shipped_file_still_knows_its_lines():
    path = bundled("specs") / "Clip.yaml"
    assert path.read_text().splitlines()[read_yaml(path).place("meaning", "raised").line - 1].startswith("  raised:")
