"""The kernels for text and images, against Python's own and Pillow."""

import io
import re
from itertools import product

import numpy as np
import pytest

from opconform import strings
from opconform.spec.kernels import KERNELS
from opconform.spec.kernels.image_files import ENCODINGS, image_pixels, sample_pixels

WORDS = ["".join(letters) for length in range(5) for letters in product("ab ", repeat=length)]
ATOMS = ("a", ".", "[^a]", r"\w", "(a|b )", "(a*|b)", "(?:ab?)")
REPEATS = ("", "*", "+?", "?", "{2}", "{0,2}", "{2,}")


def test_the_matcher_agrees_with_python_where_their_syntax_does():
    pieces = list(map("".join, product(ATOMS, REPEATS)))
    for pattern in map("".join, product(pieces, ("", "b*", r"\b.", "|^b$"))):
        expected = [re.fullmatch(pattern, word) is not None for word in WORDS]
        assert KERNELS["full_match"](strings.handles(WORDS), pattern).tolist() == expected, pattern


@pytest.mark.parametrize(
    "pattern",
    [
        r"(a)\1",
        "(?=a)",
        r"\pL",
        "[[:alpha:]]",
        "a**",
        "a{,2}",
        "a{3,2}",
        "(a{40}){40}",
        "(a",
        "a)",
        "[b-a]",
        "[a",
        "\\",
    ],
)
def test_any_other_pattern_is_left_unjudged(pattern):
    assert not KERNELS["is_common_regex"](pattern)


def test_a_pattern_that_makes_backtracking_explode_is_decided():
    assert KERNELS["full_match"](strings.handles(["a" * 200, "a" * 200 + "b"]), "(a*)*b").tolist() == [False, True]


@pytest.mark.parametrize(("delimiter", "most"), list(product(("", " ", "aa"), (-1, 0, 1, 2))))
def test_splitting_agrees_with_python(delimiter, most):
    x, operands = strings.handles(WORDS), (delimiter, np.asarray(most))
    rows = zip(KERNELS["substrings"](x, *operands), KERNELS["substring_counts"](x, *operands), strict=True)
    assert [strings.texts_in(row[:count]) for row, count in rows] == [w.split(delimiter or None, most) for w in WORDS]


@pytest.mark.parametrize(
    ("locale", "settled", "doubtful"),
    [
        ("en_US.UTF-8", "iI\xe9\xff\u0414\u65e5", "\xdf\xb5\u0130\u0131\u03a3\u212a\u10d0"),
        ("tr_TR", "aZ\u65e5", "iI\xe9"),
    ],
)
def test_only_letters_on_which_libraries_agree_have_a_settled_case(locale, settled, doubtful):
    assert KERNELS["has_settled_case"](strings.handles(settled), locale).all()
    assert not KERNELS["has_settled_case"](strings.handles(doubtful), locale).any()


@pytest.mark.parametrize("name", ENCODINGS)
def test_each_encoding_is_read_back_and_no_file_that_is_cut_short_is(name):
    pixels = sample_pixels(ENCODINGS[name], 9, 13, 0)
    stream = np.frombuffer(ENCODINGS[name].write(pixels), np.uint8)
    assert np.array_equal(image_pixels(stream), pixels)
    assert not any(image_pixels(stream[:length]).size for length in range(0, len(stream) - 8, 7))


@pytest.mark.parametrize("name", ENCODINGS)
def test_pillow_reads_the_same_pixels(name):
    image = pytest.importorskip("PIL.Image")
    pixels = sample_pixels(ENCODINGS[name], 9, 13, 0)
    assert np.array_equal(image.open(io.BytesIO(ENCODINGS[name].write(pixels))).convert("RGB"), pixels)


@pytest.mark.parametrize(("kind", "mode"), list(product(("PNG", "BMP", "PPM"), ("RGB", "L", "1"))))
def test_the_files_that_pillow_writes_are_read(kind, mode):
    image = pytest.importorskip("PIL.Image").fromarray(sample_pixels(ENCODINGS["ppm"], 9, 13, 0)).convert(mode)
    image.save(file := io.BytesIO(), kind)
    assert np.array_equal(image_pixels(np.frombuffer(file.getvalue(), np.uint8)), image.convert("RGB"))
