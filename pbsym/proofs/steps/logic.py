"""The steps that need only logic and arithmetic.

Earlier facts are found without being named only for side conditions: that a term is defined,
in range or integrable. A step's argument names what it uses, with `by=`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...core import kernel
from ...core.kernel import Theorem
from ...core.kernel.instantiation import obligations
from ...core.terms import Claim, Statement, Symbol, Term
from ...core.terms.canonical import same
from ...core.terms.nodes import RELATIONS, Node, Operand, as_claim, as_term
from ...core.terms.statements import ordered
from ...core.terms.wellformed import check
from ...language import Refusal, always
from ...language.statements import as_statement, claims
from ..automation.algebra import USUAL, Effort
from ..automation.chords import chords
from ..automation.context import Claims
from ..automation.deduction import Deduced, Deduction
from ..automation.diagnosis import diagnosed
from ..automation.lemmas import extracted
from ..record import (
    Draft,
    Premise,
    Premises,
    Step,
    one_line,
    reason,
    theorem_of,
    theorems_of,
)
from .instances import at_every_start, instance, renamed


@one_line
def have(
    proof: Draft,
    claim: Claim,
    why: str = "",
    *,
    by: Premises = (),
    where: Claims = (),
    cases: Claims = (),
    effort: Effort = USUAL,
) -> Step:
    """`Proof.have`, without the routine steps about means that `bookkeeping.py` adds."""
    claim, why = check(as_claim(claim)), reason(why)
    premises, where, opened = theorems_of(by), claims(where), proof.context.memory.opened
    if claim.head in (*RELATIONS, "implies"):
        quantified = [*premises, *(kernel.suppose(g) for g in where if g.head == "every")]
        premises += [opened(p) for p in quantified if opened(p) is not p]
    deduction = Deduction(proof.context, claim, premises, where, effort)
    try:
        theorem, argument = _deduced(deduction, claims(cases))
    except Refusal as refusal:
        earlier, sides = [line.claim for line in proof.lines], proof.context.sides(*where)
        refusal.diagnosis = partial(diagnosed, claim, deduction.named, earlier, sides)
        raise
    step = Step(proof, theorem, why or ("from the steps above" if premises else "by algebra"))
    step.argument, step.cases = argument, claims(cases)
    return step


def _deduced(task: Deduction, cases: tuple[Claim, ...]) -> Deduced:
    """For an Every or an Implies that is not given, prove what stands inside it."""
    context, claim, premises, where = task.context, task.claim, task.premises, task.where
    if claim.head not in ("every", "implies"):
        return replace(task, premises=[*premises, *_consequents(task)]).by_cases(cases)
    stated = (*context.hypotheses, *where, *task.named)
    if any(same(claim, part) for other in stated for part in other.conjuncts):
        return task.by_cases(cases)
    lemmas = map(context.discharged, chords(claim, [*premises, *context.facts], with_kl=False))
    first, body = claim.args
    task = replace(task, claim=body, premises=[renamed(p, body) for p in (*premises, *lemmas)])
    if claim.head == "implies":
        inner, argument = _deduced(replace(task, where=claims((*where, first))), cases)
        return kernel.imply(inner, first), argument
    inner, argument = _deduced(task, cases)
    return kernel.generalise(inner, first), argument


def _consequents(task: Deduction) -> list[Theorem]:
    """What each Implies among the premises and the guards gives, if its condition holds."""
    sides, found = task.context.sides(*task.where), []
    for premise in (*task.premises, *map(kernel.suppose, task.where)):
        for part in premise.claim.conjuncts:
            if part.head == "implies" and (condition := sides.prove(part.args[0])):
                consequent = kernel.specialise(extracted(part, premise))
                found.append(kernel.weaken(consequent, condition))
    return found


def aside(
    proof: Draft, claim: Claim, by: Premises = (), where: Claims = (), cases: Claims = ()
) -> Theorem:
    """`have`, for a step that is not a line of the proof."""
    with proof.nested():
        return have(proof, claim, by=by, where=where, cases=cases).theorem


@one_line
def hypothesis(proof: Draft, claim: Claim) -> Step:
    """One of the hypotheses, at any step and predictor. A condition in it becomes a guard."""
    if as_claim(claim).head == "and":
        return have(proof, claim, "assumed", by=[hypothesis(proof, p) for p in claim.conjuncts])
    if not any(same(always(claim), stated) for stated in proof.hypotheses):
        raise Refusal("assume", "{} is not a hypothesis.", "Prove it, with have().", claim)
    fact = kernel.assume(always(claim))
    while fact.claim is not claim:
        fact = kernel.specialise(fact)
    return Step(proof, kernel.specialise(fact) if claim.head == "implies" else fact, "assumed")


@one_line
def use(
    proof: Draft,
    result: Premise,
    values: Mapping[Any, Any] | None = None,
    /,
    *,
    why: str = "",
    by: Premises = (),
    where: Claims = (),
    after: Operand | None = None,
    **named: Any,
) -> Step:
    """Apply a theorem or an earlier step, with values for its symbols: `use(step, x=2*y)`.

    A process takes a function of its indices, or a formula in the indices that it was declared
    with. The result's hypotheses must follow from the proof's, with the help of `by`.

    With `after=n` the result is restarted at time n: its step i is step n + i, and what it
    has fixed may depend on the first n points. Given measures on another space, such as pairs
    or vectors, the result is taken on that space.
    """
    applied = theorem = theorem_of(result)
    helpers, where, context = theorems_of(by), claims(where), proof.context
    start, given = None if after is None else as_term(after), dict(values or {}) | named
    names = {name.data.name if isinstance(name, Node) else name for name in given}
    names -= {symbol.name for symbol in theorem.statement.symbols}
    while theorem.claim.head == "every" and names:  # a variable that the claim itself binds
        names.discard(theorem.claim.args[0].data.name)
        theorem = kernel.specialise(theorem)
    standing = proof.goal.parts if proof.goal else proof.hypotheses
    symbols = {symbol for part in standing for symbol in part.symbols}
    found = instance(theorem, given, start, symbols)
    try:
        discharged = context.discharged(found.theorem, helpers)
    except Refusal as refusal:
        raise _not_by_a_guard(refusal, theorem, found.values, where) from None
    theorem = context.close(discharged, helpers, where, found.guards)
    theorem = at_every_start(theorem, found.after)
    source = applied.title or "an earlier step"
    if applied.title and not any(map(str.isdigit, source)):
        source = f"“{source}”"
    step = Step(proof, theorem, why or f"by {source}")
    step.applies, step.values, step.after = applied, found.values, found.after
    step.needs = found.theorem.hypotheses
    return step


def _not_by_a_guard(
    refusal: Refusal, general: Theorem, values: Mapping[Symbol, Node], where: tuple[Claim, ...]
) -> Refusal:
    """A guard cannot put a value in the range of a variable that is fixed."""
    for symbol in ordered(general.fixed & values.keys()):
        if any(refusal.term is need for need in obligations(symbol, values[symbol])) and where:
            return refusal.advising(
                "A guard in where= does not show it, since {} is fixed in that result, because {}. "
                "Make it a hypothesis, or put the value in before the step that fixes it.",
                *(symbol, general.why_fixed[symbol]),
            )
    return refusal


@one_line
def rewrite(proof: Draft, term: Term, x: Term, y: Term) -> Step:
    """Where two variables are equal, a term has the same value at both."""
    rule = kernel.rewrite(term, x, y)
    why = "by substituting one of two equal values for the other"
    return by_rule(proof, rule, why, keep=rule.guards[:1])


@one_line
def induction(proof: Draft, claim: Claim, m: Term, first: Premise, following: Premise) -> Step:
    """The claim at every m: it holds at 1, and at m + 1 `where` it holds at m."""
    premises = theorem_of(first), theorem_of(following)
    return by_rule(proof, kernel.induction(*premises, claim, m), "by induction", *premises)


@one_line
def cite(proof: Draft, lemma: Statement, source: str) -> Step:
    """Take a lemma on trust. Every theorem that rests on it says so."""
    return use(proof, kernel.cite(as_statement(lemma), source), why=f"taken on trust: {source}")


def by_rule(
    proof: Draft, theorem: Theorem, why: str, *premises: Theorem, keep: Sequence[Claim] = ()
) -> Step:
    """The conclusion of a kernel rule, once its side conditions other than `keep` are proved."""
    context = proof.context
    inherited = [*keep, *(guard for premise in premises for guard in premise.guards)]
    facts = [premise for premise in premises if premise.delta is None]
    return Step(proof, context.close(context.discharged(theorem), (), keep, inherited, facts), why)


def sign_of(proof: Draft, rule: str, body: Term, given: Premise | None) -> Theorem:
    """That the body is nonnegative, from the step that is `given` or as a side condition."""
    if given is None:
        return proof.context.nonnegative(rule, body)
    return have(proof, body >= 0, by=given).theorem
