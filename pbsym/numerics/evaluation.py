"""A compiled formula at a user's arguments: read, checked, and computed on the safe side."""

import operator
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from ..core.terms import Claim, Term
from ..core.terms.nodes import Node
from ..finite.arithmetic import Undefined
from . import balls
from .arguments import Array, as_numbers, check
from .assumptions import Assumptions
from .floats import evaluate
from .labels import require_same_labels
from .rounding import TOLERANCE, accurate

BLOCK = 3 * 2**15  # points evaluated together, so that the intermediate arrays stay in the cache
_SLACK = 1e-12  # a computed mean of losses in [0, 1] can exceed 1 by a rounding error
_NUDGES = (1 - Fraction(1, 2**50), 1 + Fraction(1, 2**50))  # as a float 1/7 differs from a seventh


class Evaluation:
    """One call of the bound with this `name`. A large result is computed in slices of its rows."""

    def __init__(
        self, name: str, assumptions: Assumptions, rigorous: bool, arguments: Mapping[str, Any]
    ) -> None:
        self.name, self.rigorous, self.given = name, rigorous, arguments
        self.domains, self.stated = assumptions.domains, assumptions.stated
        self.arrays = {name: as_numbers(name, value) for name, value in sorted(arguments.items())}
        self.rounded = {n for n, array in self.arrays.items() if _rounded(arguments[n], array)}
        self.checks = [claim for claim in assumptions.checks if claim.names <= arguments.keys()]
        self.values: dict[str, Array] = {}
        self._block: Any = ...
        self._kept: dict[Node, dict[int, Any]] = {}
        self._objects: dict[str, Any] = {}
        try:
            self.shape = np.broadcast_shapes(*(array.shape for array in self.arrays.values()))
        except ValueError:
            shapes = ", ".join(f"{n} {a.shape}" for n, a in self.arrays.items() if a.ndim)
            raise ValueError(f"the shapes do not broadcast together: {shapes}") from None
        for axis in range(-len(self.shape), 0):
            require_same_labels(arguments, axis)

    def checked(self) -> dict[str, Array]:
        self._load(self.arrays)
        self._check(self.checks)
        return self.values

    def value(self, formula: Term, upward: bool, silent: float | None = None) -> Array:
        """The formula. Where an average in it is infinite, the theorem is `silent`."""
        result = np.empty(self.shape)
        silent = (np.inf if upward else -np.inf) if silent is None else silent
        count = max(1, BLOCK * len(result) // result.size) if result.size > BLOCK else 0
        long = {n for n, a in self.arrays.items() if count and a.ndim == result.ndim and len(a) > 1}
        always = self._load({n: a for n, a in self.arrays.items() if n not in long})
        if not result.size:
            return result
        self._check(claim for claim in self.checks if not claim.names & long)
        varying = [claim for claim in self.checks if claim.names & long]
        slices = [slice(n, n + count) for n in range(0, len(result), count)] if count else [...]
        for self._block in slices:
            infinite = always + self._load({n: self.arrays[n][self._block] for n in sorted(long)})
            self._check(varying)
            skipped = np.False_
            for name in formula.names.intersection(infinite):
                skipped = skipped | (self.values[name] == np.inf)
            value = self._safe(formula, upward, skipped)
            result[self._block] = np.where(skipped, silent, value) if infinite else value
        return result

    def _load(self, block: Mapping[str, Any]) -> list[str]:
        """Refuse an entry out of range. Returns the names that have an infinite entry."""
        domains = {n: self.domains[n] for n in block if n in self.domains}
        try:
            infinite = [
                name for name, domain in domains.items() if check(name, block[name], *domain)
            ]
        except ValueError:
            for name, domain in domains.items():  # again, for the place in the whole array
                check(name, self.arrays[name], *domain)
            raise
        self.values |= {name: array.astype(float, copy=False) for name, array in block.items()}
        return infinite

    def _safe(self, formula: Term, upward: bool, skipped: Any) -> Any:
        """The formula in floats where they are accurate, and elsewhere rounded outward by Arb."""
        value, doubt = np.nan, np.True_
        if not self.rigorous:
            kept = self._kept.setdefault(formula, {})
            value, doubt = accurate(formula, self.values, self.rounded, kept, self._scalar)
            if doubt is None:
                return value
        value, points = self._points(value, doubt & ~skipped, formula)
        for index, point in points:
            try:
                value[index] = balls.outward(formula, point, upward)
            except Undefined:
                raise ValueError(f"{formula} is undefined at {_shown(point)}") from None
        return value

    def _scalar(self, part: Node) -> float | None:
        if not all(np.isfinite(self.values[name]) for name in part.names):
            return None
        try:
            return balls.nearly(part, self._points(0.0, True, part)[1][0][1])
        except Undefined:
            return None

    def _points(self, value: Any, where: Any, node: Node) -> tuple[Any, list[Any]]:
        """A copy of the value to write to, and the exact arguments at each chosen place of it."""
        arrays = {}
        for name in sorted(node.names):
            arrays[name] = self.values[name]
            if name in self.rounded:  # as objects, so that a Fraction or a long integer is exact
                if name not in self._objects:
                    self._objects[name] = np.asarray(self.given[name], object)
                whole = self._objects[name]
                arrays[name] = whole if whole.shape == arrays[name].shape else whole[self._block]
        value, where, *columns = np.broadcast_arrays(value, where, *arrays.values())
        points = [
            (index, {name: _exactly(c[index]) for name, c in zip(arrays, columns, strict=True)})
            for index in map(tuple, np.argwhere(where))
        ]
        return value.copy(), points

    def _check(self, claims: Iterable[Claim]) -> None:
        for claim in claims:
            # An exact check allows for no rounding but that of the arguments.
            has_average = any(self.domains[name][1] for name in claim.names)
            exact = claim in self.stated and (self.rigorous or not has_average)
            with np.errstate(all="ignore"):
                holds = self._holds(claim, exact, nudged=exact and not self.rigorous)
            if not holds.all():
                point = self._points(0.0, _first(~holds), claim)[1][0][1]
                raise ValueError(self._breach(claim, point))

    def _breach(self, claim: Claim, point: Mapping[str, Any]) -> str:
        need = claim.args[1] if claim.head == "implies" else claim
        text = f"{self.name} needs {claim}, which fails at {_shown(point)}"
        if need.head == "finite":
            return f"{self.name} needs {need.args[0]}, which is undefined at {_shown(point)}"
        if claim not in self.stated:
            return f"{text}. No sample or model that meets the hypotheses has these values."
        return f"{text}, read exactly" if self.rigorous else text

    def _holds(self, claim: Claim, exact: bool, nudged: bool = False) -> Any:
        """Where a claim holds. If `nudged`, it may do so after a rounding of the arguments."""
        if claim.head == "and":
            return reduce(operator.and_, (self._holds(part, exact, nudged) for part in claim.args))
        if claim.head == "implies":
            return ~self._holds(claim.args[0], True) | self._holds(claim.args[1], exact, nudged)
        if claim.head == "finite":
            doubt = accurate(claim.args[0], self.values, self.rounded)[1]
            holds, points = self._points(
                True, doubt is not None and doubt & self._finite(claim), claim
            )
            for index, point in points:
                holds[index] = balls.defined(claim.args[0], point)
            return holds
        left, right = (accurate(side, self.values, self.rounded) for side in claim.args)
        holds = getattr(operator, claim.head)(left[0], right[0])
        doubts = [doubt for _, doubt in (left, right) if doubt is not None]
        closed = claim.head in ("le", "ge", "eq")
        lenient, nudged = closed and not exact, closed and nudged
        if lenient and not doubts and holds.all():
            return holds
        gap, size = np.abs(left[0] - right[0]), np.abs(right[0])
        if lenient:
            holds = holds | (gap <= _SLACK * size)
        elif all(map(self._is_exact, claim.args)):
            doubts += [~holds & (gap <= _SLACK * size)] * nudged
        else:
            doubts.append(gap <= 3 * TOLERANCE * size)
        finite = self._finite(claim)
        doubt = reduce(operator.or_, doubts, np.False_) & finite
        if not finite.all():  # an infinite average is compared as it is
            holds = np.where(finite, holds, evaluate(claim, self.values))
        holds, points = self._points(holds, doubt, claim)
        for index, point in points:
            holds[index] = balls.certainly(claim, point, _SLACK * lenient) or (
                nudged and _nearby(claim, point)
            )
        return holds

    def _finite(self, claim: Claim) -> Any:
        return reduce(operator.and_, (np.isfinite(self.values[n]) for n in claim.names), np.True_)

    def _is_exact(self, side: Node) -> bool:
        """Whether floats hold the side with no rounding, so that even a tie needs no Arb."""
        if side.head == "number":
            return abs(side.data) < 2**53 and float(side.data) == side.data
        return side.head == "symbol" and side.data.name not in self.rounded


def _nearby(relation: Claim, point: Mapping[str, Fraction]) -> bool:
    """Whether the relation holds at arguments that differ from these by a rounding error."""
    choices = [[x] if x.denominator == 1 else [x * n for n in _NUDGES] for x in point.values()]
    corners = [dict(zip(point, corner, strict=True)) for corner in product(*choices)]
    left, right = relation.args
    parts = (left <= right, left >= right) if relation.head == "eq" else (relation,)
    return all(any(balls.certainly(part, corner) for corner in corners) for part in parts)


def _rounded(given: Any, array: Any) -> bool:
    """Whether a float may differ from the number that was given: a fraction, or a long integer."""
    if array.dtype.kind in "iu":
        return not 0 <= int(np.bitwise_or.reduce(array, axis=None)) < 2**53
    mixed = isinstance(given, list | tuple) and bool((np.abs(array) >= 2**53).any())
    return mixed or np.asarray(given).dtype.char in "Og"


def _first(where: Any) -> Any:
    only = np.zeros(where.shape, bool)
    only.flat[where.argmax()] = True
    return only


def _exactly(number: Any) -> Any:
    if isinstance(number, np.integer | np.bool_):
        return Fraction(int(number))
    return number if number == np.inf else Fraction(*number.as_integer_ratio())


def _shown(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={float(value)}" for name, value in point.items())
