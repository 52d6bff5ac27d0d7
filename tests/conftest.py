import os

import pytest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
THOROUGH = bool(os.environ.get("OPCONFORM_TEST_THOROUGH"))


@pytest.fixture(scope="session")
def library():
    from opconform.spec.library import Library

    return Library()


@pytest.fixture(scope="session")
def core(library):
    from opconform.sources.catalogue.selection import Selection, select

    return select(Selection(), library)


def pytest_itemcollected(item):
    if "thorough" in item.fixturenames:
        item.add_marker("sampled")


def pytest_runtest_setup(item):
    if item.get_closest_marker("thorough") and not THOROUGH:
        pytest.skip("tox -e thorough runs it")


@pytest.fixture(scope="session")
def thorough():
    """Whether a test that takes a share of the cases should take them all, as `tox -e thorough` asks."""
    return THOROUGH
