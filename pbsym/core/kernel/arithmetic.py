"""Rules that hold at each outcome, by reasoning about real numbers."""

from collections.abc import Sequence
from functools import cache

from ..checking.goals import Goal
from ..checking.rules import Certificate, replay
from ..terms import Claim, Eq, indicator, wellformed
from ..terms.canonical import key
from ..terms.conditions import conditions, consequences, distinct
from ..terms.nodes import RELATIONS
from ..terms.normal_form import Polynomial, normal_form
from ..terms.ranges import evident
from ..terms.refusal import Rejected, require
from .abstraction import Abstraction
from .theorem import Theorem, derive


def arithmetic(
    claim: Claim, given: Sequence[Claim] = (), certificate: Certificate | None = None
) -> Theorem:
    """A claim holds where the givens hold and it is defined; both stay as guards.

    Without a certificate, the claim must follow at a glance.
    """
    given = tuple(given)
    for part in (claim, *given):
        wellformed.check(part)
    known = {key(part) for premise in given for part in consequences(premise)}
    needs = conditions(claim)
    if is_power(claim) and certificate is not None:
        needs = _operands(claim)
        _replay(claim, given, certificate)
    elif key(claim) not in known and claim.head != "finite":
        require("arithmetic", claim.head in RELATIONS, "a relation", claim)
        if not at_a_glance(claim, given):
            _replay(claim, given, certificate)
    return derive(
        "arithmetic", claim, [*given, *(need for need in needs if key(need) not in known)]
    )


def is_power(claim: Claim) -> bool:
    """Whether the claim says that a power is defined, which a certificate can show."""
    return claim.head == "finite" and claim.args[0].head == "pow"


def _operands(claim: Claim) -> tuple[Claim, ...]:
    """What makes the claim defined, or else the base and the exponent of its power."""
    return conditions(Eq(*claim.args[0].args) if is_power(claim) else claim)


def _replay(claim: Claim, given: Sequence[Claim], certificate: Certificate | None) -> None:
    require("arithmetic", certificate is not None, "a certificate", claim)
    assert certificate is not None
    try:
        replay(problem(claim, given, Abstraction()), certificate)
    except (Rejected, RecursionError):
        require("arithmetic", False, "a certificate that replays", claim)


def problem(claim: Claim, given: Sequence[Claim], abstraction: Abstraction) -> Goal:
    """What a certificate for this step has to prove."""
    return abstraction.goal(_as_relation(claim), _relations(claim, given))


def _as_relation(claim: Claim) -> Claim:
    return Eq(claim.args[0], claim.args[0]) if is_power(claim) else claim


def _relations(claim: Claim, given: Sequence[Claim]) -> list[Claim]:
    implied = [part for premise in given for part in consequences(premise)]
    parts = map(_as_relation, distinct([*implied, *_operands(claim)]))
    return [part for part in parts if part.head in RELATIONS]


@cache
def _gap(claim: Claim) -> Polynomial:
    smaller, _, larger = claim.sides
    return normal_form(larger) - normal_form(smaller)


def at_a_glance(claim: Claim, given: Sequence[Claim]) -> bool:
    """Whether a relation is evident, or is an identity, or is one given or all of them added."""
    head, gap = claim.sides[1], _gap(claim)
    if evident(claim) or (head in ("le", "eq") and gap.constant == 0):
        return True
    for premise in _relations(claim, given):
        other, known = premise.sides[1], _gap(premise)
        if other == head or (head == "le" and other != "ne") or (head, other) == ("ne", "lt"):
            turned = other in ("eq", "ne") and (gap + known).constant == 0
            if turned or (gap - known).constant == 0:
                return True
    return _added(head, gap, given)


def _added(head: str, gap: Polynomial, given: Sequence[Claim]) -> bool:
    heads = {premise.sides[1] if premise.head in RELATIONS else "other" for premise in given}
    allowed = {"eq": {"eq"}, "le": {"eq", "le", "lt"}, "lt": {"eq", "le", "lt"}}.get(head, set())
    if not heads <= allowed or (head == "lt" and "lt" not in heads):
        return False
    equal = sum((_gap(p) for p in given if p.head == "eq"), Polynomial())
    rest = gap - sum((_gap(p) for p in given if p.head != "eq"), Polynomial())
    return bool(given) and 0 in ((rest - equal).constant, (rest + equal).constant)


def indicator_value(event: Claim, holds: bool) -> Theorem:
    """An indicator is 1 where its relation holds, and 0 where the opposite does."""
    value = Eq(indicator(event), 1 if holds else 0)
    return derive("indicator", value, [event if holds else event.negation])
