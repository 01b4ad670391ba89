"""`have`, with the routine steps about means that it takes when algebra alone is not enough.

It takes the means of the facts that it was given, in each order in which the claim nests them,
and exchanges means by Tonelli's theorem and the tower property. For E_{i-1} exp g ≤ 1, it also
looks for a pointwise bound on exp g.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import permutations
from typing import TYPE_CHECKING

from ...core.checking.solver import OutOfTime
from ...core.kernel import Theorem
from ...core.terms import Claim, Eq, Term
from ...core.terms.canonical import key
from ...core.terms.nodes import RELATIONS, Node, parts_of
from ...core.terms.normal_form import normal_form
from ...core.terms.operators import Operator
from ...core.terms.substitution import substitute
from ...inequalities.effort import time_limit
from ...language import Refusal
from ...language.statements import claims
from ..automation.algebra import Effort
from ..automation.atoms import mean_parts, written_atoms
from ..automation.context import Claims
from ..record import Draft, Premises, Step, one_line, theorems_of
from . import logic
from .means import both_sides, tonelli, tower
from .supermartingales import one_step_parts

if TYPE_CHECKING:
    from ...inequalities.search import Hint

MAX_NESTING = 3  # of means whose every order is tried

_REASONS = {"expect": "taking expectations", "average": "averaging", "sum": "summing"}
Nesting = tuple[Operator, ...]  # from the outside in


@one_line
def have(
    proof: Draft,
    claim: Claim,
    why: str = "",
    *,
    by: Premises = (),
    where: Claims = (),
    cases: Claims = (),
    hints: Sequence[Hint] | Hint = (),
    seconds: float | None = None,
) -> Step:
    """Prove a claim from the hypotheses and the steps in `by`, by algebra and linearity.

    It is proved only `where` those guards hold. With `cases` it is proved where each of these
    relations holds and where it fails, and a guarded step in `by` serves in its own case.
    `hints` and `seconds` are those of `decide`, and the hints are about the claim's variables.
    """
    premises, where = theorems_of(by), claims(where)
    effort = Effort(hints=tuple(hints) if isinstance(hints, list | tuple) else (hints,))
    attempt = partial(logic.have, proof, claim, why, where=where, cases=cases, effort=effort)
    try:
        with time_limit(seconds):
            return _with_helpers(attempt, proof, claim, premises, where)
    except OutOfTime as clock:
        if seconds is None:  # No search for another route may take this for a refusal.
            raise
        cause = f"{clock} That says nothing of whether {{}} holds."
        raise Refusal("arithmetic", cause, "Raise seconds=, or leave it out.", claim) from None


def _with_helpers(
    attempt: Callable[..., Step],
    proof: Draft,
    claim: Claim,
    premises: Sequence[Theorem],
    where: tuple[Claim, ...],
) -> Step:
    """The step from its premises alone, or else with as few further facts as will do."""
    try:
        return attempt(by=premises)
    except Refusal as refusal:
        if refusal.step not in ("arithmetic", "integrability") or claim.head not in RELATIONS:
            raise
        for helpers in _helpers(proof, claim, premises, where):
            with suppress(Refusal):
                step = attempt(by=[*premises, *helpers])
                break
        else:
            raise
    for helper in helpers[::-1]:
        fewer = [other for other in helpers if other is not helper]
        with suppress(Refusal):
            step = attempt(by=[*premises, *fewer])
            helpers = fewer
    proof.keep_needed(step)
    return step


def _helpers(
    proof: Draft, claim: Claim, premises: Sequence[Theorem], where: tuple[Claim, ...]
) -> Iterator[list[Theorem]]:
    """Further facts that may give the claim: routine ones, and then those of a search."""
    if routine := _Routine(proof, where).towards(claim, premises):
        yield routine
    # The package's own proofs, an exercise's among them, say which pointwise bound they use.
    if not proof.source.startswith("pbsym.") and claim.head in ("le", "ge"):
        with suppress(Refusal):
            i, g = one_step_parts(claim)
            # That search is written with steps, so it can be loaded only once they are.
            search = import_module("pbsym.deciding.one_step").lines_for
            if lines := search(proof.hypotheses, (*proof.guards, *where), g, i):
                for line in lines:
                    proof.write(line)
                yield [lines[-1].theorem]


class _Routine:
    """The routine steps that may help with one claim. Each is tried once."""

    def __init__(self, proof: Draft, where: tuple[Claim, ...]) -> None:
        self.proof, self.where = proof, where
        self.means: dict[tuple[Operator, Theorem], list[Theorem]] = {}
        self.exchanged: dict[Term, list[Theorem]] = {}

    def towards(self, claim: Claim, premises: Sequence[Theorem]) -> list[Theorem]:
        pointwise = [premise for premise in premises if premise.claim.head in RELATIONS]
        found: list[Theorem] = []
        for nesting, body in dict.fromkeys(_nestings(claim)):
            facts = [
                *pointwise,
                *self._simplified(body),
                *self._instances(nesting, body, pointwise),
            ]
            for order in permutations(nesting) if len(nesting) <= MAX_NESTING else [nesting]:
                found += self._under(order, facts)
        for part in (claim, *(premise.claim for premise in pointwise)):
            found += self._exchanges_within(part)
        known = {key(premise.claim) for premise in premises}
        return list({key(f.claim): f for f in found if key(f.claim) not in known}.values())

    def _under(self, nesting: Nesting, facts: list[Theorem]) -> list[Theorem]:
        for operator in reversed(nesting):
            facts = [mean for fact in facts for mean in self._mean(operator, fact)]
        return facts

    def _mean(self, operator: Operator, fact: Theorem) -> list[Theorem]:
        """The mean of both sides of a fact, and the exchanges of means that this then allows."""
        if operator.ignores(fact.claim):
            return [fact]
        if (operator, fact) not in self.means:
            self.means[operator, fact] = []
            with suppress(Refusal):
                mean = both_sides(
                    self.proof, operator, fact, _REASONS[operator.head], (), self.where
                )
                exchanges = [e for atom in written_atoms(mean.claim) for e in self._exchange(atom)]
                self.means[operator, fact] = [mean.theorem, *exchanges]
        return self.means[operator, fact]

    def _exchanges_within(self, node: Node) -> Iterator[Theorem]:
        for atom in written_atoms(node):
            if parts := mean_parts(atom):
                yield from self._exchange(atom)
                yield from self._under(parts[:1], list(self._exchanges_within(parts[1])))

    def _exchange(self, mean: Term) -> list[Theorem]:
        """For a mean of a mean, its value in the other order, or as one expectation."""
        outer = None if self.exchanged.get(mean) else mean_parts(mean)
        if outer and (inner := mean_parts(outer[1])):
            heads, swapped = {outer[0].head, inner[0].head}, inner[0](outer[0](inner[1]))
            for term in () if "sum" in heads else (mean, swapped):
                with suppress(Refusal):
                    rule = tower if heads == {"expect"} else tonelli
                    self.exchanged[mean] = [rule(self.proof, term, where=self.where).theorem]
                    break
        return self.exchanged.get(mean, [])

    def _simplified(self, body: Term) -> Iterator[Theorem]:
        if body.head == "exp" and body.args[0].head == "log":
            with suppress(Refusal):
                equal = Eq(body, body.args[0].args[0])
                yield logic.have(self.proof, equal, "exp undoes log", where=self.where).theorem

    def _instances(
        self, nesting: Nesting, body: Term, premises: Sequence[Theorem]
    ) -> Iterator[Theorem]:
        """A bound on exp f(x), at the x for which exp f(x) is the body but for a known factor."""
        operator = nesting[-1]
        for premise in premises if body.head == "exp" else ():
            smaller = premise.claim.sides[0]
            for x in smaller.variables - premise.fixed - body.symbols:
                for value in _candidates(operator, body) if smaller.head == "exp" else ():
                    with suppress(Refusal):
                        rest = body.args[0] - substitute(smaller.args[0], {x: value})
                        if operator.ignores(normal_form(rest).term):
                            yield logic.use(
                                self.proof, premise, {x: value}, where=self.where
                            ).theorem
                            break


def _nestings(node: Node) -> Iterator[tuple[Nesting, Term]]:
    """Each mean in a formula: the means that it stands inside, with itself, and its body."""
    for atom in written_atoms(node):
        if parts := mean_parts(atom):
            operator, body = parts
            yield (operator,), body
            yield from (((operator, *inner), f) for inner, f in _nestings(body))


def _candidates(operator: Operator, body: Term) -> list[Term]:
    """The parts of a body that vary, and their negatives, the smaller ones first."""
    parts = (p for p in parts_of(body) if isinstance(p, Term) and not operator.ignores(p))
    return [sign * p for p in sorted(parts, key=lambda p: (p.size, p.text)) for sign in (1, -1)]
