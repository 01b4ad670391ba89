"""How terms, statements, steps and theorems look as plain text: a claim, and labelled lines."""

from ..core.kernel import Theorem
from ..core.terms import Definition, Statement, Symbol
from ..core.terms.nodes import Domain, Node
from ..core.terms.shown import declarations, text
from ..core.terms.statements import ordered
from ..proofs.record import Step
from ..proofs.steps.chains import Chain
from .formulas.text import TextPrinter
from .names import bound_variables, told_apart
from .prose import TEXT, fixed_variables, listed
from .reasons import by_number, own_reason


@text.register
def _(node: Node) -> str:
    return TextPrinter().show(node)


@text.register
def _(symbol: Symbol) -> str:
    return str(symbol.generic)


@text.register
def _(definition: Definition) -> str:
    return f"{definition.generic} := {definition.body}"


@declarations.register
def _(result: Statement) -> tuple[str, ...]:
    symbols = ordered(result.symbols | bound_variables(*result.parts))
    limited = (s for s in symbols if not (s.is_variable and s.domain == Domain("real")))
    with told_apart(*result.parts):
        return tuple(dict.fromkeys(map(TEXT.declared, limited)))


def headline(result: Statement) -> str:
    """The claim, with its probability and what is quantified inside that."""
    lead = TEXT.quantifiers(result, ranges=False)
    return f"{lead}: {result.claim}" if lead else str(result.claim)


def _rest(result: Statement) -> list[str]:
    """A labelled line for each part of a statement that its headline leaves out."""
    lists = {
        "fixed in advance": ", ".join(map(str, fixed_variables(result))),
        "declared": "; ".join(result.declarations),
    }
    return [
        *(f"where {TEXT.condition(guard)}" for guard in result.guards),
        *(f"given {hypothesis}" for hypothesis in TEXT.hypotheses(result)),
        *(f"{label}: {items}" for label, items in lists.items() if items),
        *(f"defined: {definition}" for definition in TEXT.glossary(result.parts)),
        *(f"convention: {sentence}" for sentence in TEXT.conventions(result)),
    ]


@text.register
def _(result: Statement) -> str:
    with told_apart(*result.parts):
        return "\n  ".join([headline(result), *_rest(result)])


def citing(theorem: Theorem) -> str:
    """Lines for each lemma that the theorem takes on trust."""
    return "".join(
        f"\n  citing {citation.source}\n    " + str(citation.statement).replace("\n", "\n    ")
        for citation in theorem.cited
    )


@text.register
def _(theorem: Theorem) -> str:
    return f"{theorem.title or theorem.id or 'Proved'}: {theorem.statement}{citing(theorem)}"


def _reason(step: Step) -> str:
    """A step's reason, with the numbers of the steps that it uses."""
    used = [by_number(other, step) for other in step.used]
    why = step.why if own_reason(step) or step.results or not used else ""
    return ", ".join(filter(None, [why, f"from {listed(used)}" if used else ""]))


@text.register
def _(line: Step) -> str:
    result = line.displayed
    with told_apart(*result.parts):
        if not isinstance(line, Chain):
            rows = [f"{line.claim}   [{_reason(line)}]"]
        else:
            signs = TextPrinter.forms
            links = (
                f"{signs[k.claim.head]} {k.claim.args[1]}   [{_reason(k)}]" for k in line.links
            )
            rows = [str(line.start), *links]
        rows += filter(None, [TEXT.quantifiers(result, ranges=False)])
        return "\n  ".join([*rows, *_rest(result)]) + citing(line.theorem)
