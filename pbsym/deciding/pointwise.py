"""Inequalities between real numbers whose means would give E_{i−1} exp g ≤ 1."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast

import sympy

from ..core.terms import Claim, E, Term, exp
from ..core.terms.canonical import key, same
from ..core.terms.nodes import RELATIONS, ZERO
from ..core.terms.operators import Operator
from ..core.terms.ranges import membership, range_of
from ..core.terms.statements import ordered
from ..core.terms.substitution import substitute, unused
from ..core.terms.timing import drawn_at, known_at, redrawn
from ..language import real
from ..language.means import rewritten, subterms
from .letters import Letters, expanded
from .rearranging import gaps


class Majorant(NamedTuple):
    """A bound on the exponential of the part of g that depends on the new point."""

    split: Split
    upper: Term
    mean: Term  # what the mean of `upper` is at most
    reason: str  # why that mean, times the exponential of the known part, is at most 1

    @property
    def claim(self) -> Claim:
        return exp(self.split.new) <= self.upper


def integrand(mean: Term, i: Term) -> Term | None:
    """The f at step i, if the term is the mean of f given the past."""
    operator, body = Operator.split(mean) or (None, mean)
    if operator is None or operator.head != "expect":
        return None
    if drawn_at(body) not in (None, i):
        body = cast(Term, redrawn(body, i))
    return body if same(E(i - 1, body), mean) else None


def integrands(facts: Iterable[Claim], i: Term) -> list[Term]:
    """The functions whose means some facts are about."""
    parts = (part for fact in facts for part in subterms(fact) if part.head == "expect")
    return list(filter(None, (integrand(part, i) for part in parts)))


def at_step(claim: Claim, g: Term, i: Term) -> Claim:
    """A hypothesis at step i, and at the predictor that g is about."""
    while claim.head == "every":
        variable, claim = claim.args[0].data, claim.args[1]
        alike = [s() for s in ordered(g.variables) if s.domain == variable.domain]
        if variable.domain.kind == "step":
            claim = substitute(claim, {variable: i})
        elif alike and variable.domain.kind != "real" and variable not in g.symbols:
            claim = substitute(claim, {variable: alike[0]})
    return claim


def own_split(process: Term, i: Term, hypotheses: Sequence[Claim]) -> Split:
    """A process split as if it were the exponent, which gives the two ends of its range."""
    return Split(process, i, [at_step(claim, process, i) for claim in hypotheses], process, ZERO)


def new_point(
    g: Term, i: Term, hypotheses: Sequence[Claim], facts: Sequence[Claim]
) -> tuple[Term | None, list[Claim]]:
    """The one quantity through which g depends on step i, and any range that it inherits."""
    parts = subterms(g, skip=lambda node: known_at(node, i, -1))
    leaves = list(dict.fromkeys(part for part in parts if part.head == "symbol"))
    if len(leaves) <= 1:
        return next(iter(leaves), None), []
    for f in integrands((fact for fact in facts if fact.head == "eq"), i):
        if set(leaves) <= set(subterms(f)):
            return f, []
    # Two processes may enter through their difference, as in an excess loss.
    a, b = (own_split(leaf, i, hypotheses) for leaf in leaves[:2])
    pairs = [(x, y) for x, y in ((a, b), (b, a)) if x.high and y.low]
    return a.point - b.point, [x.point - y.point <= x.high - y.low for x, y in pairs]  # pyright: ignore


def mean_of(point: Term, g: Term, i: Term, facts: Sequence[Claim]) -> Term:
    """The mean of the point: the value that a fact gives it, or else as g writes it."""
    equations = [sides for f in facts if f.head == "eq" for sides in (f.args, f.args[::-1])]
    values = {key(left): right for left, right in [*((t, t) for t in subterms(g)), *equations]}
    return values.get(key(E(i - 1, point)), E(i - 1, point))


def centres(claim: Claim, point: Term, i: Term) -> Iterator[Term]:
    """Each known c that the claim takes from the point, as in (X − c)²."""
    for node in subterms(claim):
        if node.head == "add" and len(node.args) == 2 and node.args[0] is point:
            if known_at(node.args[1], i, -1):
                yield Letters([]).tidied(-node.args[1])


class Split:
    """An exponent g, as `new`, a function of x = `point` − `centre`, plus the part `known`.

    `low` and `high` are the ends of the range of x, and `slope` is set if `new` is linear in x.
    """

    def __init__(self, g: Term, i: Term, facts: Sequence[Claim], point: Term, centre: Term) -> None:
        self.g, self.i, self.facts, self.point, self.centre = g, i, facts, point, centre
        self.x = unused(real("x").data, g, *facts)
        self.letters = letters = Letters([i.data, self.x.data])
        whole = self._in_x(g)
        known, new = whole.as_independent(*letters.mentioning(whole, self.x), as_Add=True)
        self.known, self.new = letters.term(known), letters.term(new)
        slope = sympy.cancel(new / letters.of(self.x))
        self.slope = None if letters.mentioning(slope, self.x) else letters.term(slope)
        self.low, self.high = self._ends()

    def _in_x(self, term: Term) -> Any:
        letters = self.letters

        def change(node: Any) -> Any:
            if same(node, self.point):
                return self.x + self.centre
            if known_at(node, self.i, -1):
                return node
            if node.head == "add" and self.centre is not ZERO:  # so that (x + μ) − μ becomes x
                return letters.tidied(node.rebuilt(*(rewritten(a, change) for a in node.args)))
            return None

        value, point = letters.of(rewritten(term, change)), letters.of(self.point)
        # A point such as X − Y may have been multiplied out, and then X is eliminated.
        letter = self._random(point)[0]
        shift = (letters.of(self.x + self.centre) - point) / point.diff(letter)
        return expanded(value.subs(letter, letter + shift))

    def _random(self, value: Any) -> list[Any]:
        """The letters of an expression that depend on the outcome of step i."""
        meanings = self.letters.meanings
        return [s for s in meanings if value.has(s) and not known_at(meanings[s], self.i, -1)]

    def _ends(self) -> tuple[Term | None, Term | None]:
        x, found = self.letters.of(self.x), {}
        for fact in (*membership(self.point, range_of(self.point)), *self.facts):
            for gap in map(self._in_x, [] if known_at(fact, self.i, -1) else gaps(fact)):
                slope = gap.diff(x)
                is_linear = self.letters.mentioning(gap, self.x) == [x] and not slope.has(x)
                if is_linear and slope.is_nonzero and not self._random(gap):
                    found[slope.is_positive] = self.letters.term(x - gap / slope)
        return found.get(False), found.get(True)

    def ranges(self, upper: Term = ZERO) -> list[Claim]:
        """The range of x. For a bound that is free of the centre, it is widened to be so too."""
        low, high, letters = self.low, self.high, self.letters
        centre = letters.of(self.centre).free_symbols
        if not letters.of(upper + self.new).has(*centre):
            width = low and high and letters.tidied(high - low)
            if low and letters.of(low).has(*centre):
                low = width and -width
            if high and letters.of(high).has(*centre):
                high = width
        return [*([self.x >= low] if low else []), *([self.x <= high] if high else [])]

    def _with_mean(self, term: Term) -> Any:
        """The function of x whose mean is the term, or None if means do not enter it linearly."""
        value, functions = self.letters.of(term), {}
        for letter, meaning in list(self.letters.meanings.items()):
            f = integrand(meaning, self.i) if value.has(letter) else None
            if f is not None and not self.letters.of(self.centre).has(letter):
                functions[letter] = self._in_x(f)
        function = expanded(value.xreplace(functions))
        is_linear = not any(value.diff(letter).has(*functions) for letter in functions)
        return function if is_linear and not self._random(function) else None

    def _constraints(self, *heads: str) -> list[Any]:
        """Functions of x whose mean is 0, or at most 0, by a fact."""
        stated = [f.sides for f in self.facts if f.head in RELATIONS and known_at(f, self.i, -1)]
        functions = [self._with_mean(a - b) for a, head, b in stated if head in heads]
        return [f for f in functions if f is not None and self.letters.mentioning(f, self.x)]

    def tangents(self) -> Iterator[Majorant]:
        """Bounds with mean 1 − `known`. Multiples of the constraints make them touch at x = 0."""
        letters, reason = self.letters, "1 + u ≤ exp(u)"
        mean, penalty = letters.tidied(1 - self.known), letters.tidied(-self.known)
        if penalty.head == "log":
            mean, reason = penalty.args[0], "exp undoes log"
        if (base := self._with_mean(mean)) is None:
            return
        equations = self._constraints("eq")
        if same(self.centre, E(self.i - 1, self.point)):
            equations.append(letters.of(self.x))
        for constraints in dict.fromkeys(
            [(*equations, *self._constraints("le", "lt")), (*equations,)]
        ):
            weights = [sympy.Dummy() for _ in constraints]
            upper = base + sum(w * f for w, f in zip(weights, constraints, strict=True))
            for order in (1, 0, 2) if weights else ():
                error = letters.at_zero(upper - sympy.exp(letters.of(self.new)), self.x, order)
                if weight := next((w for w in weights if error.diff(w) != 0), None):
                    upper = upper.subs(weight, sympy.cancel(weight - error / error.diff(weight)))
            upper = upper.xreplace(dict.fromkeys(weights, sympy.S.Zero))
            if not upper.has(sympy.nan, sympy.zoo):
                yield Majorant(self, letters.term(upper), mean, reason)

    def chord(self, low: Term, high: Term, mean: Term) -> Majorant:
        """The line through the two ends of the range, where x has this mean."""
        tidied, x, share = self.letters.tidied, self.x.data, (self.x - low) / (high - low)
        a, b = (exp(tidied(substitute(self.new, {x: end}))) for end in (low, high))
        line = tidied(1 - share) * a + tidied(share) * b
        return Majorant(self, line, substitute(line, {x: mean}), "by calculus")
