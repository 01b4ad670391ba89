"""Rearranging a claim into Q(Σ g_i) ≤ KL + log(1/δ), to find the exponent g_i.

This is only a guess. The kernel checks afterwards that the inequality for g_i implies the claim.
"""

from dataclasses import dataclass
from typing import Any

import sympy

from ..core.terms import Claim, Measure, Statement, Term, log, sqrt, uniform
from ..core.terms.canonical import same
from ..core.terms.functions import FUNCTIONS
from ..core.terms.nodes import MINUS_ONE, OPERATORS, ZERO, Domain, Node, number, variable
from ..core.terms.substitution import substitute, unused
from ..core.terms.timing import data_free, in_hindsight
from ..language import real
from ..language.means import rewritten, subterms
from ..proofs.automation.atoms import is_divergence
from .letters import Letters, summands

_KL = variable("#kl", Domain("real"))  # no name of a user's has a #


@dataclass(frozen=True)
class Setting:
    """The parts that symbols play in a statement. A bound for one predictor has no measures."""

    goal: Statement
    i: Term
    m: Term
    posterior: Measure | None
    prior: Measure | None

    @property
    def is_online(self) -> bool:
        return self.posterior is not None and self.i.data in self.posterior.symbols


def setting_of(goal: Statement) -> Setting | None:
    """None if the claim has no sum over the data."""
    nodes = [node for part in (goal.claim, *goal.guards) for node in subterms(part)]
    total = next(filter(is_total, nodes), None)
    if total is None:
        return None
    m, i, _ = total.args
    measures = [node.args[1:] for node in nodes if is_divergence(node)]
    sizes = [claim.args[0] for claim in goal.hypotheses if claim.head == "points"]
    for Q in (node.args[0] for node in nodes if node.head == "average"):
        measures.append((Q, uniform(sizes[0], over=Q.over()) if sizes else Q))
    if not measures:
        return Setting(goal, i, m, None, None)
    steps = {s: i for s in measures[0][0].variables - goal.claim.symbols if s.domain.kind == "step"}
    return Setting(goal, i, m, *(substitute(measure, steps) for measure in measures[0]))


def gaps(claim: Claim) -> list[Term]:
    """Terms that are all at most 0 if the claim holds: one for each side of a two-sided bound."""
    if claim.head == "and":
        return [gap for part in claim.conjuncts for gap in gaps(part)]
    if claim.head not in ("le", "lt", "ge", "gt"):
        return []
    smaller, _, larger = claim.sides
    if smaller.head == "exp":
        return _branches(smaller.args[0] - log(larger))
    if smaller.head == "pow" and smaller.args[1] is number(2):
        return _branches(abs(smaller.args[0]) - sqrt(larger))
    return _branches(smaller - larger)


def _branches(gap: Term) -> list[Term]:
    for node in subterms(gap, skip=lambda node: node.head in OPERATORS or data_free(node)):
        if node.head in ("abs", "max") or node.data is FUNCTIONS["min"]:
            values = (node.args[0], -node.args[0]) if node.head == "abs" else node.args
            values = values[1:] if node.head == "named" else values
            return [b for v in values for b in _branches(rewritten(gap, {node: v}.get))]
    return [gap]


def sides(goal: Statement) -> list[tuple[Term, Term]]:
    """The gaps that hold a sum over the data, each with its share of δ. A fact has none."""
    found = [gap for gap in gaps(goal.claim) if any(map(is_total, subterms(gap)))]
    return [(gap, goal.delta / len(found)) for gap in found if goal.delta]


def is_total(node: Node) -> bool:
    return node.head == "sum" and not data_free(node)


def tuned(setting: Setting, gap: Term) -> tuple[Term, dict[Term, Term]]:
    """The gap with √(aC) written as C/λ + λa/4, and the data-free λ at which the two are equal."""
    goal, m = setting.goal, setting.m
    letters, lam = Letters([setting.i.data]), unused(real("lam", above=0).data, *goal.parts)
    for root in (node for node in subterms(gap) if node.head == "pow" and data_free(node)):
        if same(root, sqrt(root.args[0])) and root.symbols.isdisjoint(goal.for_all):
            inside = sympy.factor_terms(letters.of(root.args[0]))
            a, C = inside.as_independent(sympy.log, as_Add=False)
            if C != 1:
                rate = letters.of(lam)
                if m.head == "symbol" and sympy.denom(a).has(letters.of(m)):
                    rate *= letters.of(m)  # With λ for each step, a mean of m points has rate λm.
                relaxed = letters.term(C / rate + rate * a / 4)
                best = sqrt(letters.term(4 * (letters.of(lam) / rate) ** 2 / a) * letters.term(C))
                return rewritten(gap, {root: relaxed}.get), {lam: best}
    return gap, {}


def exponents(setting: Setting, gap: Term, delta: Term) -> list[Term]:
    """Each g_i for which the gap is a multiple of Q(Σ g_i) − KL − log(1/δ), less some slack."""
    goal = setting.goal
    for guard in goal.guards:  # Where V ≤ v, a bound in terms of v follows from one in terms of V.
        if guard.head in ("le", "lt", "ge", "gt") and guard.sides[2].head == "symbol":
            if not data_free(guard) or guard.sides[0] is setting.m:
                gap = rewritten(gap, {guard.sides[2]: guard.sides[0]}.get)
    letters = Letters([setting.i.data])
    value, kl, m = (letters.of(part) for part in (_one_step(gap, setting), _KL, setting.m))
    confidence = -sympy.log(letters.of(delta))
    found = []
    for scale in _scales(setting, letters, value, confidence):
        parts = summands(sum(sympy.cancel(s / scale) for s in summands(value)) + confidence)
        parts = [part for part in parts if not part.has(kl) and not _is_slack(part, letters, goal)]
        if setting.m.symbols.isdisjoint(goal.for_all):
            found.append(letters.term(sum(parts) / m))
        else:
            found.append(letters.term(sum(part / m for part in parts if not (part / m).has(m))))
    return [g for g in found if _is_exponent(g, setting)]


def _scales(setting: Setting, letters: Letters, gap: Any, confidence: Any) -> list[Any]:
    """What KL and log(1/δ) are multiplied by. Of two such factors the smaller serves for both."""
    kl, levels = letters.of(_KL), _levels(setting.goal, letters)
    scales: list[Any] = [] if setting.is_online else [-gap.diff(kl)]
    scales += [-gap.diff(d) / confidence.diff(d) for d in levels]
    scales = [s for s in dict.fromkeys(map(sympy.factor, scales)) if s != 0 and not s.has(kl)]
    if not scales and not levels:  # At the best rate, log(1/δ) pays for half the width.
        width = -sum(s for s in summands(gap) if s.is_number)
        return [sympy.Rational(f"{float(width / (2 * confidence)):.3g}")] if width else []
    return [s for s in scales if not any(sympy.cancel(s / t - 1).is_positive for t in scales)]


def _is_exponent(g: Term, setting: Setting) -> bool:
    """Whether no sum, posterior or KL is left in it, as one is under a root."""
    has_total = any(node.head == "sum" and same(node.args[0], setting.m) for node in subterms(g))
    return not (data_free(g) or in_hindsight(g) or has_total or _KL.data in g.symbols)


def _levels(goal: Statement, letters: Letters) -> list[Any]:
    """The letters of the variables in δ."""
    return [letters.of(s()) for s in goal.parameters if s in (goal.delta or ZERO).variables]


def _is_slack(part: Any, letters: Letters, goal: Statement) -> bool:
    """Whether a summand is a spare logarithm, such as log 2 or log m."""
    is_logarithm = isinstance(part.as_coeff_Mul()[1], sympy.log)
    is_constant = not any(letters.varies(letters.meanings[s]) for s in part.free_symbols)
    levels = _levels(goal, letters)
    return is_logarithm and is_constant and bool(levels) and not part.has(*levels)


def _one_step(gap: Term, setting: Setting) -> Term:
    """The gap for one predictor, as if all m steps were step i."""

    def body(binder: Term, at: Term) -> Term:
        return rewritten(substitute(binder.args[2], {binder.args[1].data: at}), change)

    def change(node: Any) -> Term | None:
        if is_divergence(node):
            return _KL
        if node.head == "sum" and same(node.args[0], setting.m):
            return setting.m * body(node, setting.i)
        if node.head == "average" and setting.posterior and same(node.args[0], setting.posterior):
            return body(node, setting.posterior.over())
        is_divisor = node.head == "pow" and node.args[1] is MINUS_ONE
        return None if is_divisor or node.head in ("add", "mul", "named") else node

    return rewritten(gap, change)
