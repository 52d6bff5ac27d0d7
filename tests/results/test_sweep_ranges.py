import numpy as np
import pytest

from opconform.results.sweep import MOST_RANGES, joined_ranges, ranges_of


@pytest.mark.parametrize("dtype", ["float16", "int16", "uint16"])
def test_scattered_failures_keep_their_count_and_each_lies_in_one_range(dtype):
    patterns = np.random.default_rng(0).permutation(2**16)[:5_000].astype(np.uint16)
    patterns = np.sort(patterns[~np.isnan(patterns.view(dtype))])
    halves = np.split(patterns, [np.searchsorted(patterns, 2**15)])
    for ranges in (ranges_of(patterns, dtype), joined_ranges([r for p in halves for r in ranges_of(p, dtype)], dtype)):
        values = patterns.view(dtype)
        ends = np.array([(int(each.first.bits, 16), int(each.last.bits, 16)) for each in ranges], np.uint16).view(dtype)
        assert len(ranges) == MOST_RANGES
        assert [each.count for each in ranges] == [((low <= values) & (values <= high)).sum() for low, high in ends]
        assert sum(each.count for each in ranges) == len(patterns)
        assert (np.diff(ends.ravel().astype(float)) >= 0).all()


def test_nans_stay_apart_from_numbers_and_are_told_by_their_bits():
    assert [str(each) for each in ranges_of(np.arange(2**16), "float16")] == [
        "nan 0xffff to nan 0xfc01 (1,023)",
        "-inf to inf (63,490)",
        "nan 0x7c01 to nan 0x7fff (1,023)",
    ]
