"""The shipped patterns, and their profile."""

import pytest

from opconform.api.inspection import select_cases
from opconform.errors import InputError
from opconform.lint.patterns import check_pattern_for_empty_passes, preflight_pattern
from opconform.sources.patterns.index import index_path, index_text, indexed_graphs
from opconform.spec.library import Library

NAMES = Library().patterns
STALE = "Run `python scripts/profiles.py index`, with --all if the specs or the near misses have changed."


def test_every_pattern_has_its_name_a_source_and_an_index(library):
    assert [library.pattern(name).name for name in NAMES] == NAMES
    assert [name for name in NAMES if name in library] == []
    assert all(source.startswith("https://") for name in NAMES for source in library.pattern(name).file.source)
    assert [name for name in NAMES if not indexed_graphs(name, library)] == [], STALE


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name == "relu-clip" else pytest.mark.thorough) for name in NAMES]
)
def test_a_pattern_lints_and_its_index_is_what_the_generator_chooses(library, name):
    pattern = library.pattern(name)
    assert preflight_pattern(pattern, library) + check_pattern_for_empty_passes(pattern, library) == []
    assert index_text(name, library) == index_path(pattern.document.path).read_text(), STALE


def ids(**selection):
    return [plan.id for plan in select_cases(**selection).plans]


def test_filters_narrow_the_profile(library):
    with_clip = select_cases("patterns@1", ops="clip", dtypes="fp16", opset=13)
    for case in map(with_clip.build, with_clip.plans):
        assert case.dtype == "float16"
        assert "Clip" in {node.op for node in case.program.nodes}
        assert all(node.version == library[node.op].version_at(13) for node in case.program.nodes)
    assert len({plan.op for plan in with_clip.plans}) > 1
    assert ids(profile="patterns", ops="ReluClip") == ids(cases="relu-clip") == ids(cases="Relu-Cl*")


def test_an_op_alone_brings_no_pattern():
    assert {case_id.split("/")[0] for case_id in ids(cases="relu*")} == {"Relu"}
    with pytest.raises(InputError, match="Did you mean 'relu-clip'"):
        ids(ops="relu-clipp")


def test_a_users_pattern_replaces_the_shipped_one(tmp_path, library):
    text = library.pattern_path("relu-clip").read_text().partition("variants:")[0] + "skip: {'*': None.}\n"
    (tmp_path / "mine.yaml").write_text(text)
    assert ids(profile="patterns", ops="relu-clip", specs=str(tmp_path)) == ["relu-clip/13/float32/default/plain"]
    assert ids(specs=str(tmp_path))[-1] == "relu-clip/13/float32/default/plain"
