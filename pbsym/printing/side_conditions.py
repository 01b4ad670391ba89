"""What a step takes from the earlier steps that its author did not name, and the words for it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..core.kernel import Theorem
from ..core.terms import Claim
from ..core.terms.canonical import key
from ..core.terms.conditions import distinct
from ..proofs.record import Record, Step
from .cancelling import tidied
from .prose import TYPESET, listed


class Taken(NamedTuple):
    """A fact that was taken from an earlier step, which the author need not have named."""

    source: Step  # which may be inside another step
    fact: Claim
    served: Claim  # what the fact helped to show


def facts_taken(step: Step) -> Iterator[Taken]:
    """What a step takes from each earlier one: the guards that it settled, or else its claim."""
    inside, seen, waiting = set(step.parts()), set[Theorem](), list(step.conclusions())
    while waiting:
        if (theorem := waiting.pop()) in seen:
            continue
        seen.add(theorem)
        for premise in theorem.premises:
            note = premise.note
            if isinstance(note, Step) and inside.isdisjoint(note.enclosing()):
                facts = _settled(theorem, premise) or [note.claim]
                yield from (Taken(note, fact, theorem.claim) for fact in facts)
            elif not isinstance(note, Record):
                waiting.append(premise)


def _settled(theorem: Theorem, fact: Theorem) -> list[Claim]:
    """The guards that a fact removed, if that is how it served to derive the theorem."""
    if theorem.rule != "weaken" or fact is theorem.premises[0]:
        return []
    staying = set(map(key, theorem.guards))
    return [guard for guard in theorem.premises[0].guards if key(guard) not in staying]


def borrowing(step: Step, numbers: Mapping[Step, str]) -> list[str]:
    """Sentences on the facts that a step took from others, which are cited by these numbers."""
    taken = list(facts_taken(step))
    sentences, helpers = dict[str, list[Claim]](), dict[Claim, list[str]]()
    for used, number in numbers.items():
        for source, fact, served in (each for each in taken if used in each.source.enclosing()):
            if opening := _opening(used, number, source, fact):
                sentences.setdefault(opening, []).append(fact)
            else:
                helpers.setdefault(served, []).append(number)
    direct = helpers.pop(step.claim, [])
    for served, cited in helpers.items():
        opening = f"It follows with the help of {listed(dict.fromkeys(cited))} that"
        sentences.setdefault(opening, []).append(served)
    told = [
        f"{opening} {listed(TYPESET.condition(tidied(fact)) for fact in distinct(facts))}."
        for opening, facts in sentences.items()
    ]
    return [f"This step also uses {listed(dict.fromkeys(direct))}.", *told] if direct else told


def _opening(used: Step, number: str, source: Step, fact: Claim) -> str | None:
    """The words that lead to a fact, unless it only repeats the step that it came from."""
    if used.displayed.delta is not None and source.theorem.delta is None:
        return f"The argument for {number} also shows, without its event, that"
    if source is not used and source not in used.links:
        return f"On the way to {number} it was shown that"
    if key(fact) == key(source.claim):
        return None
    if key(fact) in map(key, source.claim.conjuncts):
        return f"By {number},"
    return f"The terms of {number} are defined, so"
