"""The two inverses of kl, in floats."""

from typing import Any

import numpy as np

from .arguments import Array

INVERSES = {"kl_upper": True, "kl_lower": False}  # whether each is the upper one

_EPSILON = np.finfo(float).eps
_TINY = 1e-305


def inverse(p: Any, budget: Any, upper: bool) -> Array:
    """The largest or the least q with kl(p‖q) ≤ budget, moved outward by a few roundings."""
    p, budget = np.broadcast_arrays(np.clip(p, 0.0, 1.0) + 0.0, budget)
    # kl is `ahead`·log(1 + gap/room) less `behind`·log(1 + gap/behind), and the two nearly cancel.
    ahead, behind = (1 - p, p) if upper else (p, 1 - p)
    gain, loss = ahead * (1 - 8 * _EPSILON), np.asarray(behind * (1 + 8 * _EPSILON))
    behind = np.maximum(behind, _TINY)
    # Nonnegative floats are ordered as their bits are, so q is found one bit at a time.
    within, direction = np.array(p).view(np.int64), 1 if upper else -1
    with np.errstate(all="ignore"):
        limit = budget * (1 + 16 * _EPSILON) + 1e4 * _TINY
        for bit in range(61, -1, -1):
            step = np.int64(direction << bit)  # In a browser, numpy's own integers have 32 bits.
            q = np.asarray(within + step).view(float)
            gap, room = (q - p, 1 - q) if upper else (p - q, q)
            kl = gain * np.log1p(gap / room) - loss * np.log1p(gap / behind)
            within += step * ((kl < limit) & (room > 0))
    beyond = np.asarray(np.maximum(within + direction, 0)).view(float)
    # So near 0, gap/room may have overflowed.
    beyond = np.minimum(beyond, 1) if upper else np.where(beyond < _TINY, 0, beyond)
    return np.where(budget > 0, beyond, np.where(budget == 0, p, np.nan))
