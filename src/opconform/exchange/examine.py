"""Takes a suite through one driver, keeping the order of the cases and what was observed of each."""

from collections.abc import Iterator
from itertools import islice

from opconform.backends.driver import Driver
from opconform.diagnosis.fitting import with_hypotheses
from opconform.engine.examiner import Examination, Examiner
from opconform.graph.case import Case
from opconform.sources.catalogue.selection import Suite

_BATCH_CASES = 64
_BATCH_ELEMENTS = 2**21
_SCOUTS = 64
_DEATHS = 8
_GOLDEN = 0.6180339887


def _batches(suite: Suite, limit: int) -> Iterator[list[Case]]:
    batch: list[Case] = []
    elements = 0
    for case in map(suite.build, suite.plans):
        batch.append(case)
        elements += case.size
        if len(batch) >= limit or elements >= _BATCH_ELEMENTS:
            yield batch
            batch, elements = [], 0
    if batch:
        yield batch


def examine_in_order(suite: Suite, driver: Driver) -> Iterator[Examination]:
    examiner = Examiner(driver, suite.library)
    for cases in _batches(suite, max(_BATCH_CASES, driver.greeting.pack_size)):
        by_id = {examination.case.id: examination for examination in examiner.examine(cases)}
        yield from (with_hypotheses(by_id[case.id]) for case in cases)


def dies_everywhere(suite: Suite, driver: Driver) -> str | None:
    """Why a whole run is pointless, if it is. Each death costs a restart or a timeout, so this is asked first."""
    places = dict.fromkeys(int(turn * _GOLDEN % 1 * len(suite.plans)) for turn in range(_SCOUTS))
    observations = (each for at in places for each in driver.observe([suite.build(suite.plans[at])], suite.library))
    deaths = []
    for observation in islice((each for each in observations if each.status != "unsupported"), _DEATHS):
        if observation.status not in ("crash", "timeout"):
            return None
        deaths.append(observation.message.partition("\n")[0])
    if len(deaths) < _DEATHS:
        return None
    return f"it died or hung on all {_DEATHS} cases tried from across the suite ({deaths[0]})"
