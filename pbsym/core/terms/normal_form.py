"""The normal form: a term as a polynomial in atoms, expanded by linearity.

Wherever a term is defined, it equals its normal form. That needs no integrability of the parts,
because each average extends to a linear map on all functions: the atom for a part that is not
integrable then stands for some real number, of which nothing is known. So a sign or a bound is
only ever read off a term as it was written, and never off an atom.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, cached_property, reduce
from types import MappingProxyType

from .canonical import key, small_integer
from .conditions import conditions
from .nodes import ONE, RELATIONS, ZERO, Node, Term, apply, as_term
from .operators import Operator
from .ranges import range_of
from .substitution import fresh, substitute
from .timing import earlier

MAX_MONOMIALS = 20_000

Monomial = frozenset[tuple[Term, Fraction | int]]  # only an exp has a fractional power
UNIT: Monomial = frozenset()


class Polynomial:
    """A sum of rational multiples of monomials. An atom with a negative power is not zero."""

    def __init__(self, terms: Iterable[tuple[Monomial, Fraction]] = ()) -> None:
        total: dict[Monomial, Fraction] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        self.terms = MappingProxyType({m: c for m, c in total.items() if c})

    @staticmethod
    def of(monomial: Monomial) -> Polynomial:
        return Polynomial([(monomial, Fraction(1))])

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: Polynomial) -> Polynomial:
        return Polynomial([*self.terms.items(), *((m, -c) for m, c in other.terms.items())])

    def __mul__(self, other: Polynomial) -> Polynomial:
        if len(self.terms) * len(other.terms) > MAX_MONOMIALS:
            raise ValueError(f"the formula expands to more than {MAX_MONOMIALS} terms")
        return Polynomial(
            (_product(m, n), c * d) for m, c in self.terms.items() for n, d in other.terms.items()
        )

    def scaled(self, factor: Fraction) -> Polynomial:
        return Polynomial((m, c * factor) for m, c in self.terms.items())

    @property
    def constant(self) -> Fraction | None:
        """The polynomial's value, if it is a number."""
        return self.terms.get(UNIT, Fraction(0)) if self.terms.keys() <= {UNIT} else None

    @cached_property
    def term(self) -> Term:
        parts = (apply("mul", c, monomial_term(m)) for m, c in self.terms.items())
        return key(apply("add", ZERO, *parts))


def _product(a: Monomial, b: Monomial) -> Monomial:
    powers = dict(a)
    for atom, power in b:
        powers[atom] = powers.get(atom, 0) + power
    return frozenset(
        (atom, 1 if atom.head == "indicator" and power > 0 else power)
        for atom, power in powers.items()
        if power
    )


@cache
def monomial_term(monomial: Monomial) -> Term:
    factors = (
        atom if power == 1 else apply("exp", power * atom.args[0]) if atom.head == "exp"
        else atom**power
        for atom, power in monomial
    )  # fmt: skip
    return key(apply("mul", ONE, *factors))


def _atom(term: Term, power: Fraction | int = 1) -> Polynomial:
    return Polynomial.of(frozenset({(key(term), power)}))


def normal_form(term: Term) -> Polynomial:
    return _normal(key(term))


@cache
def _normal(term: Term) -> Polynomial:
    match term.head, term.args:
        case "number", _:
            return Polynomial([(UNIT, term.data)])
        case "add", args:
            return Polynomial(item for arg in args for item in _normal(arg).terms.items())
        case "mul", args:
            return reduce(Polynomial.__mul__, map(_normal, args))
        case "pow", (base, exponent) if small_integer(exponent) is not None:
            return _power(_normal(base), int(exponent.data))
        case "exp", (arg,):
            factors = (_atom(apply("exp", monomial_term(m)), c) for m, c in _items(arg))
            return reduce(Polynomial.__mul__, factors, _normal(ONE))
        case "prod", (last, _, _) if last is ZERO:
            return _normal(ONE)
        case (("expect" | "average" | "sum"), (*outer, body)):
            operator = Operator(term.head, *outer)
            return Polynomial(
                (monomial, c * d)
                for inner, c in _items(body)
                for monomial, d in _applied(operator, inner).terms.items()
            )
    return _atom(term.rebuilt(*map(_simplified, term.args)))


def _items(term: Term) -> Iterable[tuple[Monomial, Fraction]]:
    return _normal(term).terms.items()


def _simplified(node: Node) -> Node:
    if node.head in RELATIONS:
        return node.rebuilt(*map(_simplified, node.args))
    return _normal(node).term if isinstance(node, Term) else node


def _power(base: Polynomial, exponent: int) -> Polynomial:
    if exponent >= 0:
        return reduce(Polynomial.__mul__, [base] * exponent, _normal(ONE))
    if len(base.terms) != 1:
        return _atom(base.term, exponent)
    ((monomial, coefficient),) = base.terms.items()
    # A sum is an atom only as a divisor, so it is multiplied out again.
    parts = (_power(_normal(a), int(-n)) if a.head == "add" else _atom(a, -n) for a, n in monomial)
    inverse = reduce(Polynomial.__mul__, parts, _normal(ONE)).scaled(1 / coefficient)
    return _power(inverse, -exponent)


def _passes(operator: Operator, total: Term, power: Fraction | int) -> bool:
    """Whether the operator goes inside a sum. Two sums are put in the order of their lengths."""
    in_order = operator.head == "sum" and operator.outer.text <= total.args[0].text
    return not in_order and power == 1 and operator.ignores(total.args[0])


def _has_steps(last: Term) -> bool:
    return range_of(last).positive or earlier(ZERO, last)


@cache
def _applied(operator: Operator, monomial: Monomial) -> Polynomial:
    """The operator at one monomial, with its constant factors taken out."""
    if operator.head == "sum" and operator.outer is ZERO:
        return Polynomial()
    known = frozenset(factor for factor in monomial if operator.ignores(factor[0]))
    if operator.head == "sum" and not _has_steps(operator.outer):
        # An empty sum is defined even where its factors are not.
        known = frozenset(
            pair for pair in known if not conditions(monomial_term(frozenset({pair})))
        )
    body = monomial_term(monomial - known)
    sums = [factor for factor in monomial - known if factor[0].head == "sum"]
    if body is ONE:
        rest = _normal(operator.outer if operator.head == "sum" else as_term(1))
    elif len(sums) == 1 and _passes(operator, *sums[0]):
        last, step, summand = sums[0][0].args
        renamed = fresh(step.data, operator(body).symbols | summand.symbols)()
        others = monomial_term(monomial - known - set(sums))
        summand = substitute(summand, {step.data: renamed}) * others
        rest = normal_form(Operator("sum", last, renamed)(operator(summand)))
    else:
        rest = _atom(operator(body))
    return Polynomial.of(known) * rest
