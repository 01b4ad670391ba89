"""A mean and its integrand: 1/m Σ f, Q(f) and E(j, f) all become f."""

from collections.abc import Callable, Iterator
from typing import Any

from ..core.terms import Claim, Convex, Term
from ..core.terms.canonical import same
from ..core.terms.nodes import OPERATORS, RELATIONS, Node
from ..core.terms.operators import Operator
from ..core.terms.substitution import substitute, unused
from .refusal import Refusal


def unnamed(term: Term) -> Term:
    """What a term stands for, if it is a definition."""
    return unnamed(term.args[0]) if term.head == "named" else term


def operands(node: Node) -> tuple[Any, ...]:
    """The parts on which a node's value depends. For a definition, that is its meaning alone."""
    return node.args[:1] if node.head == "named" else node.args


def subterms(node: Node, skip: Callable[[Node], bool] = lambda node: False) -> Iterator[Any]:
    """The node and its operands at any depth, outermost first. A skipped part is not entered."""
    if not skip(node):
        yield node
        for part in operands(node):
            yield from subterms(part, skip)


def rewritten(node: Any, change: Callable[[Any], Any]) -> Any:
    """The node with its outermost parts replaced, wherever `change` does not return None.

    A definition that holds such a part is written out.
    """
    if (changed := change(node)) is not None:
        return changed
    if node.head == "named" and not node.data.standard:
        body = rewritten(node.args[0], change)
        return node if body is node.args[0] else body
    return node.rebuilt(*(rewritten(arg, change) for arg in node.args))


def operators(node: Node) -> list[Operator]:
    """The outermost sums, averages and expectations, each with a variable not free in the node."""
    found: list[Operator] = []
    for head, outer, variable in _outermost(node):
        if not any(head == other.head and same(outer, other.outer) for other in found):
            found.append(Operator(head, outer, variable and unused(variable.data, node)))
    return found


def _outermost(node: Node) -> list[Operator]:
    if node.head in OPERATORS:
        return [Operator(node.head, *node.args[:-1])]
    if node.head == "prod" or not (isinstance(node, Term) or node.head in RELATIONS):
        return []
    return [operator for arg in operands(node) for operator in _outermost(arg)]


def applies(operator: Operator, node: Node) -> bool:
    """Whether the operator is among the outermost ones of the node."""
    return any(o.head == operator.head and same(o.outer, operator.outer) for o in _outermost(node))


def integrand(operator: Operator, term: Term) -> Term | None:
    """The f whose mean is this term, if the term is linear in the operator's results."""
    if not applies(operator, term):
        return term if operator.ignores(term) else None
    if term.head == "named":
        return integrand(operator, term.args[0])
    if term.head in OPERATORS:
        body = term.args[-1]
        if operator.variable is not None and operator.variable is not term.args[1]:
            body = substitute(body, {term.args[1].data: operator.variable})
        return operator.outer * body if term.head == "sum" else body
    moving = sum(applies(operator, arg) for arg in term.args)
    if term.head != "add" and (term.head, moving) != ("mul", 1):
        return None
    parts: list[Any] = [integrand(operator, arg) for arg in term.args]
    return None if None in parts else term.rebuilt(*parts)


def pointwise(operator: Operator, relation: Claim) -> Claim | None:
    """The relation between the integrands, if both sides are linear in the operator's results."""
    left, right = (integrand(operator, side) for side in relation.args)
    return left and right and relation.rebuilt(left, right)


def quantified(claim: Claim) -> tuple[list[Term], Claim]:
    """The variables of a claim's leading "for all"s, and what stands inside them."""
    bound = []
    while claim.head == "every":
        bound, claim = [*bound, claim.args[0]], claim.args[1]
    return bound, claim


def convex_parts(claim: Claim) -> tuple[Term, list[Term]] | None:
    """The f and the variables for which the claim is `Convex(f, *variables)`."""
    bound, body = quantified(claim)
    if len(bound) < 3 or body.head != "implies" or body.args[0].conjuncts[0].head != "finite":
        return None
    f, variables = body.args[0].conjuncts[0].args[0], bound[: len(bound) // 2]
    try:
        return (f, variables) if same(Convex(f, *variables), claim) else None
    except (Refusal, TypeError):
        return None
