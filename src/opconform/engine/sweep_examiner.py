"""Takes the parts of a sweep through one backend and the oracle."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.adapter import Array, dtype_name
from opconform.backends.driver import Driver
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.engine.examiner import Examination, examine_observation, result_line
from opconform.results.first_rules import judge_by_first_rules
from opconform.results.joining import joined
from opconform.results.model import FirstVerdict, ResultLine
from opconform.results.sweep import Swept, added_digests, ranges_of, wrong_digest
from opconform.sources.catalogue.plan import Plan
from opconform.sources.sweep.plan import Sweep
from opconform.sources.sweep.stretches import Stretches
from opconform.spec import numbers
from opconform.verdict.judge import compare, output_digest, with_one_nan
from opconform.verdict.model import Element, Number
from opconform.verdict.values import Comparison

_CPU_CHUNK = 2**19  # stays in the cache, and pays for its message
_DEVICE_CHUNK = 2**22  # pays for its transfers
_JUDGED_AT_ONCE = 2**17
_SAMPLES = 128
_WITH_VALUES = ("pass", "unjudged", "wrong-value")


def _steps_off(comparison: Comparison) -> Array:
    """How far each wrong element is from the nearest answer, in steps of its dtype. Infinite where one is NaN."""
    wrong = comparison.wrong
    actual = comparison.actual[wrong]
    distances = []
    for alternative in comparison.alternatives:
        meant = alternative.answers[comparison.output].value[wrong]
        if dtype_name(actual) in dtypes.FLOATS:
            steps = np.abs(numbers.ordinal(actual).astype(np.float64) - numbers.ordinal(meant))
            steps[np.isnan(numbers.widen(actual)) | np.isnan(numbers.widen(meant))] = np.inf
        else:
            steps = np.abs(actual.astype(np.float64) - meant)
        distances.append(steps)
    return np.asarray(np.min(distances, axis=0))


def _piece_of(output: Output, given: Array, place: slice) -> Output:
    """Part of an output of the right shape, written out in full. `given` is that part of the input."""
    if output.like is None:
        return output if output.array is None else Output.of(output.array[place])
    return Output.of(given if output.array is None else np.broadcast_to(output.array, given.shape))


class SweepExaminer:
    def __init__(self, driver: Driver, sweep: Sweep) -> None:
        self._driver, self._sweep = driver, sweep
        self._stretches = Stretches(sweep.plans[0], sweep.varying)
        on_cpu = driver.greeting.device.lower().startswith("cpu")
        self._chunk = min(len(sweep.span(0)), _CPU_CHUNK if on_cpu else _DEVICE_CHUNK)
        # Every part has this program, so that the backend compiles it once.
        self._case = sweep.case_on(sweep.plans[0], sweep.values(range(self._chunk)))
        self._proofs: dict[tuple[int, bytes], ResultLine | None] = {}

    def result(self, place: int) -> ResultLine:
        plan = self._sweep.plans[place]
        returned: list[str | None] = []
        line = joined(list(self._pieces(plan, self._sweep.span(place), returned)), plan.id)
        if not (line.sweep and all(returned)):
            return line
        digest = hashlib.sha256(str(returned).encode()).hexdigest()[:16]
        return line.model_copy(update={"sweep": line.sweep.model_copy(update={"digest": digest})})

    def _pieces(self, plan: Plan, span: range, returned: list[str | None]) -> Iterator[ResultLine]:
        """The worker runs the next chunk, transfers included, while this one is judged.

        `returned` gathers digests of the outputs, which must not depend on how a chunk came to be judged.
        """
        sweep = self._sweep
        # A proof that shows a reading quotes its own inputs, which must not depend on the parts that came before.
        proofs = self._proofs = {
            behaviour: proof for behaviour, proof in self._proofs.items() if proof and not proof.readings
        }
        shown: dict[tuple[int, bytes], tuple[int, float]] = {}
        observations = self._driver.observe_range(self._case, sweep.library, sweep.varying, span)
        for start, observation in zip(span[:: self._chunk], observations, strict=False):
            patterns = range(start, start + self._chunk)
            if observation.status != "ran":
                yield self._unanswered(plan, patterns, observation)
                returned.append(None)
                break
            if is_compact := any(output.like for output in observation.runs[0].outputs):
                returned.append(output_digest(observation.runs))
            if (behaviour := self._behaviour(patterns, observation.runs[0])) and behaviour not in proofs:
                proofs[behaviour] = self._proof(plan, patterns, observation)
            if behaviour and proofs[behaviour]:
                count, seconds = shown.get(behaviour, (0, 0.0))
                shown[behaviour] = count + len(patterns), seconds + observation.seconds
            else:
                for line in self._in_full(plan, patterns, observation):
                    returned += [] if is_compact else [line.digest]
                    yield line
        for behaviour, (count, seconds) in shown.items():
            proof = proofs[behaviour]
            assert proof and proof.sweep
            swept = proof.sweep.model_copy(update={"inputs": count})
            yield proof.model_copy(update={"elements": count, "seconds": seconds, "sweep": swept})

    def _behaviour(self, patterns: range, run: ObservedRun) -> tuple[int, bytes] | None:
        """The stretch that holds the chunk and what the output is there, if a sample can decide on it."""
        output = run.outputs[0]
        if output.like is None or run.changed or len(patterns) < _SAMPLES:
            return None
        ends = numbers.widen(self._sweep.values(patterns[:: len(patterns) - 1]))
        stretch = self._stretches.holding(*ends.tolist())
        return None if stretch is None else (stretch, b"" if output.array is None else output.array.tobytes())

    def _proof(self, plan: Plan, patterns: range, observation: Observation) -> ResultLine | None:
        """An answer of the other kind matches at most one sample. So if there are more samples than answers and
        all pass, one answer is the output itself, throughout the stretch."""
        sample = slice(None, None, len(patterns) // _SAMPLES)
        examination = self._examined(plan, patterns, sample, observation)
        answers = examination.expectation.batches[0].alternatives if examination.expectation else []
        if examination.verdict.outcome == "pass" and len(answers) < _SAMPLES:
            return self._line(examination, patterns[sample])
        return None

    def _in_full(self, plan: Plan, patterns: range, observation: Observation) -> Iterator[ResultLine]:
        shaped = all(output.like or output.shape == (len(patterns),) for output in observation.runs[0].outputs)
        size = _JUDGED_AT_ONCE if shaped else len(patterns)
        for start in range(0, len(patterns), size):
            place = slice(start, start + size)
            yield self._line(self._examined(plan, patterns, place, observation), patterns[place])
            observation = replace(observation, seconds=0.0)

    def _examined(self, plan: Plan, patterns: range, place: slice, observation: Observation) -> Examination:
        values = self._sweep.values(patterns[place])
        if observation.runs:
            (run,) = observation.runs
            outputs = [
                _piece_of(output, values, place) if output.like or output.shape == (len(patterns),) else output
                for output in run.outputs
            ]
            observation = replace(observation, runs=[replace(run, outputs=outputs)])
        case, library = self._sweep.case_on(plan, values), self._sweep.library
        return examine_observation(case, observation, library, self._driver.greeting.mapping, short_cuts=False)

    def _unanswered(self, plan: Plan, patterns: range, observation: Observation) -> ResultLine:
        examination = self._examined(plan, patterns, slice(None), observation)
        line = result_line(self._driver.label, examination)
        if not line.failed or observation.status.startswith("wrong"):
            return line
        first, last = map(Number.of, self._sweep.values(patterns[:: max(1, len(patterns) - 1)])[[0, -1]])
        where = f"on the inputs from {first.text} to {last.text}, and the rest of their part was not judged"
        cause, _, detail = line.message.partition("\n")
        return line.model_copy(update={"message": f"{cause} ({where})\n{detail}".strip()})

    def _line(self, examination: Examination, patterns: range) -> ResultLine:
        line = result_line(self._driver.label, examination)
        if line.outcome not in ("pass", "not-run"):
            line = line.model_copy(update={"first_verdict": self._first_verdict(examination, patterns)})
        if line.outcome not in _WITH_VALUES:
            return line

        def numbered(element: Element) -> Element:
            return element.model_copy(update={"index": (patterns[element.index[0]],)})

        fields: dict[str, object] = {"sweep": self._swept(examination, patterns)}
        if mismatch := line.mismatch:
            fields["mismatch"] = mismatch.model_copy(update={"elements": tuple(map(numbered, mismatch.elements))})
        if accuracy := line.accuracy:
            fields["accuracy"] = accuracy.model_copy(update={"worst": numbered(accuracy.worst)})
        return line.model_copy(update=fields)

    def _first_verdict(self, examination: Examination, patterns: range) -> FirstVerdict | None:
        judged = judge_by_first_rules(examination.case, examination.observation, self._sweep.library)
        if not judged:
            return None
        verdict, expectation = judged
        first = replace(examination, verdict=verdict, expectation=expectation)
        swept = self._swept(first, patterns) if verdict.outcome in _WITH_VALUES else None
        return FirstVerdict(outcome=verdict.outcome, message=verdict.message, sweep=swept)

    def _swept(self, examination: Examination, patterns: range) -> Swept:
        sweep, verdict = self._sweep, examination.verdict
        values = examination.case.runs[0][sweep.varying]
        wrong, worst, worst_input = np.zeros(len(values), bool), None if verdict.failed else 0.0, None
        nans, digests = 0, []
        bits = values.view(dtypes.bits_type(sweep.dtype))
        if verdict.failed:
            assert examination.expectation
            for comparison in compare(examination.case, examination.expectation, examination.observation.runs):
                wrong |= comparison.wrong[0]
                dtype = dtype_name(comparison.actual)
                outputs = with_one_nan(comparison.actual[comparison.wrong], dtype).view(dtypes.bits_type(dtype))
                digests.append(wrong_digest(bits[comparison.wrong[0]], outputs))
                steps = np.nan_to_num(_steps_off(comparison), posinf=-1)
                nans += int((steps < 0).sum())
                if steps.size and steps.max() > (worst or 0):
                    worst, worst_input = float(steps.max()), Number.of(values[comparison.wrong[0]][steps.argmax()])
        if verdict.accuracy:
            worst, worst_input = verdict.accuracy.worst_ulps, verdict.accuracy.worst.inputs[sweep.varying]
        ranges = ranges_of(bits[wrong], sweep.dtype)
        return Swept(
            dtype=sweep.dtype,
            inputs=0 if verdict.outcome == "unjudged" else len(patterns),
            failing=int(wrong.sum()),
            ranges=ranges,
            nans=nans,
            worst_ulps=worst,
            worst_input=worst_input,
            wrong_digest=added_digests(digests),
        )
