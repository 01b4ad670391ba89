"""Chains of inequalities."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from ...core.kernel import Theorem
from ...core.kernel.theorem import one_event
from ...core.terms import Claim, Statement, Term
from ...core.terms.conditions import distinct
from ...core.terms.nodes import RELATIONS, Operand, as_term, make, relate
from ...language import Refusal
from ..record import Draft, Premises, Step, theorems_of
from .bookkeeping import have


class Chain(Step):
    """a ≤ b = c < d, with a reason on each link. Each link is checked as it is added."""

    def __init__(self, proof: Draft, start: Term, links: tuple[Step, ...] = ()) -> None:
        self.proof, self.why, self.start, self.inner = proof, "", start, links
        for link in links:
            link.outer = self

    @property
    def links(self) -> tuple[Step, ...]:
        return self.inner

    @property
    def end(self) -> Term:
        return self.links[-1].claim.rhs if self.links else self.start

    def eq(self, term: Operand, why: str = "", *, by: Premises = (), **options: Any) -> Chain:
        """… = term. The options are those of `Proof.have`."""
        return self._link("eq", term, why, by, options)

    def le(self, term: Operand, why: str = "", *, by: Premises = (), **options: Any) -> Chain:
        """… ≤ term."""
        return self._link("le", term, why, by, options)

    def lt(self, term: Operand, why: str = "", *, by: Premises = (), **options: Any) -> Chain:
        """… < term."""
        return self._link("lt", term, why, by, options)

    def ge(self, term: Operand, why: str = "", *, by: Premises = (), **options: Any) -> Chain:
        """… ≥ term."""
        return self._link("ge", term, why, by, options)

    def gt(self, term: Operand, why: str = "", *, by: Premises = (), **options: Any) -> Chain:
        """… > term."""
        return self._link("gt", term, why, by, options)

    def _link(self, head: str, term: Operand, why: str, by: Premises, options: Any) -> Chain:
        claim, premises = relate(self.end, head, as_term(term)), theorems_of(by)
        try:
            with self.proof.nested():
                self._check_direction(claim)
                links = (*self.links, have(self.proof, claim, why, by=premises, **options))
                one_event("chain", *(link.theorem for link in links))
        except Refusal as refusal:
            refusal.link = len(self.links) + 1, why
            raise
        longer = Chain(self.proof, self.start, links)
        is_cited = "theorem" in vars(self)
        self.proof.write(longer, replacing=None if is_cited else self)
        return longer

    def _check_direction(self, claim: Claim) -> None:
        heads = {claim.head, *(link.claim.head for link in self.links)}
        if heads & {"le", "lt"} and heads & {"ge", "gt"}:
            raise Refusal(
                "chain", "{} points against the links before it.", "Start a new chain.", claim
            )

    @property
    def claim(self) -> Claim:
        heads = {link.claim.head for link in self.links}
        strongest = next((head for head in ("lt", "gt", "le", "ge") if head in heads), "eq")
        return relate(self.start, strongest, self.end)

    @cached_property
    def theorem(self) -> Theorem:  # pyright: ignore[reportIncompatibleVariableOverride]
        """From the first term to the last."""
        if len(self.links) == 1:
            return self.links[0].theorem.noted(self)
        guards = [guard for link in self.links for guard in link.theorem.guards]
        cases = [guard for guard in guards if guard.head in RELATIONS]
        with self.proof.nested():
            joined = have(self.proof, self.claim, by=self.links, where=cases)
        joined.outer = self
        return joined.theorem.noted(self)

    @property
    def displayed(self) -> Statement:
        """One statement that joins the claims, hypotheses and guards of all the chain's links."""
        each = [link.displayed for link in self.links]
        return Statement(
            make(Claim, "and", *(link.claim for link in each)),
            distinct(hypothesis for link in each for hypothesis in link.hypotheses),
            distinct(guard for link in each for guard in link.guards),
            one_event("chain", *self.conclusions()),
            frozenset().union(*(link.fixed for link in each)),
        )


def chain(proof: Draft, start: Operand) -> Chain:
    """Start a chain: `proof.chain(a).le(b, "why", by=step).eq(c, "why")`."""
    return Chain(proof, as_term(start))
