"""The averages that a Gaussian, or a vector of independent ones, gives to a linear form."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ...core import kernel
from ...core.kernel import Theorem
from ...core.terms import Claim, Measure, Sum, Term, exp, indicator
from ...core.terms.canonical import same
from ...core.terms.nodes import ONE, STEPS, ZERO, multiply, parts_of, variable
from ...core.terms.normal_form import UNIT
from ...core.terms.operators import Operator
from ...core.terms.substitution import substitute, unused
from ...language.elimination import vector
from ...language.means import operands, rewritten, unnamed


class Formula(NamedTuple):
    """The value of a mean, the laws from which it follows, and the reason in words."""

    value: Term
    laws: list[Theorem]
    why: str


def gaussian_formula(mean: Term) -> Formula | None:
    """The value of an exponential moment or a probability, or else the law of a linear form."""
    parts = Operator.split(mean)
    if parts is None or parts[0].head != "average":
        return None
    (_, G, w), f = parts[0], unnamed(parts[1])
    is_vector = G.head == "independent"
    if (line := G.args[2] if is_vector else G).head != "normal":
        return None
    j = unused(G.args[1].data if is_vector else variable("j", STEPS).data, mean)
    x = unused(line.over, mean, f)
    read = _Reader(G, w, j, x).quadratic

    if f.head == "exp" and (found := read(f.args[0])):
        constant, a, square = found
        laws = [kernel.normal_exponential(G, j, a, -2 * square)]
        value, why = exp(constant + laws[0].claim.rhs.args[0]), "by the Gaussian integral"
    elif f.head == "indicator" and (found := _affine(read(_gap(f.args[0])))):
        strict = f.args[0].sides[1] == "lt"
        laws = [kernel.linear_form(G, j, *found, indicator(x < 0 if strict else x <= 0), x)]
        laws.append(kernel.normal_tail(laws[0].claim.rhs.args[0], strict))
        value, why = laws[1].claim.rhs, "standardising the linear form, which is Gaussian"
    elif is_vector and len(forms := _sums_of(w, f)) == 1 and (found := _affine(read(forms[0]))):
        laws = [kernel.linear_form(G, j, *found, rewritten(f, {forms[0]: x}.get), x)]
        value, why = laws[0].claim.rhs, "a linear form of a Gaussian is Gaussian"
    else:
        return None
    return Formula(_without_zeros(value), laws, why)


@dataclass(frozen=True)
class _Reader:
    """Reads a term in the variable w of the measure G. It has j and x to spare."""

    G: Measure
    w: Term
    j: Term
    x: Term

    def quadratic(self, term: Term | None) -> tuple[Term, Term, Term] | None:
        """The c, a and b of c + Σ_j (a w_j + b w_j²). On the line there is no sum."""
        is_vector = self.G.head == "independent"
        parts = term and (self._summand(term) if is_vector else (ZERO, term))
        if parts is None:
            return None
        each = rewritten(parts[1], {self.w[self.j] if is_vector else self.w: self.x}.get)
        found = vector(each, lambda factor: self.x.data not in factor.symbols)
        powers = (UNIT, frozenset({(self.x, 1)}), frozenset({(self.x, 2)}))
        if self.w.data in each.symbols or not found.keys() <= set(powers):
            return None
        c, a, b = (found[power].term if power in found else ZERO for power in powers)
        constant = parts[0] + (Sum(self.j, self.G.args[0], c) if is_vector else c)
        return _without_zeros(constant), a, b

    def _summand(self, term: Term) -> tuple[Term, Term] | None:
        """The c and the g of c + Σ_j g, where c is free of w."""
        if self.w.data not in term.symbols:
            return term, ZERO
        term = unnamed(term)
        moving = [arg for arg in term.args if self.w.data in arg.symbols]
        if term.head == "sum":
            last, k, body = term.args
            if same(last, self.G.args[0]) and self.w[k] in parts_of(body):
                return ZERO, substitute(body, {k.data: self.j})
            inner = None if k is self.j else self._summand(body)
            return inner and (Sum(k, last, inner[0]), Sum(k, last, inner[1]))
        if term.head == "mul" and len(moving) == 1 and (inner := self._summand(moving[0])):
            factor = multiply(*(arg for arg in term.args if arg is not moving[0]))
            return factor * inner[0], factor * inner[1]
        parts = list(filter(None, map(self._summand, term.args))) if term.head == "add" else []
        if not parts or len(parts) < len(term.args):
            return None
        return sum((c for c, _ in parts), ZERO), sum((g for _, g in parts), ZERO)


def _gap(relation: Claim) -> Term | None:
    smaller, head, larger = relation.sides
    return smaller - larger if head in ("le", "lt") else None


def _affine(found: tuple[Term, Term, Term] | None) -> tuple[Term, Term] | None:
    """The constant and the weight, if there is a weight and no square."""
    return found[:2] if found and found[1] is not ZERO and found[2] is ZERO else None


def _sums_of(w: Term, term: Term) -> list[Term]:
    """The outermost sums that read the vector."""
    if w.data not in term.symbols:
        return []
    if unnamed(term).head == "sum":
        return [term]
    return list(dict.fromkeys(total for arg in operands(term) for total in _sums_of(w, arg)))


def _without_zeros(term: Term) -> Term:
    """The term less the parts that a mean or a coefficient of 0 makes vanish."""
    if term.head in ("named", "symbol", "number"):
        return term
    term = term.rebuilt(*map(_without_zeros, term.args))
    match term.head, term.args:
        case "mul", factors if ZERO in factors:
            return ZERO
        case "pow", (base, _) if base in (ZERO, ONE):
            return base
        case "sum", (_, _, body) if body is ZERO:
            return ZERO
        case "log", (one,) if one is ONE:
            return ZERO
    return term
