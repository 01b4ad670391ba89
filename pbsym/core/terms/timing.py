"""When a term is known. This is computed from its leaves, and never asserted."""

from fractions import Fraction
from functools import cache
from math import inf

from .nodes import BINDERS, TIMED, ZERO, Node, Term

Moment = tuple[Term, Fraction | float]  # a data-free step, and a delay after it
START: Moment = (ZERO, Fraction(0))
HINDSIGHT: Moment = (ZERO, inf)
# A choice at step i comes after step i - 1, and before the i.i.d. draw of step i.
DELAY = {"predictable": -1, "chosen": Fraction(-1, 2), "adapted": 0, "iid": 0}


@cache
def moment(step: Term) -> Moment:
    """The moment of a step. One that depends on the data is known only in hindsight."""
    return (step, Fraction(0)) if data_free(step) else HINDSIGHT


def _shifted(time: Moment, delay: Fraction | float) -> Moment:
    return time[0], time[1] + delay


@cache
def times(node: Node) -> frozenset[Moment]:
    """Moments such that the node is known once all of them have passed."""
    found = frozenset[Moment]().union(*map(times, node.args))
    if node.head == "symbol" and node.data.known == "hindsight":
        found |= {HINDSIGHT}
    elif node.head == "symbol" and node.data.known in DELAY and not at_fresh_point(node):
        found |= {_shifted(moment(node.args[0]), DELAY[node.data.known])}
    elif node.head in TIMED and HINDSIGHT not in found:
        time = moment(node.args[0])
        if not all(_precedes(other, time) for other in found):
            found = frozenset({time})
    elif node.head in BINDERS:
        found = times(node.args[0]) | {_latest(time, node) for time in times(node.args[-1])}
    return frozenset(time for time in found if not _precedes(time, START))


def _latest(time: Moment, binder: Node) -> Moment:
    """A moment that is no earlier than this one at any value of the bound variable."""
    from .substitution import substitute

    (step, delay), (*outer, bound, _) = time, binder.args
    if bound.data not in step.symbols:
        return time
    if not outer or bound.data.domain.kind != "step":
        return HINDSIGHT
    following, last = (substitute(step, {bound.data: at}) for at in (bound + 1, outer[0]))
    grows = _precedes(time, (following, delay))
    return _shifted(moment(last), delay) if grows else HINDSIGHT


def at_fresh_point(node: Node) -> bool:
    """Whether the node is an i.i.d. process, read at a data point in place of a step."""
    return node.head == "symbol" and node.data.known == "iid" and is_data_point(node.args[0])


def is_data_point(node: Node) -> bool:
    is_draw = node.head == "symbol" and node.data.domain.kind == "draw"
    return is_draw or node.head in ("entry", "pick")


@cache
def _precedes(early: Moment, late: Moment) -> bool:
    from .order import least

    return early[1] <= late[1] + least(late[0] - early[0])


@cache
def known_at(node: Node, step: Term, delay: Fraction | int = 0) -> bool:
    """Whether the node is measurable at time step + delay, whatever its variables are."""
    if moment(step) == HINDSIGHT:
        return data_free(node)
    return all(_precedes(time, _shifted(moment(step), delay)) for time in times(node))


def earlier(time: Term, step: Term) -> bool:
    """Whether time < step, whatever their variables are."""
    early, late = moment(time), moment(step)
    return HINDSIGHT not in (early, late) and _precedes(early, _shifted(late, -1))


def data_free(node: Node) -> bool:
    return not times(node)


def in_hindsight(node: Node) -> bool:
    return HINDSIGHT in times(node)


@cache
def drawn_at(node: Node) -> Term | None:
    """The step i, if the node is random only through the i.i.d. draw of step i."""
    if node.head == "symbol" and node.data.known == "iid" and not at_fresh_point(node):
        steps = {node.args[0], *(drawn_at(arg) for arg in node.args if not data_free(arg))}
    elif node.head in TIMED or (node.head == "symbol" and node.data.known != "fixed"):
        return None
    else:
        steps = {drawn_at(arg) for arg in node.args if not data_free(arg)}
    step = steps.pop() if len(steps) == 1 else None
    if step is None:
        return None
    return None if node.head in BINDERS and node.args[-2].data in step.symbols else step


def redrawn(node: Node, step: Term) -> Node:
    """A function of one i.i.d. draw, taken at the draw of another step."""
    if data_free(node):
        return node
    args = [redrawn(arg, step) for arg in node.args]
    if node.head == "symbol" and node.data.known == "iid":
        args[0] = step
    return node.rebuilt(*args)
