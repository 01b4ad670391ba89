"""Evaluating a formula in keywords rigorously: in rationals while it can, and then in Arb balls."""

import math
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb

from ..core.checking.intervals import precision
from ..core.terms.nodes import Node
from ..finite.arithmetic import OPERATIONS, Undecided, Undefined, compare, constant, rational
from .inverse import INVERSES

PRECISIONS = (192, 768, 3072, 12288)  # bits, tried in turn until the ball is narrow


def outward(formula: Node, values: Mapping[str, Fraction], upward: bool) -> float:
    """A float that is at least the formula's exact value, or else at most."""
    return _enclosure(formula, values)[upward]


def nearly(formula: Node, values: Mapping[str, Fraction]) -> float | None:
    """A float within two roundings of the formula's exact value, if the balls get that narrow."""
    low, high = _enclosure(formula, values)
    return low if _narrow(low, high) and math.isfinite(high - low) else None


def _narrow(low: float, high: float) -> bool:
    return high <= math.nextafter(math.nextafter(low, math.inf), math.inf)


def _enclosure(formula: Node, values: Mapping[str, Fraction]) -> tuple[float, float]:
    low, high = (0.0, 1.0) if formula.head in INVERSES else (-math.inf, math.inf)
    for bits in PRECISIONS:
        with precision(bits), suppress(Undecided):
            value = _value(formula, values)
            if arb(value).is_finite():
                low, high = max(low, _rounded(value, False)), min(high, _rounded(value, True))
        if _narrow(low, high):
            break
    return low, high


def certainly(relation: Node, values: Mapping[str, Fraction], slack: float = 0) -> bool:
    """Whether the relation is shown to hold, or its sides to be within a relative slack."""
    for bits in PRECISIONS:
        with precision(bits), suppress(Undefined, Undecided):
            left, right = (_value(side, values) for side in relation.args)
            is_near = abs(arb(left - right)) < slack * abs(arb(right))
            if is_near or compare(relation.head, left, right):
                return True
    return False


def defined(term: Node, values: Mapping[str, Fraction]) -> bool:
    with suppress(Undefined):
        return all(map(math.isfinite, _enclosure(term, values)))
    return False


def _rounded(value: Any, upward: bool) -> float:
    end = arb(value).upper() if upward else arb(value).lower()
    rounded = float(end)
    while (arb(rounded) < end) if upward else (arb(rounded) > end):
        rounded = math.nextafter(rounded, math.inf if upward else -math.inf)
    return rounded


def _value(formula: Node, values: Mapping[str, Fraction]) -> Any:
    named = {name: rational(value) for name, value in values.items()}
    return constant(formula, named, _CLIPPED_INVERSES)


def _inverse(name: str, p: Any, budget: Any) -> Any:
    """An inverse of kl, at a computed mean that may be outside [0, 1] by a rounding error."""
    clipped = OPERATIONS["max"](rational(0), OPERATIONS["min"](p, rational(1)))
    return OPERATIONS[name](clipped, budget)


_CLIPPED_INVERSES = {name: partial(_inverse, name) for name in INVERSES}
