"""Which of two bounds is the smaller: a proof that one always is, or a point each way."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

import sympy

from ..core.kernel import Theorem
from ..core.terms import Claim, Eq, Statement, Term, kl_upper
from ..core.terms.canonical import key
from ..core.terms.nodes import ZERO
from ..core.terms.normal_form import normal_form
from ..core.terms.shown import markdown
from ..core.terms.statements import ordered
from ..language import Refusal
from ..language.statements import claims
from ..printing.escaping import escaped
from .automation.atoms import atoms_of
from .automation.context import Claims
from .automation.lemmas import applications
from .automation.symbolic import expression, inline
from .proof import Proof
from .workspace import (
    BoundLike,
    Workspace,
    hypotheses_of,
    right_side,
    source_of,
)

Smaller = Literal["first", "second", "equal", "neither", "unknown"]

_VERDICTS: dict[Smaller, str] = {
    "first": "The first is {}",
    "second": "The second is {}",
    "equal": "The two are equal",
    "neither": "Neither is always the smaller",
    "unknown": "Undecided: no proof was found, and no point each way",
}


@dataclass(frozen=True)
class Point:
    """Exact values of the quantities in two bounds, and of the bounds there."""

    values: Mapping[Term, sympy.Expr]
    first: sympy.Expr
    second: sympy.Expr


@dataclass(frozen=True, repr=False)
class Comparison:
    """`theorem` proves the verdict, unless it is "neither" or "unknown"."""

    first: Term
    second: Term
    given: tuple[Claim, ...]
    smaller: Smaller
    theorem: Theorem | None = None
    first_wins: Point | None = None  # where the first is strictly the smaller
    second_wins: Point | None = None
    tuning: tuple[str, ...] = ()  # a sentence on each parameter that the user is free to choose

    @property
    def verdict(self) -> str:
        strict = self.theorem is not None and self.theorem.claim.head == "lt"
        how = "always the smaller" if strict else "never the larger"
        alike = ", at equal parameters" if self.tuning and self.smaller != "unknown" else ""
        return _VERDICTS[self.smaller].format(how) + alike

    @property
    def points(self) -> tuple[Point, ...]:
        return tuple(point for point in (self.first_wins, self.second_wins) if point is not None)

    def __repr__(self) -> str:
        lines = [self.verdict + ".", *self.tuning, *([str(self.theorem)] if self.theorem else [])]
        for point in self.points:
            values = ", ".join(f"{term} = {value}" for term, value in point.values.items())
            lines.append(f"At {values}: {point.first.evalf(6)} against {point.second.evalf(6)}")
        return "\n".join(lines)

    def _repr_markdown_(self) -> str:
        heading = " ".join([f"**{self.verdict}.**", *map(escaped, self.tuning)])
        if self.theorem is not None:
            return f"{heading}\n\n{markdown(self.theorem)}"
        sides = f"First: {markdown(self.first)}\n\nSecond: {markdown(self.second)}"
        return f"{heading}\n\n{sides}\n\n{_table(self.points)}".strip()


def _table(points: tuple[Point, ...]) -> str:
    if not points:
        return ""
    rows = [[*map(inline, points[0].values), "first", "second"]]
    rows.append(["--:"] * len(rows[0]))
    for point in points:
        values = (f"${sympy.latex(point.values[term])}$" for term in points[0].values)
        rows.append([*values, *(f"{side.evalf(6):.6g}" for side in (point.first, point.second))])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def compare(
    first: BoundLike, second: BoundLike, *, given: Claims = (), where: Claims = ()
) -> Comparison:
    """Compare two terms, or the right-hand sides of two theorems about one quantity at one δ.

    A result of the library may be given by its id. Against a bound on the risk, one on kl counts as
    the largest risk that it allows. The two are compared wherever both are defined,
    under the hypotheses of both and those `given`, and only `where` those guards hold. A point
    gives each sum and average a value of its own: it need not come from any data, so state in
    `where` what ties them together.
    """
    sources = source_of(first), source_of(second)
    if all(sources) and _inside_kl(first) != _inside_kl(second):
        first, second = _inverted(first), _inverted(second)
    a, b, given = right_side(first), right_side(second), claims(given)
    _require_alike(source_of(first), source_of(second))
    workspace = Workspace((*hypotheses_of(first), *hypotheses_of(second), *given), where, a, b)
    workspace.check_consistent(given)
    for inverse in applications("kl_upper", a <= b):
        workspace.relax(inverse)
    return replace(_compared(workspace, a, b, given), tuning=tuple(_tuning(*sources)))


def _inside_kl(bound: BoundLike) -> bool:
    theorem = source_of(bound)
    return theorem is not None and key(theorem.claim.args[0]).head == "kl"


def _inverted(bound: BoundLike) -> BoundLike:
    """From kl(r‖R) ≤ c, the largest risk that it allows: R ≤ kl⁺(r, c)."""
    if not _inside_kl(bound) or (theorem := source_of(bound)) is None:
        return bound
    observed, risk = theorem.claim.lhs.args
    claim = risk <= kl_upper(observed, theorem.claim.rhs)
    return Proof(given=theorem.hypotheses).have(claim, "inverting kl", by=theorem).theorem


def _tuning(*theorems: Theorem | None) -> Iterator[str]:
    """For each real parameter of a bound, whether it may be chosen after the data are seen."""
    for place, theorem in zip(("first", "second"), theorems, strict=True):
        if theorem is not None and theorem.delta is not None:
            standing = Statement(ZERO <= 0, theorem.hypotheses, (), theorem.delta).symbols
            for x in ordered(theorem.claim.rhs.variables - standing):
                if x.domain.kind == "real" and x in theorem.fixed:
                    yield f"In the {place}, {x} may be tuned, but only before the data are seen."
                elif x.domain.kind == "real":
                    yield f"The {place} holds for all {x} at once, so {x} may be tuned on the data."


def _compared(workspace: Workspace, a: Term, b: Term, given: tuple[Claim, ...]) -> Comparison:
    below, second_wins = _attempt(workspace, a <= b, a, b)
    above, first_wins = _attempt(workspace, b <= a, a, b)
    if below and above:
        return Comparison(a, b, given, "equal", workspace.have(Eq(a, b), by=[below, above]).theorem)
    if below or above:
        theorem = below or above
        with suppress(Refusal):
            if not _has_inverse(a - b):
                theorem = workspace.have(a < b if below else b < a).theorem
        return Comparison(a, b, given, "first" if below else "second", theorem)
    verdict = "neither" if first_wins and second_wins else "unknown"
    return Comparison(a, b, given, verdict, None, first_wins, second_wins)


def _require_alike(first: Theorem | None, second: Theorem | None) -> None:
    if first is None or second is None:
        return
    left, right = first.claim.args[0], second.claim.args[0]
    repair = "To compare them all the same, pass their right-hand sides, from .claim.rhs."
    if first.claim.head[0] != second.claim.head[0]:
        raise ValueError(f"one is an upper bound and the other a lower bound. {repair}")
    if normal_form(left - right).constant != 0:
        raise ValueError(f"one theorem bounds {left} and the other {right}. {repair}")
    levels = first.delta or ZERO, second.delta or ZERO
    if normal_form(levels[0] - levels[1]).constant != 0:
        raise ValueError(
            f"one may fail with probability {levels[0]}, the other {levels[1]}. {repair}"
        )


def _has_inverse(term: Term) -> bool:
    return bool(applications("kl_upper", term <= 0))


def _attempt(
    workspace: Workspace, claim: Claim, a: Term, b: Term
) -> tuple[Theorem | None, Point | None]:
    # Only upper bounds on kl⁺ are known.
    if _has_inverse(claim.rhs) and not _has_inverse(claim.lhs):
        return None, None
    try:
        return workspace.have(claim).theorem, None
    except Refusal as refusal:
        witness: dict[Any, Any] = refusal.witness
        if refusal.step != "arithmetic":
            raise
    if not witness or _has_inverse(a - b):  # A value made up for kl⁺ may be impossible.
        return None, None
    # The prover's point also has values for what only the givens mention.
    values = {key(term): sympy.S.One * value for term, value in witness.items()}
    shown = atoms_of(a, b).values()
    first, second = (expression(side, lambda term: values.get(key(term))) for side in (a, b))
    return None, Point({term: values[key(term)] for term in shown}, first, second)
