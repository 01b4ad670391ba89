"""Statements, typed as a paper has them."""

from collections.abc import Iterable

from ..core.terms.conditions import Finite, conditions, distinct
from ..core.terms.nodes import Claim, Node, Operand, Symbol, as_claim, as_term, make, parts_of
from ..core.terms.operators import Operator
from ..core.terms.ranges import evident
from ..core.terms.statements import Statement, ordered
from ..core.terms.timing import in_hindsight
from ..core.terms.wellformed import check

# A hypothesis holds at all the values of these.
INDEX_KINDS = ("step", "point", "pair", "vector", "draw", "sample")


def claims(values: Claim | Iterable[Claim]) -> tuple[Claim, ...]:
    many = values if isinstance(values, Iterable) else (values,)
    return distinct(check(as_claim(value)) for value in many)


def as_statement(value: object) -> Statement:
    """The value itself, if it is a statement. Anything else raises `TypeError`."""
    if not isinstance(value, Statement):
        raise TypeError(f"expected a claim wrapped in statement(…), but got {value!r}")
    return value


def always(claim: Claim) -> Claim:
    """The claim at every step and every predictor."""
    # With no process to constrain, m ≥ K would be read at m = 1 too, and anything might follow.
    at_steps = any(variable.domain.kind == "step" for variable in claim.variables)
    if at_steps and claim.symbols == claim.variables and not evident(claim):
        raise ValueError(f"a hypothesis holds at every step, so state {claim} with where=")
    for variable in reversed(ordered(claim.variables)):
        if variable.domain.kind in INDEX_KINDS:
            claim = make(Claim, "every", variable(), claim)
    return claim


def statement(
    claim: Claim,
    *,
    given: Claim | Iterable[Claim] = (),
    delta: Operand | None = None,
    for_all: Node | Symbol | Iterable[Node | Symbol] = (),
    where: Claim | Iterable[Claim] = (),
) -> Statement:
    """A statement, typed as a paper has it.

    `given` are its hypotheses, each read at every step and every predictor. With `delta` it holds
    with probability at least 1 - delta, and otherwise almost surely. `for_all` lists what is
    quantified inside that probability; any other variable is fixed before the data. `where` are
    guards. "For all Q" ranges over the Q for which the averages in the statement are finite.
    """
    claim, guards = check(as_claim(claim)), claims(where)
    hypotheses = distinct(map(always, claims(given)))
    risk = None if delta is None else check(as_term(delta))
    averages = [need for part in (claim, *guards) for need in finite_averages(part)]
    draft = Statement(claim, hypotheses, distinct((*guards, *averages)), risk)
    quantified = _quantified(for_all)
    _require_averaged(claim, quantified)
    for symbol in ordered(quantified - set(draft.for_all)):
        cause = "is not chosen in hindsight" if symbol in draft.symbols else "does not occur"
        raise ValueError(f"for_all lists {symbol}, which {cause}")
    outside = Statement(make(Claim, "and"), hypotheses, (), risk).symbols
    for symbol in draft.for_all:
        if symbol in quantified and symbol in outside:
            raise ValueError(f"for_all lists {symbol}, which a hypothesis or δ depends on")
        if symbol not in quantified and not symbol.is_variable:
            raise ValueError(f"{symbol} is chosen in hindsight, so for_all must list it")
    fixed = frozenset(draft.for_all) - quantified
    return Statement(claim, hypotheses, draft.guards, risk, fixed)


def _require_averaged(claim: Claim, posteriors: set[Symbol]) -> None:
    """An average over h of a term in another point alone is constant, and is surely a slip."""
    for part in sorted(parts_of(claim), key=lambda part: part.text):
        if part.head == "average" and part.args[0].data in posteriors:
            measure, bound, body = part.args
            others = [v for v in ordered(body.variables) if v.domain == bound.data.domain]
            if bound.data.domain.kind == "point" and others and bound.data not in others:
                raise ValueError(
                    f"{measure} averages over {bound}, but {body} depends on {others[0]} and not "
                    f"on {bound}. Declare the measure with over={others[0]}."
                )


def finite_averages(node: Node) -> list[Claim]:
    """That each average chosen in hindsight is finite, and nothing else that the node needs."""
    found = []
    for need in conditions(node):
        parts = Operator.split(need.args[0]) if need.head == "finite" else None
        if parts is None or not in_hindsight(need):
            continue
        operator, body = parts
        inner = finite_averages(body) if operator.head == "sum" else []
        if operator.head == "average" or inner == list(conditions(body)) != []:
            found.append(need)
        else:  # A finite sum would also say that the rest of each summand is defined.
            found += [Finite(operator(average.args[0])) for average in inner]
    return found


def _quantified(values: Node | Symbol | Iterable[Node | Symbol]) -> set[Symbol]:
    found = set()
    for value in values if isinstance(values, Iterable) else (values,):
        if not isinstance(value, Symbol) and getattr(value, "head", None) != "symbol":
            raise TypeError(f"for_all takes variables and posteriors, not {value!r}")
        found.add(value if isinstance(value, Symbol) else value.data)
    return found
