"""What the declarations alone say of a term's value, wherever the term is defined."""

from functools import cache, reduce
from math import inf
from operator import add, mul

from .canonical import key, small_integer
from .functions import FUNCTIONS
from .intervals import NONNEGATIVE, POSITIVE, UNIT, Interval
from .nodes import DATA_POINT, RELATIONS, SAMPLE, Claim, Domain, Node, Term

_AT_LEAST_ONE = Interval(UNIT.high, low_open=False)


def range_of(term: Term) -> Interval:
    """An interval that holds the term wherever it is defined."""
    return _range(key(term))


@cache
def _range(term: Term) -> Interval:
    match term.head, term.args:
        case "number", _:
            return Interval.point(term.data)
        case (("symbol" | "coordinate" | "entry" | "pick" | "sequence"), _):
            return domain_of(term).range
        case "add", args:
            return reduce(add, map(_range, args))
        case "mul", args:
            return reduce(mul, map(_range, args))
        case "pow", (base, exponent):
            return _power(_range(base), exponent)
        case "indicator", _:
            return UNIT
        case "density", _:
            return POSITIVE
        case (("expect" | "average"), (*_, body)):
            return _range(body)
        case "sum", (last, _, body):
            return _range(last).maximum(Interval.point(0)) * _range(body)
        case "prod", (_, _, factor):
            return _product(_range(factor))
    return FUNCTIONS[term.head].range(*map(_range, term.args))


def _product(factor: Interval) -> Interval:
    """The range of a product of any number of factors, which may be none."""
    closed = (
        _AT_LEAST_ONE,
        Interval(UNIT.low, UNIT.high, True, False),
        UNIT,
        POSITIVE,
        NONNEGATIVE,
    )
    return next((span for span in closed if factor.within(span)), Interval())


def _power(base: Interval, exponent: Term) -> Interval:
    if (whole := small_integer(exponent)) is not None:
        return base.power(whole)
    if base.low >= 1 and _range(exponent).low >= 0:
        return _AT_LEAST_ONE
    if base.positive:
        return POSITIVE
    root = exponent.head == "number" and exponent.data.denominator > 1
    if root and exponent.data < 0:
        return POSITIVE
    return NONNEGATIVE if root or base.low >= 0 else Interval()


@cache
def evident(claim: Claim) -> bool:
    """Whether a relation follows from the declared ranges, wherever its sides are defined."""
    if claim.head not in RELATIONS:
        return False
    smaller, head, larger = claim.sides
    gap = range_of(larger - smaller)
    verdicts = {"le": gap.low >= 0, "lt": gap.positive, "ne": gap.nonzero}
    return verdicts.get(head, gap == Interval.point(0))


@cache
def domain_of(term: Node) -> Domain:
    """What a leaf, a coordinate or a sample ranges over. Any other term is some real number."""
    term = key(term)
    if term.head == "coordinate" and (parts := domain_of(term.args[0]).parts):
        return parts[int(term.args[1].data) - 1]
    if term.head in ("entry", "pick", "sequence"):
        return SAMPLE if term.head == "sequence" else DATA_POINT
    return term.data.domain if term.head == "symbol" else Domain("real")


def is_point(term: Node) -> bool:
    """Whether a term is a predictor, a pair, a vector, a data point or a sample: no number."""
    return domain_of(term).kind in ("point", "pair", "vector", "draw", "sample")


def is_integer(term: Term, integers: frozenset[str] = frozenset()) -> bool:
    """True only if the term is an integer wherever it is defined, given which names are."""
    match term.head, term.args:
        case "number", _:
            return term.data.denominator == 1
        case "symbol", _:
            return term.data.domain.integral or term.data.name in integers
        case (("add" | "mul"), args):
            return all(is_integer(arg, integers) for arg in args)
        case "pow", args:
            return all(is_integer(arg, integers) for arg in args) and range_of(args[1]).low >= 0
        case ("named", (body, *_)) | ("sum" | "prod", (*_, body)):
            return is_integer(body, integers)
        case head, args if head in FUNCTIONS:
            return FUNCTIONS[head].integer(*(is_integer(arg, integers) for arg in args))
    return term.head == "indicator"


def membership(term: Term, interval: Interval) -> list[Claim]:
    """The relations which say that a term lies in an interval."""
    claims = []
    if interval.low > -inf:
        claims.append(term > interval.low if interval.low_open else term >= interval.low)
    if interval.high < inf:
        claims.append(term < interval.high if interval.high_open else term <= interval.high)
    return claims
