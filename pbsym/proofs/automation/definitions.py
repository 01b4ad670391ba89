"""What the definition of a measure, or of kl, says about a term."""

from collections.abc import Iterator
from contextlib import suppress

from ...core import kernel
from ...core.kernel import Theorem
from ...core.terms import KL, Eq, Measure, Term, exp, log, tilt
from ...core.terms.canonical import key, same
from ...core.terms.nodes import Node, parts_of
from ...core.terms.operators import split
from ...core.terms.substitution import fresh, substitute, unused
from ...language import Refusal
from ...language.means import rewritten
from .algebra import follows
from .atoms import is_divergence
from .lemmas import kl_fact, kl_law_at


def definition(term: Term) -> Theorem:
    """The law that gives the term its value, with its side conditions as guards."""
    while term.head == "named" and not is_divergence(term):
        term = term.args[0]
    match term.head, term.args:
        case "named", (_, Q, P):
            return _divergence(Q, P)
        case "density", (Q, P, h):
            return density_law(Q, P, h)
        case "kl", (p, q):
            return kl_law_at("diagonal" if same(p, q) else "inside", p, q)
        case (("kl_upper" | "kl_lower"), (p, c)):
            return kl_law_at(term.head[3:], p, None, c)
    return _average(term)


def _unknown(term: Node) -> Refusal:
    return Refusal(
        "definition",
        "No definition gives {} a value.",
        "The manual's table of measures lists the averages, densities and KLs that have one.",
        term,
    )


def density_law(Q: Measure, P: Measure, h: Term) -> Theorem:
    if Q.head == "tilt" and same(Q.args[0], P):
        return kernel.tilt_density(Q, h)
    if Q.head == "dirac" and (P.head != "uniform" or same(h, Q.args[0])):
        return kernel.dirac_density(Q, P)
    if P.head == "uniform":
        return kernel.uniform_density(Q, P, h)
    if Q.head == P.head == "normal":
        return kernel.normal_density(Q, P, h)
    raise _unknown(KL(Q, P).args[0].args[-1].args[0])


def log_density(G: Measure, h: Term) -> Theorem:
    """For the tilt G of P by ψ, log dG/dP = ψ - log E_P exp ψ."""
    law = kernel.tilt_density(G, h)
    (P, variable, psi), ratio = G.args, law.claim.lhs
    value = substitute(psi, {variable.data: h}) - log(P(exp(psi), over=variable))
    return follows(Eq(log(ratio), value), law)


def continuity(Q: Measure, P: Measure) -> Iterator[Theorem]:
    """Laws that may say that Q ≪ P."""
    with suppress(Refusal):
        yield density_law(Q, P, fresh(Q.over, Q.symbols | P.symbols)())
    if P.head == "tilt" and same(P.args[0], Q):
        yield kernel.tilt_support(P)
    elif same(Q, P):
        yield kernel.chain_of_densities(Q, tilt(Q, 0), P)
    for M in (side.args[0] for side in (Q, P) if side.head == "tilt"):
        if not (same(M, Q) or same(M, P)):
            yield kernel.chain_of_densities(Q, M, P)
    yield definition(KL(Q, P))


def _divergence(Q: Measure, P: Measure) -> Theorem:
    if same(Q, P):
        return kl_fact("self", Q, Q)
    if Q.head == P.head == "normal":
        return kl_fact("gaussians", Q, P)
    if Q.head == P.head == "product":
        return kernel.product_divergence(Q, P)
    if Q.head == P.head == "independent":
        return kernel.independent_divergence(Q, P)
    if Q.head == "dirac":
        value, ratio = kernel.dirac_average(KL(Q, P)), kernel.dirac_density(Q, P)
        return follows(Eq(KL(Q, P), value.claim.rhs.rebuilt(ratio.claim.rhs)), value, ratio)
    raise _unknown(KL(Q, P))


def _average(mean: Term) -> Theorem:
    (_, law, x), body = split("definition", mean, "average")
    match law.head:
        case "tilt":
            return kernel.tilt_average(mean)
        case "dirac":
            return kernel.dirac_average(mean)
        case "normal":
            return kernel.normal_moments(law)
        case "marginal":
            return kernel.marginal_average(mean)
        case "data":
            return kernel.data_average(mean)
        case "uniform" if key(body).head == "indicator":
            others = [side for side in key(body).args[0].args if side is not x]
            return kernel.uniform_mass(law, x, others[0] if others else x)
        case "product":
            first, second = law.args
            a = unused(first.over, mean, x)
            b = unused(second.over, mean, x, a)
            plain = rewritten(body, {x[1]: a, x[2]: b}.get)
            if x.data not in plain.symbols:
                return kernel.product_average(first(second(plain, over=b), over=a), x)
        case "independent":
            read = {t for t in parts_of(body) if t.head == "coordinate" and t.args[0] is x}
            if len(read) == 1:
                (coordinate,), (_, j, each) = read, law.args
                k, y = coordinate.args[1], unused(each.over, mean)
                one = substitute(each, {j.data: k})(rewritten(body, {coordinate: y}.get), over=y)
                return kernel.coordinate_average(law, k, one)
    raise _unknown(mean)
