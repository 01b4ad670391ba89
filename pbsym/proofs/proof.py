"""`Proof`: the steps that a PAC-Bayes proof is written in."""

import sys
from collections.abc import Mapping

from ..core.terms import Claim, Statement, Term
from ..core.terms.shown import Shown
from ..language.keywords import checked_keywords
from ..language.statements import as_statement
from ..library.announcements import announce
from . import standard as standard  # It supplies the facts that steps find without being asked.
from .automation.context import Claims, Context
from .record import Draft
from .steps import (
    bookkeeping,
    chains,
    conclusion,
    convexity,
    logic,
    means,
    measures,
    probability,
    samples,
    series,
    supermartingales,
)


class Proof(Draft, Shown):
    """A proof of a `statement`, or, with no goal, a scratch pad under the `given` hypotheses.

    Each method is one step: it returns a checked `Step`, or raises a `Refusal` that says why not.
    `keywords` names terms of the goal, such as `{"mass": term}`, as arguments of `pbsym.bound`.
    """

    def __init__(
        self,
        goal: Statement | None = None,
        *,
        id: str | None = None,
        title: str | None = None,
        given: Claims = (),
        keywords: Mapping[str, Term] | None = None,
    ) -> None:
        goal = None if goal is None else as_statement(goal)
        if goal is not None and given != ():
            raise TypeError("put the hypotheses in the goal: statement(claim, given=…)")
        context = Context(goal.hypotheses, goal.guards) if goal else Context(given)
        super().__init__(context, source=str(sys._getframe(1).f_globals.get("__name__")))
        self.goal, self.id, self.title = goal, id, title
        self.keywords = checked_keywords(keywords)
        announce(self)

    def __repr__(self) -> str:
        return f"To prove, {self.title or self.id or 'a claim'}: {self.goal or 'no goal yet'}"

    def shows(self, claim: Claim) -> bool:
        """Whether a side condition is found to hold, with no step taken."""
        return self.context.shows(claim)

    have = bookkeeping.have
    aside = logic.aside
    hypothesis = logic.hypothesis
    use = logic.use
    rewrite = logic.rewrite
    induction = logic.induction
    cite = logic.cite
    chain = chains.chain

    expect = means.expect
    average = means.average
    sum = means.sum_over
    vanishes = means.vanishes
    tonelli = means.tonelli
    tower = means.tower
    independence = means.independence
    almost_surely_finite = means.almost_surely_finite
    split = series.split
    multiply = series.multiply
    last_summand = series.last_summand
    telescope = series.telescope
    jensen = convexity.jensen

    density = measures.change_density
    chain_rule = measures.chain_rule
    by_definition = measures.by_definition
    draw = measures.draw
    fresh_point = measures.fresh_point
    exchange = samples.exchange

    supermartingale = supermartingales.supermartingale
    mean = probability.mean
    mix = probability.mix
    ville = probability.ville
    markov = probability.markov
    union = probability.union
    union_over = probability.union_over

    conclude = conclusion.conclude
    qed = conclusion.qed
