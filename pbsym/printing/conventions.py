"""What pbsym's notation means, and the conventions on which a statement depends.

Each is a sentence with a hole for each formula, so that text and LaTeX share its words.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..core.terms import (
    KL,
    Claim,
    Continuous,
    E,
    Eq,
    Phi,
    Statement,
    Symbol,
    data_law,
    density,
    dirac,
    exp,
    kl,
    kl_lower,
    kl_upper,
    log,
    marginal,
    normal,
    observed,
    replaced,
    spliced,
    tilt,
    uniform,
    xlogx,
)
from ..core.terms.conditions import conditions
from ..core.terms.nodes import RELATIONS, SAMPLE, TIMED, ZERO, Node
from ..core.terms.ranges import range_of
from ..core.terms.timing import is_data_point
from ..language import data_point, integer, measure, point, process, real, sample, step
from .formulas.shapes import shape, shown_nodes


class Note(NamedTuple):
    """Words with a formula for each {}. A note is `unusual` if a reader would not assume it."""

    words: str
    formulas: tuple[Node, ...] = ()
    unusual: bool = False

    def worded(self, show: Callable[[Node], str]) -> str:
        return self.words.format(*map(show, self.formulas))


_p, _q, _c, _u, _v, _mu = map(real, ("p", "q", "c", "u", "v", "mu"))
_h, _j, _K = point("h"), integer("j", at_least=0), integer("K", at_least=1)
_f = process("f", _h, known="fixed")(_h)
_z, _s, _t, _k, _n = data_point("z"), sample("s"), sample("t"), step("k"), step("n")
_P, _Q = (measure(name, known="fixed", over=_h) for name in "PQ")

# Clauses for the notation that the field has not agreed on, by the head of the term that uses it.
_LEGENDS = {
    "xlogx": Note("{} is 0 at {}", (xlogx(_u), Eq(_u, 0))),
    "Phi": Note("{} is the standard normal distribution function", (Phi(_u),)),
    "kl": Note(
        "{}", (Eq(kl(_p, _q), _p * log(_p / _q) + (1 - _p) * log((1 - _p) / (1 - _q))),)
    ),
    "kl_upper": Note(
        "{} is the largest {} with {}, for a finite {}",
        (kl_upper(_p, _c), _q, kl(_p, _q) <= _c, _c),
    ),
    "kl_lower": Note(
        "{} is the least {} with {}, for a finite {}",
        (kl_lower(_p, _c), _q, kl(_p, _q) <= _c, _c),
    ),
    "data": Note("{} is the law of a data point", (data_law(_z),)),
    "stream": Note("{} is the law of an endless sample of fresh points", (data_law(_s),)),
    "observed": Note("{} is the sample of the first {} draws", (observed(_n), _n)),
    "first": Note("{} has the first {} points of {}", (_s[:_n], _n, _s)),
    "replaced": Note(
        "{} has {} in place of its point number {}", (replaced(_s[:_n], _k, _z), _z, _k)
    ),
    "spliced": Note(
        "{} has the point of {} at each position {} with {}",
        (spliced(_s[:_n], _t, _k, _k <= _j), _t, _k, _k <= _j),
    ),
    "dirac": Note("{} is the point mass at {}", (dirac(_h), _h)),
    "uniform": Note("{} is the uniform measure on the {} predictors", (uniform(_K), _K)),
    "normal": Note("{} is the Gaussian of variance {}", (normal(_v, _p, _mu), _v)),
    "tilt": Note("{} has the density {} against {}", (tilt(_P, _f), exp(_f) / _P(exp(_f)), _P)),
    "marginal": Note("{} is the mean of the random measure {}", (marginal(_Q), _Q)),
}  # fmt: skip

_BY_HEAD = {
    "density": Note(
        "The density {} is taken to be 1 wherever it would vanish.", (density(_Q, _P),), True
    ),
    "kl": Note(
        "In {}, a term whose weight is 0 is 0. It is infinite where {} is 0 or 1 and {} is not {}.",
        (kl(_p, _q), _q, _p, _q),
    ),
    "KL": Note(
        "{} is the average under {} of {}, and is finite only if {}.",
        (KL(_Q, _P), _Q, log(density(_Q, _P)), Continuous(_Q, _P)),
    ),
}
_DEFINED = "An equation or an inequality includes that both of its sides are defined and finite."
_INDICATOR = Note("An indicator is undefined, and not 0, where a side of its event is.", (), True)
_POWER = Note("0 to the power 0 is 1, and a negative base takes only integer exponents.", (), True)
_SURELY = Note(
    "Hypotheses, and claims with no stated probability, hold outside one null set, "
    "for all values of their variables at once."
)
_TIMING = Note(
    "Nothing is known at time 0. At each step, what is adapted, i.i.d. or chosen at that step is "
    "known by then, what is predictable is known one step earlier, and what is data-free is known "
    "from the start."
)
_CONDITIONAL = Note(
    "{} is the mean of {} given all that is known at time {}, under one regular conditional law "
    "for all predictors. It can be finite where the plain mean is not.",
    (E(_j, _f), _f, _j),
)
_ONE_SEQUENCE = (
    "All that is i.i.d. is a function of one i.i.d. sequence, whose draw at each step is "
    "independent of the past and of all that is chosen at that step."
)
_AT_ANY_POINT = Note(
    "What is i.i.d. is a fixed function of the data point, which is defined and has its stated "
    "range at every point, drawn or not.",
    unusual=True,
)
_SAMPLES = Note(
    "A sample, such as {}, is any sequence of data points, finite or endless. A finite one has one "
    "fixed point at each position past its end, and a replacement there leaves it as it is.",
    (_s,),
)
_PREDICTORS = Note("There is one set of predictors, which may be any set that is not empty.")
_PROBABILITIES = Note("Every measure is a probability measure.")
_MEASURABLE = Note("Every function is jointly measurable in the outcome and in its arguments.")


def is_random(symbol: Symbol) -> bool:
    return symbol.known not in ("variable", "fixed", "hindsight")


def _heads(nodes: frozenset[Node]) -> set[str]:
    """The heads of the nodes, and of the terms that their explanations will mention."""
    heads = {shape(node)[0] if node.head == "sequence" else node.head for node in nodes}
    if heads & {"kl_upper", "kl_lower"}:
        heads.add("kl")
    if any(node.head == "named" and node.data is KL(_Q, _P).data for node in nodes):
        heads.add("KL")
    return heads


def legends(parts: Iterable[Node]) -> list[Note]:
    """A clause for each piece of pbsym's own notation in these formulas."""
    heads = _heads(shown_nodes(*parts))
    return [note for head, note in _LEGENDS.items() if head in heads]


@lru_cache(maxsize=256)
def conventions(result: Statement) -> Sequence[Note]:
    """A sentence for each convention on which the meaning of a statement depends."""
    nodes = shown_nodes(*result.parts)
    heads = _heads(nodes)
    symbols = {node.data for node in nodes if node.head == "symbol"}
    random = list(filter(is_random, symbols))
    partial = [n for n in nodes if isinstance(n, Claim) and n.head in RELATIONS and conditions(n)]
    domains = {symbol.domain for symbol in symbols}
    antecedents = (node.args[0] for node in nodes if node.head == "implies")
    assumed = shown_nodes(*result.hypotheses, *result.guards, *antecedents)
    applies = {
        Note(_DEFINED, (), any(_says_more(r) for r in partial if r in assumed)): bool(partial),
        _INDICATOR: any(node.head == "indicator" and conditions(node) for node in nodes),
        _POWER: any(map(_is_delicate_power, nodes)),
        Note(_ONE_SEQUENCE, (), len(random) > 1): any(s.known == "iid" for s in random),
        _AT_ANY_POINT: any(map(_is_at_a_given_point, nodes)),
        _SAMPLES: "sequence" in {node.head for node in nodes} or SAMPLE in domains,
        _SURELY: bool(random),
        _TIMING: bool(random),
        _CONDITIONAL: any(node.head in TIMED and node.args[0] is not ZERO for node in nodes),
        _PREDICTORS: any(s.domain.kind == "point" or s.over for s in symbols),
        _PROBABILITIES: any(domain.kind == "measure" for domain in domains),
        _MEASURABLE: any(s.indices for s in symbols),
    }
    by_head = [note for head, note in _BY_HEAD.items() if head in heads]
    return by_head + [note for note, applied in applies.items() if applied]


def _is_at_a_given_point(node: Node) -> bool:
    """Whether it is an i.i.d. process at a data point, and not at a step."""
    return node.head == "symbol" and node.data.known == "iid" and is_data_point(node.args[0])


def _says_more(relation: Claim) -> bool:
    """Whether a reader who allows infinite values could take the relation to hold with one."""
    smaller, head, larger = relation.sides
    if head == "eq":
        return bool(conditions(smaller) and conditions(larger))
    return head == "ne" or bool(conditions(larger)) or range_of(smaller).low < 0


def _is_delicate_power(node: Node) -> bool:
    """Whether it is a power whose base may be 0 or negative while its exponent varies, or is 0."""
    if node.head != "pow" or range_of(node.args[0]).positive:
        return False
    base, exponent = node.args
    if exponent.head == "number":
        return exponent is ZERO
    return range_of(base).low < 0 or not range_of(exponent).positive
