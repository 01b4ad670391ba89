"""Checking a statement on a finite model: its declarations, its hypotheses and its claim."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from ..core.terms.nodes import Claim, Symbol
from ..core.terms.statements import Statement
from .arithmetic import (
    ONE,
    ZERO,
    Truth,
    Undecided,
    Undefined,
    approximately,
    compare,
    fraction,
    precision,
)
from .convexity import states_convexity
from .declarations import record_breaches, record_drift
from .evaluation import Evaluator
from .failure import Failure
from .model import MAX_HORIZON, PARTS, Model, TooLarge, whole
from .report import Report
from .spaces import require_finite
from .tree import Tree


def check(statement: Statement | Any, model: Model) -> Report:
    """Whether the model meets the hypotheses, and how likely the claim is to fail on it.

    It takes a statement or a theorem. A claim "for all m" fails if it does at some step up to the
    model's horizon.
    """
    statement = statement_of(statement)
    with precision():
        tree = tree_for(statement, model)
        evaluator = Evaluator(tree, statement)
        record_breaches(tree)
        failure = Failure(evaluator, statement.guards, statement.claim, statement.for_all, True)
        witness, closest = failure.witness(), failure.closest()
        try:
            delta = evaluator.value(statement.delta, {}, tree.root) if statement.delta else ZERO
        except (Undefined, Undecided):
            raise ValueError(f"δ = {statement.delta} has no value in this model") from None
        hypotheses = _hypotheses(evaluator, statement)
        sampled = tuple(s for s in statement.for_all if s in failure.sampled or s in tree.symbols)
        high = ONE if sampled or not failure.reached else failure.certain + failure.doubtful
        return Report(
            statement=statement,
            model=model,
            horizon=tree.horizon,
            hypotheses=hypotheses,
            breaches=tuple(tree.breaches.values()),
            delta=approximately(delta),
            low=fraction(failure.certain),
            high=fraction(high),
            exceeds_delta=compare("gt", failure.certain, delta) is True,
            within_delta=compare("le", high, delta) is True,
            sampled=sampled,
            reached=failure.reached,
            applies=failure.applies,
            states=failure.states,
            random=failure.random,
            witness=witness,
            closest=closest,
        )


def statement_of(value: Any) -> Statement:
    statement = getattr(value, "statement", value)
    if not isinstance(statement, Statement):
        raise TypeError(f"expected a theorem, or a claim wrapped in statement(…); got {value!r}")
    return statement


def unmet(statement: Statement, model: Model, hypotheses: Iterable[Claim]) -> Iterator[Claim]:
    """Those of these hypotheses that are false in the model."""
    evaluator = Evaluator(tree_for(statement, model), statement)
    for hypothesis in hypotheses:
        with precision():
            truth = _almost_surely(evaluator, hypothesis)
        if truth is False:
            yield hypothesis


def tree_for(statement: Statement, model: Model) -> Tree:
    """The model's tree, with the parameters and any posterior that the model gives a value."""
    if not isinstance(model, Model):
        raise TypeError(f"expected a Model, but got {model!r}")
    require_finite(statement.parts)
    # A model may serve several statements, so an unused name is an error only if it is a slip.
    used = {symbol.name for symbol in statement.symbols}
    for name in (name for name in model.values if isinstance(name, str) and name not in used):
        for meant in get_close_matches(name.lower(), PARTS, n=1, cutoff=0.8):
            raise ValueError(f"the statement has no {name}: did you mean {meant}=?")
    given = [s for s in statement.for_all if not s.is_variable and model.given(s) is not None]
    tree = Tree(model, (*statement.parameters, *given))
    for symbol in statement.symbols:
        if symbol.name == "m" and symbol.domain.kind == "step" and model.given(symbol) is not None:
            step = whole(model.given(symbol))
            if step is None or step < 1:
                raise ValueError(f"m = {model.given(symbol)} is not an integer from 1 on")
            if step > tree.horizon:
                raise ValueError(f"m = {step} is past the horizon, {tree.horizon}")
    return tree


def _hypotheses(evaluator: Evaluator, statement: Statement) -> tuple[tuple[Claim, Truth], ...]:
    """The truth of each, up to the last step that the claim has read, as in c(m + 1)."""
    tree = evaluator.tree
    if tree.furthest > MAX_HORIZON:
        raise TooLarge(f"a step is at most {MAX_HORIZON}, but the claim reads step {tree.furthest}")
    record_drift(tree)
    evaluator.last_step = tree.furthest
    return tuple((claim, _almost_surely(evaluator, claim)) for claim in statement.hypotheses)


def _almost_surely(evaluator: Evaluator, claim: Claim) -> Truth:
    variables: list[Symbol] = []
    while claim.head == "every" and not states_convexity(claim):
        if claim.args[0].data in variables:
            break
        variables.append(claim.args[0].data)
        claim = claim.args[1]
    failure = Failure(evaluator, (), claim, tuple(variables), False)
    if failure.certain:
        return False
    return None if failure.doubtful or failure.sampled or not failure.reached else True
