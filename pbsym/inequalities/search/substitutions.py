"""Changes of variable: prove a claim about u, then put a term for u."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

import numpy as np

from ...core.checking import polynomials as poly
from ...core.checking.algebra import context_of
from ...core.checking.goals import Goal, Inequality, is_variable_power, subterms, variable
from ...core.checking.rules import Cases, Instance
from ...core.terms.functions import exp
from ...core.terms.nodes import ONE, Term, number, power
from ...language.means import rewritten
from .goal_state import Hole, SearchMove, View, after, beyond, positive
from .polynomial_analysis import (
    is_transcendental,
    names_in,
    parts_in,
    radicals,
    roots,
    tidy,
    tidy_sum,
)
from .sampling import plausible


def fresh_name(goal: Goal) -> str:
    options = [*"uwszrt", *[f"u{i}" for i in range(len(goal.names) + len(goal.integers) + 1)]]
    return next(name for name in options if name not in goal.names | goal.integers)


def _rewritten(fact: Inequality, old: Term, new: Term) -> Inequality:
    """The fact with each occurrence of one term replaced by another."""
    lhs, rhs = (rewritten(side, {old: new}.get) for side in (fact.lhs, fact.rhs))
    return Inequality(lhs, fact.op, rhs)


def range_seen(view: View, u: str, value: Term) -> list[Inequality]:
    """Constant bounds on the value, guessed from samples and confirmed by algebra."""
    seen, found = view.points.value(value), []
    seen = seen[np.isfinite(seen)]
    for side in (1, -1) if len(seen) else ():
        extreme = float(seen.min() if side > 0 else seen.max())
        guesses = [Fraction(extreme).limit_denominator(12)] if abs(extreme) < 1000 else []
        guesses += sorted(map(Fraction, (-1, 0, 1)), key=lambda c: -side * c)
        options = (beyond(u, number(c), side, strict) for c in guesses for strict in (True, False))
        if shown := next((b for b in options if view.shows(b.at({u: value}))), None):
            found.append(shown)
    return found


def _generalised(
    view: View, u: str, value: Term, claim: Inequality, given: list[Inequality]
) -> Instance:
    """The claim about u, under those of the givens that hold when u is the value."""
    kept = [g for g in given if u not in g.names or view.shows(g.at({u: value}))]
    facts = tuple(dict.fromkeys([*range_seen(view, u, value), *kept]))
    linked = claim.names.union(*[g.names for g in facts if len(g.names) > 1])
    facts = tuple(g for g in facts if g.names & linked)
    return Instance(Goal(claim, facts, view.goal.integers), Hole(), ((u, value),))


def change_of_variable(view: View, value: Term, u: str, fewer: bool = False) -> Instance | None:
    """Solve u = value for each variable in turn. If `fewer`, the claim must lose a variable."""
    goal = view.goal
    for x in sorted(value.names, key=lambda x: (x in goal.integers, x)):
        for inverse in list(roots(view.normal(value - variable(u)), x))[:1]:
            view.budget.spend()
            given = [g.at({x: inverse}) for g in goal.given]
            if len(signs := view.points.signs(value)) == 1:
                given.insert(0, beyond(u, number(0), max(signs), strict=True))
            formal = context_of(Goal(goal.claim, tuple(given), goal.integers), 1)
            p = formal.literal(positive(poly.term_for(view.gap)).at({x: inverse}))[0]
            free = {b: e for b, e in poly.factored(p)[1].items() if u not in b.names}
            idle = {b: e for b, e in free.items() if -1 not in formal.signs.of_base(b)}
            p = poly.divided(p, idle)
            if fewer and len(names_in(p)) >= len(view.names):
                continue
            plain = [
                positive(tidy(formal.literal(g)[0]), g.op) if u in g.names else g for g in given
            ]
            instance = _generalised(view, u, value, positive(tidy_sum(p), view.op), plain)
            if plausible(instance.general):
                return instance
    return None


def _changes(view: View, values: list[Term], cost: float, fewer: bool) -> Iterator[SearchMove]:
    for value in values:
        if instance := change_of_variable(view, value, fresh_name(view.goal), fewer):
            yield SearchMove("a change of variable", instance, cost)


def abbreviation(view: View, value: Term, u: str) -> Instance:
    """Write u for each occurrence of the value."""
    goal = view.goal
    claim, *given = (_rewritten(fact, value, variable(u)) for fact in (goal.claim, *goal.given))
    return _generalised(view, u, value, claim, given)


def _arguments(view: View) -> list[Term]:
    found = []
    for part in (*subterms(view.goal.claim.gap), *parts_in(view.core, "exp", "log")):
        if part.head in ("exp", "log") or is_variable_power(part):
            p = view.normal(part.args[0])
            moving = {m: c for m, c in p.items() if m}
            found += [{m: poly.rational(1)} for m in sorted(moving, key=poly.order)] + [moving]
    terms = dict.fromkeys(tidy(p) for p in found if len(names_in(p)) > 1)
    return [t for t in terms if not is_transcendental(t)][:5]


def fewer_variables(view: View) -> Iterator[SearchMove]:
    if len(view.names) < 2:
        return
    values = _arguments(view)
    if len(view.names) == 2 and all(view.signs.of_base(variable(x)) == {1} for x in view.names):
        values.append(variable(view.names[0]) / variable(view.names[1]))
    yield from islice(_changes(view, values, 0.2, fewer=True), 1)


def reciprocal(view: View, x: str, cost: float) -> Iterator[SearchMove]:
    """Bring infinity to 0, where a limit is a value."""
    if view.signs.of_base(variable(x)) == {1} and all(b.side > 0 for b in view.bounds(x)):
        yield from _changes(view, [ONE / variable(x)], cost, fewer=False)


def other_variables(view: View) -> Iterator[SearchMove]:
    """Changes that keep the number of variables, but bring infinity near or free an argument."""
    for x in view.names:
        yield from reciprocal(view, x, 1)
    values = _arguments(view)
    for part in parts_in(view.core, "exp", "log"):
        if part.names and len(view.names) == 1 and part.args[0].head == "symbol":
            values += [part] if part.head == "log" else [exp(-part.args[0]), part]
    values += [power(b, number(Fraction(1, degree))) for b, degree in radicals(view.core)]
    yield from _changes(view, list(dict.fromkeys(values))[:5], 1.5, fewer=False)


def mirrored(view: View) -> Iterator[SearchMove]:
    """If the problem is the same at -x as at x, prove it for x >= 0 alone."""
    goal = view.goal
    for x in view.names:
        mirror, half = {x: -variable(x)}, positive(variable(x), "<=")
        if (
            view.points.signs(variable(x)) == {-1, 1}
            and not view.points.signs(goal.claim.gap - goal.claim.at(mirror).gap)
            and all(view.shows(g.at(mirror)) for g in goal.given if x in g.names)
            and view.shows(Inequality(goal.claim.gap, "==", goal.claim.at(mirror).gap))
        ):
            other_half = Instance(goal.assuming(half), Hole(), tuple(mirror.items()))
            yield SearchMove("symmetry", Cases(half, Hole(), other_half), 0.05)


def large_powers(goal: Goal) -> Iterator[SearchMove]:
    """Name an exponent that is too large to multiply out."""
    exponents = [t.args[1] for t in subterms(goal.claim.gap) if t.head == "pow" and t.args[0].names]
    whole = [n for n in exponents if n.head == "number" and n.data.denominator == 1]
    n, u = max(whole, key=lambda n: n.data, default=ONE), fresh_name(goal)
    if n.data > poly.MAX_FACTORED_DEGREE:
        claim, name = goal.claim, variable(u)
        for old, new in ((n, name), (-n, -name), (ONE / n, ONE / name)):
            claim = _rewritten(claim, old, new)
        general = Goal(claim, (*goal.given, Inequality(n, "<=", name)), goal.integers | {u})
        yield SearchMove("naming an exponent", Instance(general, Hole(), ((u, n),)), 0.2)


def floors(view: View) -> Iterator[SearchMove]:
    """Name the floor of a term: it is an integer within 1 below it."""
    for part in [t for t in subterms(view.goal.claim.gap) if t.head == "floor"][-1:]:
        u = fresh_name(view.goal)
        named, n = abbreviation(view, part, u).general, variable(u)
        near = Inequality(n, "<=", part.args[0]), Inequality(part.args[0], "<", n + ONE)
        general = Goal(named.claim, named.given + near, named.integers | {u})
        yield SearchMove("naming a floor", Instance(general, Hole(), ((u, part),)), 0.2)


def hinted(view: View, value: Term, u: str) -> Iterator[SearchMove]:
    options = change_of_variable(view, value, u), abbreviation(view, value, u)
    for instance in filter(None, options):
        sketch = after([] if view.defines(value) else [Inequality(value, "==", value)], instance)
        yield SearchMove("the substitution hinted", sketch, 0)
