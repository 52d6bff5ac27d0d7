"""The recurrence of linear attention."""

from collections.abc import Callable

import numpy as np

from opconform.adapter import Array
from opconform.spec import numbers
from opconform.spec.operators import Operand, tensor
from opconform.spec.primitives import bounded


def linear_states(initial: Operand, decay: Operand, keys: Operand, values: Operand, feedback: Operand) -> Array:
    """The initial state, and then the state after each token, along a new first axis.

    A state's last axes are [value size, key size]. The other operands have an axis of tokens first, and then broadcast
    to a state. Each token multiplies the state by `decay`, and adds `keys * (values - feedback * sum(state * keys))`.
    """
    start, decays, key, value, rate = (
        numbers.as_float(tensor(operand)) for operand in (initial, decay, keys, values, feedback)
    )
    states = np.empty(bounded([len(value) + 1, *start.shape]))
    states[0] = start
    decays, key, rate = (np.broadcast_to(array, states[1:].shape) for array in (decays, key, rate))
    for token in range(len(value)):
        decayed = states[token] * decays[token]
        # Left out where it is 0, which would make NaN of an infinite state.
        recalled = rate[token] * (decayed * key[token]).sum(-1, keepdims=True) if rate[token].any() else 0.0
        states[token + 1] = decayed + key[token] * (value[token] - recalled)
    return states


KERNELS: dict[str, Callable[..., Operand]] = {"linear_states": linear_states}
