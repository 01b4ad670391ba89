"""Jensen's inequality: reading it off a claim, and showing that its function is convex."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count

from ...core import kernel
from ...core.terms import Claim, Convex, Eq, Symbol, Term
from ...core.terms.intervals import NONNEGATIVE, POSITIVE, Interval
from ...core.terms.nodes import MINUS_ONE, ONE, Domain, as_claim, make, multiply, variable
from ...core.terms.normal_form import normal_form
from ...core.terms.operators import Operator
from ...core.terms.ranges import membership, range_of
from ...core.terms.substitution import substitute
from ...core.terms.wellformed import check
from ...language import Refusal
from ...language.means import applies, integrand, operators
from ...language.statements import claims, finite_averages
from ..automation.chords import chords
from ..automation.context import Claims
from ..automation.side_conditions import SideConditions, passable
from ..record import Draft, Premises, Step, one_line, reason, theorems_of
from .logic import have, use
from .means import both_sides

_AT_MOST_ONE = Interval(high=ONE.data, high_open=False)


@one_line
def jensen(
    proof: Draft, claim: Claim, why: str = "", *, by: Premises = (), where: Claims = ()
) -> Step:
    """Jensen's inequality, as it is written: `exp(Q(f)) <= Q(exp(f))`.

    The mean is an average, a conditional expectation or `1 / m * Sum(i, m, …)`, and the
    function may be of several means. The prover shows that it is convex, or concave for `>=`,
    unless a hypothesis, an earlier step or a step in `by` says `Convex(…)`.
    """
    claim, helpers, where = check(as_claim(claim)), theorems_of(by), claims(where)
    context = proof.context
    sides = context.sides(*where, facts=helpers)
    reading = _read(claim, sides)
    operator, f, values = reading.operator, reading.f, reading.values
    stated = Convex(f, *(x() for x in values))
    lemmas = map(context.discharged, chords(stated, [*helpers, *context.facts], with_kl=True))
    constant = [guard for guard in (*context.guards, *where) if operator.ignores(guard)]
    try:
        convex = have(proof, stated, by=lemmas, where=constant)
    except Refusal as refusal:
        raise _not_convex(reading, refusal) from None
    ranges = [need for x, a in values.items() for need in membership(a, x.domain.range)]
    in_range = sides.inside(operator).settle(kernel.suppose(make(Claim, "and", *ranges)))
    body, equal = substitute(f, values), []
    if normal_form(body - reading.written).terms:  # such as log(exp(a)), written as a
        with suppress(Refusal):
            equal = [both_sides(proof, operator, Eq(body, reading.written), "", by, where)]
    rule = kernel.jensen(operator, f, values, convex.theorem, passable(operator, in_range))
    try:
        rule = context.close(context.discharged(rule), helpers, where)
    except Refusal as refusal:
        if refusal.step != "integrability" or not _dominate(proof, reading, helpers, where):
            raise
        rule = context.close(context.discharged(rule), helpers, where)
    if rule.guards:  # For a concave function, they are about its negative.
        rule = context.sides(*where, *finite_averages(claim)).settle(rule)
    events = [helper for helper in helpers if helper.delta is not None]
    why = reason(why) or "by Jensen's inequality"
    return have(proof, claim, why, by=[rule, *equal, *events], where=where)


def _dominate(proof: Draft, reading: Reading, by: Premises, where: Claims) -> bool:
    """Show a concave function integrable, if it is at most 1 plus the sum of its arguments."""
    values, concave = reading.values, _negated(reading.f)
    with suppress(Refusal):
        general = have(proof, concave <= sum((x() for x in values), ONE))
        at_points = use(proof, general, values, where=where)
        both_sides(proof, reading.operator, at_points, "so its mean is finite", by, where)
        return True
    return False


@dataclass(frozen=True)
class Reading:
    """A claim as f(mean a, …) ≤ mean f(a, …). For a concave function, f is its negative."""

    claim: Claim
    operator: Operator
    f: Term
    values: dict[Symbol, Term]
    written: Term  # f(a, …), as the claim has it


def _read(claim: Claim, sides: SideConditions) -> Reading:
    """Find the mean and the function. What `sides` knows narrows the function's range."""
    for operator in operators(claim) if claim.head in ("le", "ge") else ():
        smaller, _, larger = claim.sides
        for outer, mean, sign in ((smaller, larger, 1), (larger, smaller, -1)):
            written = integrand(operator, mean) if applies(operator, mean) else None
            if written and integrand(operator, outer) is None:
                f, values = _function(claim, operator, outer, sides.inside(operator))
                return Reading(claim, operator, sign * f, values, sign * written)
    raise Refusal(
        "jensen",
        "{} does not compare a function of means with the mean of that function.",
        "Write it as f(Q(a)) <= Q(f(a)), or with >= for a concave f, with one mean throughout.",
        claim,
    )


def _function(
    claim: Claim, operator: Operator, side: Term, inside: SideConditions
) -> tuple[Term, dict[Symbol, Term]]:
    """One side of the claim with a variable for each mean, and what each of those averages."""
    values: dict[Symbol, Term] = {}
    taken = claim.names | (operator.variable.names if operator.variable else set())
    names = (n for n in chain("xyuv", (f"x{k}" for k in count())) if n not in taken)

    def abstracted(term: Term) -> Term:
        if not applies(operator, term):
            return term
        if (a := integrand(operator, term)) is None:
            if term.head == "named" and not term.data.standard:
                return abstracted(term.args[0])
            return term.rebuilt(*map(abstracted, term.args))
        a = normal_form(a).term if operator.head == "sum" else a
        for x, other in values.items():
            if not normal_form(a - other).terms:
                return x()
        x = variable(next(names), Domain("real", _known_range(a, inside)))
        values[x.data] = a
        return x

    return abstracted(side), values


def _known_range(a: Term, inside: SideConditions) -> Interval:
    """The declared range of a term, narrowed to any sign or bound of 1 that it is known to have."""
    ranges = [range_of(a)]
    for options in ((POSITIVE, NONNEGATIVE), (-POSITIVE, -NONNEGATIVE, _AT_MOST_ONE)):
        known = (r for r in options if ranges[0].within(r) or inside.guess(*membership(a, r)))
        ranges.append(next(known, Interval()))
    low, low_open = max((r.low, r.low_open) for r in ranges)
    high, high_closed = min((r.high, not r.high_open) for r in ranges)
    return Interval(low, high, low_open, not high_closed)


def _negated(f: Term) -> Term:
    return multiply(*f.args[1:]) if f.head == "mul" and f.args[0] is MINUS_ONE else -f


def _not_convex(reading: Reading, cause: Refusal) -> Refusal:
    """Why Jensen's inequality does not give the claim."""
    concave = reading.f.head == "mul" and reading.f.args[0] is MINUS_ONE
    shape, f = ("concave", _negated(reading.f)) if concave else ("convex", reading.f)
    variables = " and ".join(map(str, reading.values))
    # Values for a function symbol show only that the hypotheses leave its shape open.
    real = all(isinstance(x, Term) and x.head == "symbol" and not x.args for x in cause.witness)
    verdict = "is not" if cause.witness and real else "is not shown to be"
    return Refusal(
        "jensen",
        f"{{}} needs {{}} to be {shape} in {variables}, and it {verdict}.",
        "Check which way the inequality points, and first show the range of what is averaged."
        if cause.witness
        else "Prove Convex(f, x) in smaller steps, or state it as a hypothesis.",
        *(reading.claim, f),
        witness=cause.witness if real else None,
    )
