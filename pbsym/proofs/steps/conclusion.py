"""Finishing a proof."""

from collections.abc import Sequence

from ...core import kernel
from ...core.kernel import Theorem
from ...core.terms import Statement
from ...core.terms.canonical import same
from ...language import Refusal
from ...language.statements import as_statement
from ...library.announcements import announce
from ..record import Draft, Premise, Premises, Record, Step, one_line, theorems_of
from .logic import have
from .probability import at_level
from .supermartingales import restated


def qed(proof: Draft, *steps: Premise) -> Theorem:
    """Finish: the kernel checks that these steps imply the goal, exactly as it was stated."""
    if proof.goal is None:
        raise ValueError("this proof has no goal: start it as Proof(statement(…))")
    proof.theorem = announce(_finished(proof, proof.goal, steps, proof.id, proof.title))
    return proof.theorem


def conclude(proof: Draft, goal: Statement, steps: Premises) -> Theorem:
    """Any statement that follows from the steps, under this proof's hypotheses and guards."""
    return _finished(proof, as_statement(goal), steps, None, None)


def _finished(
    proof: Draft, goal: Statement, steps: Premises, id: str | None, title: str | None
) -> Theorem:
    with proof.nested():
        premises = theorems_of(steps)
        record = Record(_reach(proof, goal, premises), tuple(premises), tuple(proof.lines))
        record.theorem = kernel.conclude(record.last.theorem, goal, id, title).noted(record)
    return record.theorem


@one_line
def _reach(proof: Draft, goal: Statement, premises: Sequence[Theorem]) -> Step:
    if goal.claim.head == "supermartingale" and len(premises) == 1:
        context, (premise,) = proof.context, premises
        theorem = context.close(context.discharged(premise), inherited=premise.guards)
        if theorem.claim.head == "supermartingale" and not same(theorem.claim, goal.claim):
            theorem = restated(proof, theorem, goal.claim.args[1])
    else:
        try:
            theorem = have(proof, goal.claim, by=premises).theorem
        except Refusal:
            # A step at the wrong δ has the wrong constants too, and its δ is the cause.
            if goal.delta is not None:
                for premise in premises:
                    at_level(proof, premise, goal.delta)
            raise
    return Step(proof, theorem if goal.delta is None else at_level(proof, theorem, goal.delta), "")
