"""Relations that the averages of every sample satisfy, read off their terms.

A bound refuses arguments that break one. They only ever refuse a call, and never give a number.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf

from ..blocks import bandit
from ..blocks.notation import m
from ..core.terms import Claim, Symbol, Term
from ..core.terms.canonical import key, same
from ..core.terms.nodes import ONE, OPERATORS, as_term, multiply
from ..core.terms.operators import Operator
from ..core.terms.ranges import range_of
from ..core.terms.substitution import substitute, unused
from ..language.means import rewritten, subterms, unnamed
from ..language.products import divisor

Mean = Callable[[Term], Term]  # sums and averages with positive weights, applied to a body
Cap = tuple[Symbol, Term]  # a process, and a bound on its size at its declared indices


def consequences(term: Term, assumed: Sequence[Claim]) -> Iterator[Claim]:
    """Relations between a term and others, given the hypotheses without their quantifiers."""
    mean, body = _split(term)
    if body is unnamed(term):
        return
    caps = list(_caps(assumed, term))
    if (low := range_of(body).low) not in (0, -inf):
        yield term >= mean(as_term(low))
    yield from (term <= mean(cap) for cap in _capped(body, caps))
    for lower, root, power in _roots(term):
        # By Hölder's inequality. So a mean square is at least the squared mean.
        yield lower(root) ** power <= lower(ONE) ** (power - 1) * term
        if range_of(root).low >= 0:
            yield from (term <= lower(cap ** (power - 1) * root) for cap in _capped(root, caps))


def exploration(terms: Sequence[Term], assumed: Sequence[Claim]) -> Iterator[Claim]:
    """In a bandit, the chances of the K arms add up to 1, and each is at least ε."""
    if set(map(key, bandit.hypotheses[:3])) <= set(map(key, assumed)):
        if bandit.eps(m) in terms:
            yield from (bandit.eps(m) <= 1, bandit.K * bandit.eps(m) <= 1)
        for total in (term for term in terms if term.head == "sum"):
            if same(total.args[2], 1 / bandit.eps(total.args[1])):
                first = 1 / bandit.eps(1)
                yield from (total >= first, first >= bandit.K, total >= bandit.K * total.args[0])


def _split(term: Term, instead: tuple[Term, Operator] | None = None) -> tuple[Mean, Term]:
    """The sums, averages and positive factors around a term's body, and that body.

    `instead` has a bound variable, and an operator to put in place of the one that binds it.
    """
    term = unnamed(term)
    averages = [part for part in term.args if unnamed(part).head in OPERATORS]
    weights = [part for part in term.args if part not in averages]
    if parts := Operator.split(term):
        outer, inner = parts
        outer = instead[1] if instead and outer.variable is instead[0] else outer
    elif term.head == "mul" and len(averages) == 1 and range_of(multiply(*weights)).positive:
        outer, inner = multiply(*weights).__mul__, averages[0]
    else:
        return lambda body: body, term
    mean, body = _split(inner, instead)
    return lambda other: outer(mean(other)), body


def _roots(term: Term) -> Iterator[tuple[Mean, Term, Term]]:
    """A mean, f and p ≥ 1, if the term is that mean of f^p, or of f at two independent points."""
    mean, body = _split(term)
    if body.head == "pow" and range_of(body.args[1]).low >= 1:
        if range_of(body.args[0]).low >= 0 or body.args[1].data == 2:
            yield mean, *body.args
    if body.head != "mul" or len(body.args) != 2:
        return
    for pairs, x, _ in (part.args for part in subterms(term) if part.head == "average"):
        if pairs.head == "product" and same(*pairs.args):
            Q, h = pairs.args[0], unused(pairs.args[0].over, term)
            first, second = (rewritten(f, {x[n]: h}.get) for n, f in enumerate(body.args, 1))
            if same(first, second) and x.data not in first.symbols:
                yield _split(term, (x, Operator("average", Q, h)))[0], first, as_term(2)


def _limited(claim: Claim) -> tuple[Term, Term] | None:
    """s and t, if the claim says that |s| ≤ t for a symbol s."""
    if claim.head not in ("le", "lt", "ge", "gt"):
        return None
    small, _, large = claim.sides
    inner = small.args[0] if small.head == "abs" else small
    return (inner, large) if inner.head == "symbol" and range_of(small).low >= 0 else None


def _caps(assumed: Iterable[Claim], term: Term) -> Iterator[Cap]:
    """Each process that a hypothesis bounds in size, at all the steps that the term reads."""
    steps = {variable for variable in term.variables if variable.domain.integral}
    sums = (part for part in subterms(term) if part.head == "sum")
    up_to_m = steps <= {m.data} and all(total.args[0] is m for total in sums)
    for claim in assumed:
        if claim.head == "implies" and claim.args[0].head == "le" and claim.args[0].args[1] is m:
            found = _limited(claim.args[1]) if up_to_m else None
            found = found if found and found[0].args[:1] == claim.args[0].args[:1] else None
        elif (found := _limited(claim)) and (below := divisor(found[1])):
            found = (below, 1 / found[0]) if range_of(found[0]).positive else found
        if found and found[0].head == "symbol" and found[0].args:
            small, large = found
            if all(arg.head == "symbol" and arg.data.is_variable for arg in small.args):
                pairs = zip(small.args, small.data.indices, strict=True)
                yield small.data, substitute(large, {arg.data: index() for arg, index in pairs})


def _capped(body: Term, caps: Sequence[Cap]) -> Iterator[Term]:
    """Upper bounds on a term: from its range, and from a cap for one process after another."""
    if body.head != "number" and (high := range_of(body).high) < inf:
        yield as_term(high)
    for n, (symbol, cap) in enumerate(caps):
        if symbol in body.symbols and _grows(body, symbol):
            larger = substitute(body, {symbol: cap})
            yield larger
            yield from _capped(larger, [*caps[:n], *caps[n + 1 :]])


def _grows(term: Term, symbol: Symbol) -> bool:
    """Whether the term is nonnegative, and grows with the size of the process."""
    term = unnamed(term)
    if term.head == "pow" and term.args[0].data is symbol and term.args[1].data == 2:
        return True
    if symbol not in term.symbols or term.data is symbol:
        return range_of(term).low >= 0
    if term.head == "pow":
        base, exponent = term.args
        return (
            symbol not in exponent.symbols and range_of(exponent).low >= 0 and _grows(base, symbol)
        )
    return term.head in ("add", "mul") and all(_grows(arg, symbol) for arg in term.args)
