"""The steps that split or telescope a sum or a product, and the one that multiplies stages."""

from ...core import kernel
from ...core.terms import Claim, E, Eq, Product, Sum, Term, exp
from ...core.terms.nodes import ONE, Operand, as_term, variable_of
from ...core.terms.operators import Operator
from ...core.terms.substitution import fresh, substitute
from ...core.terms.timing import known_at
from ...language import Refusal
from ...language.late_parts import latest_leaf
from ...language.means import unnamed
from ...language.statements import claims
from ..automation.context import Claims
from ..automation.series import is_series, split_law
from ..record import Draft, Premise, Step, one_line, theorem_of
from .logic import by_rule, have, induction, use
from .means import expect, tower


@one_line
def split(
    proof: Draft, total: Term, n: Operand, m: Operand | None = None, *, where: Claims = ()
) -> Step:
    """Split a sum or a product into its first n terms and the next m, which are all the others.

    Give m to say how that length is written. If n may be too large, use `where=n <= last`.
    """
    law = split_law(as_term(total), as_term(n), None if m is None else as_term(m))
    return by_rule(proof, law, f"splitting after {n} steps", keep=claims(where))


@one_line
def last_summand(proof: Draft, total: Term) -> Step:
    """Split the last summand off a sum, or the last factor off a product."""
    series = unnamed(as_term(total))
    law = kernel.split_at(series, series.args[0] - 1 if is_series(series) else ONE, ONE)
    last, i, body = series.args
    first, final = series.rebuilt(last - 1, i, body), substitute(body, {i.data: last})
    claim = Eq(total, first + final if series.head == "sum" else first * final)
    why = f"splitting off the last {'summand' if series.head == 'sum' else 'factor'}"
    return by_rule(proof, kernel.weaken(kernel.suppose(claim), law), why)


@one_line
def multiply(proof: Draft, one_stage: Premise, m: Term) -> Step:
    """If `E(time(t), f(t)) <= 1` at every stage t, then the product over t ≤ m has mean at most 1.

    Each f is nonnegative, and is known when the next stage starts. For f = exp(g), the product is
    written exp Σ g. The step is an induction on m, with the tower property.
    """
    t, _, factor = _stage(theorem_of(one_stage).claim)

    def total(last: Term) -> Term:
        is_exp = factor.head == "exp"
        return exp(Sum(t, last, factor.args[0])) if is_exp else Product(t, last, factor)

    def extended(before: Term, last: Term, *where: Claim) -> Step:
        given_past = next_factor(proof, one_stage, before, total(last), last)
        means = expect(proof, 0, given_past, where=where)
        nested = tower(proof, E(0, given_past.claim.lhs), where=where)
        return have(proof, E(0, total(last)) <= 1, by=[means, nested], where=where)

    claim = E(0, total(m)) <= 1
    step = induction(proof, claim, m, extended(ONE, ONE), extended(total(m), m + 1, claim))
    step.why = "by induction and the tower property, one stage at a time"
    return step


@one_line
def next_factor(proof: Draft, one_stage: Premise, before: Term, after: Term, last: Term) -> Step:
    """A product with the factor of the `last` stage has a conditional mean of at most the rest."""
    t, time, factor = _stage(theorem_of(one_stage).claim)
    start, latest = (substitute(part, {t.data: last}) for part in (time, factor))
    fair = use(proof, one_stage, {t: last})
    parts = expect(proof, start, Eq(after, before * latest))
    why = "the earlier factors are known, and the last has conditional mean at most 1"
    return have(proof, E(start, after) <= before, why, by=[parts, fair])


def _stage(claim: Claim) -> tuple[Term, Term, Term]:
    """The t, the time and the f of E(time, f) ≤ 1."""
    parts = Operator.split(claim.sides[0]) if claim.head in ("le", "ge") else None
    time = parts[0].outer if parts and parts[0].head == "expect" else ONE
    stages = [symbol for symbol in time.variables if symbol.domain.kind == "step"]
    if parts is None or len(stages) != 1:
        raise Refusal(
            "multiply",
            "{} does not bound a conditional mean by 1 at every stage.",
            "Prove E(time, f) <= 1, where the time has one step() in it, as (t - 1) * b has. "
            "Declare any other letter there with integer().",
            claim,
        )
    t, factor = stages[0](), parts[1]
    if not known_at(factor, following := substitute(time, {t.data: t + 1})):
        raise Refusal(
            "multiply",
            "{} is not known at time {}, when the next stage starts.",
            "Let each stage use only the data up to the start of the next.",
            *(latest_leaf(factor, following), following),
        )
    return t, time, factor


@one_line
def telescope(proof: Draft, k: Term, last: Operand, a: Term) -> Step:
    """Σ_{k≤last} (a_k - a_{k-1}) = a_last - a_0, where `a` is a term in the step k."""
    last, m = as_term(last), fresh(variable_of(k), a.symbols)()

    def at(step: Operand) -> Term:
        return substitute(a, {k.data: as_term(step)})

    def total(step: Operand) -> Claim:
        return Eq(Sum(k, step, a - at(k - 1)), at(step) - at(0))

    start, following = total(1), total(m + 1)
    first = have(proof, start, by=last_summand(proof, start.lhs))
    onwards = have(proof, following, by=last_summand(proof, following.lhs), where=total(m))
    every = induction(proof, total(m), m, first, onwards)
    return have(proof, total(last), "the sum telescopes", by=use(proof, every, {m: last}))
