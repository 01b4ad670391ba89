"""A step's hints, moved from the user's variables to the prover's unknowns."""

from collections.abc import Iterable

from ...core.checking.goals import Goal, Inequality, substitute, variable
from ...core.kernel.abstraction import Abstraction
from ...core.terms import Term
from ...core.terms.nodes import ZERO, add, relate
from ...inequalities.reading import COMPARISONS
from ...inequalities.search import Anchor, Hint, Lemma, Substitution
from ...inequalities.statements import as_comparisons, as_name, as_term


def translated(hints: Iterable[Hint], abstraction: Abstraction) -> list[Hint]:
    unknowns = {
        atom.data.name: unknown
        for atom, unknown in abstraction.unknowns.items()
        if atom.head == "symbol" and not atom.args
    }
    scope = Goal(Inequality(add(*map(variable, unknowns)), "<=", ZERO), (), frozenset())

    def moved(term: Term) -> Term:
        for stranger in sorted(term.names - unknowns.keys()):
            raise ValueError(f"a hint mentions {stranger}, which is not a variable of the step")
        return substitute(term, unknowns)

    found: list[Hint] = []
    for hint in hints:
        match hint:
            case Lemma(statement):
                parts = as_comparisons(statement, scope)
                found += [
                    Lemma(relate(moved(p.lhs), COMPARISONS[p.op], moved(p.rhs))) for p in parts
                ]
            case Anchor(x, value):
                found.append(Anchor(moved(as_term(x, scope)), moved(as_term(value, scope))))
            case Substitution(u, value):
                found.append(Substitution(as_name(u, scope), moved(as_term(value, scope))))
            case _:
                raise TypeError(f"a hint is a Substitution, an Anchor or a Lemma, not {hint!r}")
    return found
