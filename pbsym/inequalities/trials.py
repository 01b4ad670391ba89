"""A claim tried at a few simple points, which is much cheaper than asking z3 and hearing no."""

from collections.abc import Mapping
from itertools import cycle
from random import Random

from flint import fmpq

from ..core.checking.goals import Goal, Inequality
from ..core.checking.intervals import precision
from .reading import COMPARISONS

POINTS = 6
_VALUES = list(map(fmpq, "0 1 -1 2 -3 9 64 -64 1/2 -1/2 1/8 7/8 1/64".split()))
_SHUFFLES = [Random(seed).sample(_VALUES, len(_VALUES)) for seed in range(61)]


@precision(53)
def fails_somewhere(goal: Goal) -> bool:
    """Whether a point is found at which the givens certainly hold and the claim certainly fails."""
    # Each variable is chosen to meet the givens that it completes.
    ordered = sorted(goal.given, key=lambda fact: len(fact.names))
    order = list(dict.fromkeys(x for fact in (*ordered, goal.claim) for x in sorted(fact.names)))
    due: dict[str | None, list[Inequality]] = {}
    for fact in ordered:
        due.setdefault(max(fact.names, key=order.index, default=None), []).append(fact)
    shuffles, denial = cycle(_SHUFFLES), goal.claim.negated()
    for _ in range(POINTS if _hold(due.get(None, []), {}) else 0):
        point: dict[str, fmpq] = {}
        for x in order:
            for point[x] in next(shuffles):
                allowed = x not in goal.integers or point[x].q == 1
                if allowed and _hold(due.get(x, []), point):
                    break
            else:
                break
        else:
            if _hold([denial], point):
                return True
    return False


def _hold(facts: list[Inequality], point: Mapping[str, fmpq]) -> bool:
    # The library's own steps have stored answers, so `import pbsym` need not load this.
    from ..finite.arithmetic import Undecided, Undefined, compare, constant

    try:
        return all(
            compare(COMPARISONS[fact.op], constant(fact.lhs, point), constant(fact.rhs, point))
            for fact in facts
        )
    except (Undefined, Undecided, ValueError):
        return False
