"""The oracle against each op's formula as ONNX writes it, in mpmath with digits to spare for any cancellation."""

import mpmath
import numpy as np
import pytest

from opconform.oracle.answers import expect
from opconform.sources.catalogue.selection import Selection, select
from opconform.spec.numbers import ulp, widen

mp = mpmath.MPContext()
mp.prec = 1_400


def sigmoid(x):
    return 1 / (1 + mp.exp(-x))


def softplus(x):
    return mp.log(mp.exp(x) + 1)


def gelu(x, approximate="none"):
    if approximate == "tanh":
        return x * (1 + mp.tanh(mp.sqrt(2 / mp.pi) * (x + 0.044715 * x**3))) / 2
    return x * (1 + mp.erf(x / mp.sqrt(2))) / 2


def softmax(row):
    total = mp.fsum(map(mp.exp, row))
    return [mp.exp(each) / total for each in row]


ELEMENTWISE = {
    **{
        op: getattr(mp, op.lower()) for op in ["Sqrt", "Exp", "Log", "Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Erf"]
    },
    **{op: getattr(mp, op.lower()) for op in ["Sinh", "Cosh", "Tanh", "Asinh", "Acosh", "Atanh"]},
    "Expm1": lambda x: mp.exp(x) - 1,
    "Log1p": lambda x: mp.log(1 + x),
    "Reciprocal": lambda x: 1 / x,
    "Sigmoid": sigmoid,
    "Softplus": softplus,
    "Softsign": lambda x: x / (1 + abs(x)),
    "Mish": lambda x: x * mp.tanh(softplus(x)),
    "Swish": lambda x, alpha=1: x * sigmoid(alpha * x),
    "SwiGLU": lambda x, b, alpha=1: x * sigmoid(alpha * x) * b,
    "Gelu": gelu,
    "GeGLU": lambda x, b, approximate="none": gelu(x, approximate) * b,
    "Elu": lambda x, alpha=1: alpha * (mp.exp(x) - 1) if x < 0 else x,
    "Celu": lambda x, alpha=1: max(0, x) + min(0, alpha * (mp.exp(x / alpha) - 1)),
    "Selu": lambda x, alpha=1.67326319217681884765625, gamma=1.05070102214813232421875: (
        gamma * (alpha * mp.exp(x) - alpha if x <= 0 else x)
    ),
    "HardSwish": lambda x: x * max(0, min(1, x / 6 + 0.5)),
    "Pow": lambda a, b: a**b,
    "Div": lambda a, b: a / b,
}
SLICED = {
    "ReduceSum": lambda row: [mp.fsum(row)],
    "ReduceMean": lambda row: [mp.fsum(row) / len(row)],
    "ReduceProd": lambda row: [mp.fprod(row)],
    "ReduceL2": lambda row: [mp.sqrt(mp.fsum(each**2 for each in row))],
    "ReduceLogSumExp": lambda row: [mp.log(mp.fsum(map(mp.exp, row)))],
    "Softmax": softmax,
    "LogSoftmax": lambda row: [mp.log(each) for each in softmax(row)],
}
# float64 is only a working type for float32, and must be right to a small fraction of a ULP.
SLACK = {"float32": 1e-4, "float64": 1e-9}
LARGEST = 800  # the formulas above would take exponentials of anything


def cases_of(library, op, dtype, layout):
    version = library[op].versions[-1]
    globs = [f"{op}/{version}/{types}/*/{layout}" for types in (dtype, f"{dtype}-{dtype}")]
    suite = select(Selection(cases=tuple(globs)), library)
    for case in map(suite.build, suite.plans):
        yield case, expect(case, library).batches[0].alternatives[0].answers["y"].ideal


def error_in_ulps(ideal, index, right, dtype):
    """The oracle's own unit is wider where a floor applies; an oracle needs no more precision than that."""
    exact, unit = float(ideal.exact[index]), float(ideal.unit[index])
    assert unit >= ulp(np.asarray(exact), dtype)
    return abs((mp.mpf(exact) - right) / unit + float(ideal.residual[index]))


@pytest.mark.parametrize("dtype", SLACK)
@pytest.mark.parametrize("op", ELEMENTWISE)
def test_elementwise_results_are_precise(op, dtype, library):
    checked = 0
    for case, ideal in cases_of(library, op, dtype, "values"):
        if case.program.constants:
            continue
        columns = [widen(array) for array in case.runs[0].values()]
        bounded = op not in ("Sin", "Cos", "Tan", "Log", "Sqrt", "Asinh", "Acosh", "Atan", "Div")
        usable = np.abs(ideal.exact[0]) <= np.finfo(dtype).max
        usable &= np.all(np.abs(columns) < (LARGEST if bounded else np.inf), axis=0)
        usable &= np.abs(columns[0]) < (30 if "Ge" in op else np.inf)
        for index in np.flatnonzero(usable)[:: 3 if len(columns) == 1 else 13]:
            right = ELEMENTWISE[op](*(mp.mpf(column[index]) for column in columns), **case.node.attributes)
            assert error_in_ulps(ideal, (0, index), right, dtype) < SLACK[dtype], (case.id, [c[index] for c in columns])
            checked += 1
    assert checked >= 30


@pytest.mark.parametrize("dtype", SLACK)
@pytest.mark.parametrize("op", SLICED)
def test_reductions_are_precise(op, dtype, library):
    case, ideal = next(cases_of(library, op, dtype, "8x16"))  # the first setting reduces the last axis
    for number, row in enumerate(widen(case.runs[0]["x"])):
        for place, right in enumerate(SLICED[op]([mp.mpf(each) for each in row])):
            index = (0, number, place)[: ideal.exact.ndim]
            assert error_in_ulps(ideal, index, right, dtype) < SLACK[dtype]
