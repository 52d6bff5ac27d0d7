"""Random ops: right generators pass, however coarse their dtype, and each faulty one is caught."""

import re

import numpy as np
import onnx
import pytest

from opconform import dtypes
from opconform.backends.observation import Observation, ObservedRun, Output
from opconform.diagnosis.fitting import fitting_hypotheses
from opconform.graph.from_onnx import case_from_model
from opconform.oracle.answers import expect
from opconform.sources.catalogue.build import build_case
from opconform.spec.expression import silently
from opconform.spec.kernels.chance import SURPRISE, likely
from opconform.spec.numbers import narrow, widen
from opconform.verdict.judge import judge
from support.own_cases import LIBRARY, plans_for
from support.stand_ins import operands_of, outcome_of

DEFAULTS = {"low": 0.0, "high": 1.0, "mean": 0.0, "scale": 1.0, "sample_size": 1}


def rounded(values, dtype):
    return widen(narrow(np.asarray(values, np.float64), dtype))


def uniform(rng, given, shape, dtype):
    """With as many random bits as the dtype has, and every step rounded to it."""
    steps = 1 / float(dtypes.float_info(dtype).eps)
    low, high = rounded(given["low"], dtype), rounded(given["high"], dtype)
    draws = np.floor(rng.random(shape) * steps) / steps
    return np.minimum(low + rounded(draws * rounded(high - low, dtype), dtype), high)


def normal(rng, given, shape, dtype):
    draws = rounded(rng.standard_normal(shape), dtype)
    return rounded(given["mean"], dtype) + rounded(draws * rounded(given["scale"], dtype), dtype)


def bernoulli(rng, given, shape, _):
    return rng.random(shape) < given["p"]


def multinomial(rng, given, shape, _):
    x = given["x"]
    return (x[:, None, :] + rng.gumbel(size=(*shape, x.shape[1]))).argmax(-1)


def dropout(rng, given, shape, dtype, scaled=True, kept=None):
    ratio = given.get("ratio", 0.5) if given.get("training_mode") else 0
    mask = (rng.random(shape) >= ratio) if kept is None or not ratio else kept
    scale = rounded(1 / (1 - ratio) if scaled else 1, dtype if dtype in dtypes.USUAL else "float16")
    return given["x"] * scale * mask, mask


RIGHT = {
    "RandomUniform": uniform,
    "RandomUniformLike": uniform,
    "RandomNormal": normal,
    "RandomNormalLike": normal,
    "Bernoulli": bernoulli,
    "Multinomial": multinomial,
    "Dropout": dropout,
}


def judged(case, generator):
    rng, runs, values = np.random.default_rng(0), [], case.program.outputs
    expectation = expect(case, LIBRARY)
    for run, batch in enumerate(expectation.batches):
        operands = {name: widen(array) for name, array in operands_of(case, run).items()}
        shape = batch.alternatives[0].answers[values[0].name].value.shape[1:]
        with silently():
            drawn = generator(rng, DEFAULTS | dict(case.node.attributes) | operands, shape, values[0].dtype)
            pairs = zip(drawn if isinstance(drawn, tuple) else [drawn], values, strict=False)
            runs.append(ObservedRun([Output.of(narrow(np.asarray(array), value.dtype)) for array, value in pairs]))
    observation = Observation("ran", runs=runs)
    return judge(case, expectation, observation, LIBRARY), expectation, observation


def cases(op, pattern):
    return (build_case(plan, LIBRARY, 0) for plan in plans_for(op) if re.search(pattern, plan.id))


@pytest.mark.parametrize("op", RIGHT)
def test_a_right_generator_passes_every_case(op):
    verdicts = {case.id: judged(case, RIGHT[op])[0] for case in cases(op, "^(?!.*/removed/)")}
    assert verdicts
    assert {name: verdict.message for name, verdict in verdicts.items() if verdict.outcome != "pass"} == {}


def changed(generator, **changes):
    """The generator, given other operands."""

    def faulty(rng, given, shape, dtype):
        return generator(rng, given | {name: change(given) for name, change in changes.items()}, shape, dtype)

    return faulty


def repeating(generator, parts):
    """As when each thread starts from the same seed."""

    def faulty(rng, given, shape, dtype):
        drawn = generator(rng, given, shape, dtype)
        return np.resize(drawn.reshape(-1)[: drawn.size // parts], shape)

    return faulty


def flat_with_the_right_moments(rng, given, shape, _):
    return given["mean"] + given["scale"] * rng.uniform(-(3**0.5), 3**0.5, shape)


def one_mask_for_every_row(rng, given, shape, dtype):
    return dropout(rng, given, shape, dtype, kept=np.broadcast_to(rng.random(shape[-1]) >= given["ratio"], shape))


def another_mask(*arguments):
    return dropout(*arguments)[0], dropout(*arguments)[1]


FAULTS = {
    "high is the width": ("RandomUniform", changed(uniform, high=lambda g: g["low"] + g["high"]), "from low to high"),
    "the top tenth is missed": (
        "RandomUniform",
        changed(uniform, high=lambda g: 0.9 * g["high"] + 0.1 * g["low"]),
        "mean",
    ),
    "two threads share a seed": ("RandomUniformLike", repeating(uniform, 2), "independent"),
    "scale is the variance": ("RandomNormal", changed(normal, scale=lambda g: g["scale"] ** 0.5), "deviation"),
    "the scale is a tenth off": ("RandomNormalLike", changed(normal, scale=lambda g: 1.1 * g["scale"]), "deviation"),
    "it is no bell curve": ("RandomNormal", flat_with_the_right_moments, "bell curve"),
    "four threads share a seed": ("RandomNormal", repeating(normal, 4), "independent"),
    "p is that of a zero": ("Bernoulli", changed(bernoulli, p=lambda g: 1 - g["p"]), "as frequent"),
    "all have the mean p": ("Bernoulli", changed(bernoulli, p=lambda g: g["p"].mean()), "as frequent"),
    "it takes the likeliest": ("Multinomial", changed(multinomial, x=lambda g: 1e6 * g["x"]), "as frequent"),
    "all rows are the first": ("Multinomial", changed(multinomial, x=lambda g: 0 * g["x"] + g["x"][:1]), "as frequent"),
    "the draws are sorted": ("Multinomial", lambda *given: np.sort(multinomial(*given)), "independent"),
    "nothing is scaled": ("Dropout", lambda *given: dropout(*given, scaled=False), "0 or x"),
    "the mask is not the one used": ("Dropout", another_mask, "the mask is true"),
    "rows share a mask": ("Dropout", one_mask_for_every_row, "independently"),
}


@pytest.mark.parametrize(("op", "generator", "said"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_generator_is_caught_in_float32(op, generator, said):
    chosen = cases(op, r"/float32[-/].*(distribution/|training/.*ratio0\.)")
    assert any(said in judged(case, generator)[0].message for case in chosen)


def test_draws_have_no_digest_and_fit_no_hypothesis():
    case = next(cases("Bernoulli", "/float32-float32/every-dtype/"))
    verdict, expectation, observation = judged(case, changed(bernoulli, p=lambda given: 1 - given["p"]))
    assert (verdict.outcome, verdict.digest) == ("wrong-value", None)
    assert fitting_hypotheses(case, expectation, observation, verdict, LIBRARY) == ()
    assert judged(next(cases("Dropout", "/copy/")), dropout)[0].digest


@pytest.mark.parametrize(("trials", "chance"), [(30, 0.5), (1_000, 0.001), (1_000, 0.3), (4_099, 0.9)])
def test_the_counts_that_are_rejected_are_as_rare_as_promised(trials, chance):
    """By the binomial distribution itself."""
    hits = np.arange(trials + 1)
    factorials = np.concatenate([[0], np.cumsum(np.log(hits[1:]))])
    ways = factorials[-1] - factorials - factorials[::-1]
    probabilities = np.exp(ways + hits * np.log(chance) + (trials - hits) * np.log1p(-chance))
    with silently():
        rejected = [not likely(*map(np.asarray, (count, trials, chance, 0))) for count in hits]
    assert probabilities[rejected].sum() < 2 * np.exp(-SURPRISE)
    assert any(rejected) == (trials > 30)


def test_an_old_dropout_passes_an_interval_on_and_gives_a_mask_of_its_dtype():
    model = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["": 9]>
        graph (double[2] x) => (double[2] y, double[2] mask) {
            grown = Exp(x)
            kept, mask = Dropout(grown)
            y = Neg(kept)
        }
    """)
    x = np.array([1.0, -2.0])
    case = case_from_model(model, {"x": x}, LIBRARY)
    assert outcome_of(case, [[-np.exp(x), np.zeros(2)]], LIBRARY) == "pass"
    assert outcome_of(case, [[-2 * np.exp(x), np.ones(2)]], LIBRARY) == "wrong-value"
