"""Real numbers: rationals while they stay rational, and Arb balls from then on.

Finite models are evaluated in them. So are the prover's trial points, and a compiled bound wherever
floats will not do.
"""

import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial, reduce
from math import isfinite, prod
from typing import Any

from flint import arb, ctx, fmpq

from ..core.checking import intervals
from ..core.terms.functions import Function
from ..core.terms.nodes import Domain, Node
from ..language.products import logarithm_parts

PRECISION = 192
_EXACT_BITS = 20_000  # a larger power is enclosed, not multiplied out
_ROUNDING = 2.0**-51  # the error of a few operations on floats of size 1
_COINCIDENCE = 1e-4  # how often an irrational number may pass for a simple one

Number = Any  # an fmpq, or an arb that encloses the value
Truth = bool | None  # None: the balls are too wide to tell
ZERO, ONE = fmpq(0), fmpq(1)
precision = partial(intervals.precision, PRECISION)


class Undefined(Exception):
    """The term is certainly not a real number."""


class Undecided(Exception):
    """The balls do not show whether the term is a real number."""


def exact(value: object) -> Fraction:
    """A number as it was meant. A float is the short decimal or small fraction that it stands for.

    It may be off by the rounding of a few operations, as `1 - 0.07` is.
    """
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Decimal) and value.is_finite():
        return Fraction(value)
    if isinstance(value, float) and isfinite(value):
        for guess in (Fraction(f"{value:.12g}"), Fraction(value).limit_denominator(10**6)):
            if float(guess) == value:
                return guess
        slack = _ROUNDING * max(abs(value), 1)
        for guess, spacing in _simple_neighbours(value):
            if abs(guess - Fraction(value)) <= min(slack, spacing * _COINCIDENCE):
                return guess
        raise ValueError(f"{value} has been rounded: compute it with Fraction, or pbsym's log")
    raise ValueError(f"{value!r} is not a number")


def _simple_neighbours(value: float) -> Iterator[tuple[Fraction, float]]:
    """Decimals and a fraction near the value, each with the gap between numbers as simple as it."""
    for digits in range(1, 13):
        yield Fraction(f"{value:.{digits}g}"), abs(value) / 10**digits
    if near := Fraction(value).limit_denominator(10**6):
        yield near, 1 / near.denominator**2


def rational(value: Fraction | int) -> Number:
    return fmpq(value.numerator, value.denominator)


def fraction(value: Number) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def is_exact(value: object) -> bool:
    return type(value) is fmpq


def is_number(value: object) -> bool:
    return type(value) in (fmpq, arb)


def constant(
    formula: Fraction | Node,
    named: Mapping[str, Number] = {},
    operations: Mapping[str, Callable[..., Number]] = {},
) -> Number:
    """The value of a number, or of a formula whose variables have these values.

    `operations` maps a function's name to the code that evaluates it in place of `OPERATIONS`.
    """
    known: dict[Node, Number] = {}

    def value(node: Node) -> Number:
        if node.head == "number":
            return rational(node.data)
        if node.head == "symbol" and node.data.name in named:
            return named[node.data.name]
        if node not in known:
            head, args = operation(node)
            if head == "indicator":
                known[node] = indicated(compare(args[0].head, *map(value, args[0].args)))
            elif head in OPERATIONS:
                known[node] = operations.get(head, OPERATIONS[head])(*map(value, args))
            else:
                raise ValueError(f"{node} is not a constant")
        return known[node]

    return rational(formula) if isinstance(formula, Fraction) else value(formula)


@cache
def operation(node: Node) -> tuple[str, tuple[Node, ...]]:
    """A node's head and arguments. A function goes by its name, and not by its expansion."""
    if quotient := logarithm_parts(node):
        return "logarithm", quotient
    if node.head != "named":
        return node.head, node.args
    is_function = isinstance(node.data, Function)
    return (node.data.name, node.args[1:]) if is_function else ("named", node.args[:1])


def sign(x: Number) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Undecided


def compare(head: str, left: Number, right: Number) -> Truth:
    """Arb's comparisons are true only when they hold all over the balls."""
    gap = right - left if head in ("le", "lt") else left - right
    if head in ("le", "ge"):
        yes, no = gap >= 0, gap < 0
    elif head in ("lt", "gt"):
        yes, no = gap > 0, gap <= 0
    else:
        same, apart = gap == 0, gap < 0 or gap > 0
        yes, no = (same, apart) if head == "eq" else (apart, same)
    return True if yes else False if no else None


def indicated(holds: Truth) -> Number:
    """The indicator of a truth value: 1, 0, or a ball around both if it is undecided."""
    return arb(0).union(arb(1)) if holds is None else fmpq(int(holds))


def all_of(truths: Iterable[Truth]) -> Truth:
    """False if one is false, and otherwise None if one is undecided."""
    found: Truth = True
    for truth in truths:
        if truth is False:
            return False
        found = found and truth
    return found


def lies_in(value: Number | Fraction | int, domain: Domain) -> Truth:
    """Whether a number is in the domain's declared range."""
    span, x = domain.range, value if is_number(value) else rational(value)
    heads = "gt" if span.low_open else "ge", "lt" if span.high_open else "le"
    ends = zip(heads, (span.low, span.high), strict=True)
    return all_of(compare(head, x, rational(b)) for head, b in ends if isinstance(b, Fraction))


def totals(amounts: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """The sum of the amounts under each key, such as the law of some weighted points."""
    found: dict[Any, Any] = {}
    for key, amount in amounts:
        found[key] = found[key] + amount if key in found else amount
    return found


def times(*factors: Number) -> Number:
    product = prod(factors[1:], start=factors[0])
    return ZERO if product == 0 else product


def divide(x: Number, y: Number) -> Number:
    if sign(y) == 0:
        raise Undefined
    return ZERO if x == 0 else x / y


def exp(x: Number) -> Number:
    return ONE if x == 0 else arb(x).exp()


def log(x: Number) -> Number:
    if sign(x) <= 0:
        raise Undefined
    return ZERO if x == 1 else arb(x).log()


def _logarithm(x: Number, base: Number) -> Number:
    """log x / log base. It is exact at whole powers, where its floor would be in doubt."""
    ratio = divide(log(x), log(base))
    whole = None if is_exact(ratio) else ratio.unique_fmpz()
    if whole is not None and is_exact(x) and is_exact(base) and _pow(base, fmpq(whole)) == x:
        return fmpq(whole)
    return ratio


def _pow(base: Number, exponent: Number) -> Number:
    if is_exact(exponent) and exponent.q == 1:
        n = int(exponent.p)
        if n < 0:
            return divide(ONE, _pow(base, -exponent))
        if n == 0:
            return ONE
        if is_exact(base):
            return base**n if base.height_bits() * n <= _EXACT_BITS else arb(base) ** n
        return prod([base] * n) if n <= 8 else base**n
    if base == ZERO and exponent > 0:
        return ZERO
    if not is_exact(exponent) and not base > 0 and exponent.contains_integer():
        raise Undecided
    if sign(base) <= 0:
        raise Undefined
    if is_exact(base) and is_exact(exponent) and exponent.q <= 64:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _pow(root, fmpq(exponent.p))
    return exp(times(exponent, log(base)))


def _floor(x: Number) -> Number:
    below = x.floor()
    whole = below if is_exact(x) else below.unique_fmpz()
    return below if whole is None else fmpq(whole)


def _larger(x: Number, y: Number) -> Number:
    return x if x >= y else y if y >= x else arb(x).max(arb(y))


def _require_unit(p: Number) -> None:
    if sign(p) < 0 or sign(1 - p) < 0:
        raise Undefined


def _kl(p: Number, q: Number) -> Number:
    """It is infinite, and so undefined, where q is 0 or 1 and p is not the same."""
    _require_unit(p)
    _require_unit(q)
    sides = ((p, q), (1 - p, 1 - q))
    return sum((times(a, log(divide(a, b))) for a, b in sides if sign(a)), ZERO)


def _kl_lower(p: Number, c: Number) -> Number:
    """A ball around the least q with kl(p‖q) ≤ c."""
    _require_unit(p)
    if sign(c) < 0:
        raise Undefined
    if sign(c) == 0 or sign(p) == 0:
        return p
    if p == ONE:
        return exp(-c)
    p, c = arb(p), arb(c)
    floor = p * p.log() + (1 - p) * (1 - p).log() - c

    def excess(t: arb) -> arb:
        """kl(p‖exp t) - c, which is convex in t."""
        return floor - p * t - (1 - p) * (-t.expm1()).log()

    # Newton's method only suggests the root. It starts to the left, and so never passes it.
    t = (floor / p).mid()
    for _ in range(2 * ctx.prec):
        move = excess(t) * t.expm1() / (t.exp() - p)
        if not move > 0:
            break
        t = (t + move).mid()
    for bits in range(ctx.prec - 16, 0, -16):
        radius = ((1 + abs(t)) / 2**bits).mid()
        low, high = (t - radius).mid(), (t + radius).mid()
        if excess(low) > 0 and excess(high) < 0:
            return low.exp().union(high.exp())
    return arb(0).union(p)


def approximately(x: Number) -> Fraction | float:
    return fraction(x) if is_exact(x) else float(x)


OPERATIONS: dict[str, Callable[..., Number]] = {
    "named": lambda meaning: meaning,
    "add": lambda first, *rest: sum(rest, first),
    "mul": times,
    "abs": abs,
    "max": lambda *xs: reduce(_larger, xs),
    "min": lambda *xs: -reduce(_larger, [-x for x in xs]),
    "ceiling": lambda x: -_floor(-x),
    "cosh": lambda x: ONE if x == 0 else arb(x).cosh(),
    "sinh": lambda x: ZERO if x == 0 else arb(x).sinh(),
    "tanh": lambda x: ZERO if x == 0 else arb(x).tanh(),
    "Phi": lambda x: fmpq(1, 2) if x == 0 else (-x / arb(2).sqrt()).erfc() / 2,
    "exp": exp,
    "log": log,
    "logarithm": _logarithm,
    "floor": _floor,
    "pow": _pow,
    "xlogx": lambda x: ZERO if x == 0 else times(x, log(x)),
    "kl": _kl,
    "kl_upper": lambda p, c: 1 - _kl_lower(1 - p, c),
    "kl_lower": _kl_lower,
    "pi": arb.pi,
}
