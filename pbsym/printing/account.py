"""Telling a proof from its record, step by step, to a reader who remembers what was told.

Each step gets a number, and a sentence with its reason, the steps that it uses and where it holds.
A symbol, a hypothesis, a definition or an event is introduced once, before the first step that
needs it. `page.Page` sets the account in Markdown, and `document.Paper` in LaTeX.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import count, groupby
from typing import ClassVar, NamedTuple, Self, TypeVar

from ..core.kernel import Theorem
from ..core.kernel.theorem import widest
from ..core.terms import Claim, Statement, Symbol, Term
from ..core.terms.canonical import key, same
from ..core.terms.conditions import consequences
from ..core.terms.nodes import OPERATORS, RELATIONS, ZERO, Node
from ..language.statements import finite_averages
from ..proofs.record import Draft, Record, Step, in_order
from ..proofs.steps.chains import Chain
from .cancelling import tidied
from .formulas.latex import LatexPrinter
from .formulas.shapes import convexity
from .glossary import entries
from .names import told_apart
from .paragraphs import Markup, fixing
from .prose import TYPESET, capital, fixed_variables, inline, listed
from .reasons import argument, because, own_reason, took_calculus
from .side_conditions import borrowing

_T = TypeVar("_T", bound=Hashable)
_AVERAGED = object()  # known once the reader has been told that a measure averages "each name"


class StepText(NamedTuple):
    """The words around the formula of a step."""

    opening: str
    ending: str  # the provisos, if there are any
    aside: str  # on its side conditions
    notes: list[str]  # in small print

    @property
    def stop(self) -> str:
        """The punctuation after the formula."""
        return "," if self.ending else "."


def _core(claim: Claim) -> Claim:
    """A claim without its outer quantifiers and antecedents."""
    while claim.head in ("every", "implies") and not convexity(claim):
        claim = claim.args[1]
    return claim


def _is_side_condition(claim: Claim) -> bool:
    """Whether a claim says only that some terms are finite or defined."""
    return all(part.head in ("finite", "continuous") for part in _core(claim).conjuncts)


def _details(step: Step) -> list[Step]:
    """The steps inside a step, unless they are all routine algebra."""
    inner = [] if isinstance(step, Chain) or step.elementary else list(step.inner)
    telling = (own_reason(s) or took_calculus(s) or s.applies or convexity(s.claim) for s in inner)
    return inner if any(telling) else []


def _named(step: Step) -> list[Step]:
    """The used steps that the author of this step named, in the author's order."""
    used = step.used
    return list(dict.fromkeys(s for named in step.named for s in named.enclosing() if s in used))


def _pointwise(step: Step) -> Claim | None:
    """The relation that a step sums or averages, if it is too routine to be told as a step."""
    if isinstance(step, Chain) or step.claim.head not in RELATIONS or _details(step):
        return None
    bodies = tuple(side.args[-1] for side in step.claim.args if side.head in OPERATORS)
    return next((inner.claim for inner in step.inner if inner.claim.args == bodies), None)


def _is_one_rule(step: Step) -> bool:
    """Whether a step is one rule, such as Tonelli's, which assumes only side conditions."""
    return not (step.argument or step.inner or step.applies or _is_assumed(step))


def _is_assumed(step: Step) -> bool:
    return not step.used and any(_core(claim) is step.claim for claim in step.theorem.hypotheses)


def _first_assumed(step: Step) -> list[str]:
    """Phrases for the hypotheses that this step is the first to use."""
    earlier = [
        *(used.displayed for used in step.used),
        *(result.statement for result in step.results),
    ]
    inherited = {key(claim) for stated in earlier for claim in stated.hypotheses}
    own = [_core(claim) for claim in step.theorem.hypotheses if key(claim) not in inherited]
    clauses = [TYPESET.condition(claim) for claim in own if not _is_side_condition(claim)]
    return ["the hypotheses"] if clauses[2:] else [f"the hypothesis that {c}" for c in clauses]


def _event(step: Step) -> Hashable:
    """A key for the event on which a step holds, or None if it holds almost surely."""
    theorem = widest(*step.conclusions())
    return theorem and theorem.delta and (theorem.events, key(theorem.delta))


class Account(ABC):
    """What a reader has been told so far, and the words for what comes next."""

    markup: ClassVar[Markup]

    def __init__(self) -> None:
        # By the step's serial number, since the reader still sees a step that has been freed.
        self.labels: dict[int, str] = {}
        self.events: dict[Hashable, str] = {}
        self.known: set[Hashable] = set()  # symbols, and the words of all that was introduced

    @abstractmethod
    def reference(self, step: Step) -> str:
        """The number of a step that has been told."""

    @abstractmethod
    def numbered(self, step: Step, text: StepText) -> str:
        """A step that is not a chain, with its formula displayed."""

    @abstractmethod
    def chained(self, chain: Chain, text: StepText, reasons: list[str]) -> str:
        """A chain, with the reason for each link."""

    def title(self, result: Theorem) -> str:
        """How a step cites a finished result."""
        name = result.title or result.id
        return self.markup.title(name) if name else f"the result that {inline(result.claim)}"

    def goal_name(self, proof: Draft) -> str:
        """What a step calls the statement that its proof is to reach."""
        return "the statement"

    def recalled(self, results: Iterable[Theorem]) -> list[str]:
        """Reminders of what some results state, where the reader has no other way to see it."""
        return []

    def fork(self) -> Self:
        """A copy for a passage that the reader may skip: what it introduces is not remembered."""
        other = copy(self)
        other.events, other.known = dict(self.events), set(self.known)
        return other

    def new(self, items: Iterable[_T]) -> list[_T]:
        """The items that the reader has not been told. From now on they count as told."""
        found = [item for item in dict.fromkeys(items) if item not in self.known]
        self.known.update(found)
        return found

    def learn(self, stated: Statement) -> None:
        """Count a statement that was displayed as told, with its symbols and its notation."""
        self.known.add(stated)
        self.new((*stated.symbols, *map(key, stated.hypotheses)))
        self.notation(stated.parts)
        self.new(TYPESET.conventions(stated))

    def notation(self, parts: Sequence[Node]) -> list[str]:
        """What the new names in some formulas stand for. A name at a measure is explained once."""
        found = self.new(TYPESET.glossary(parts, averages=_AVERAGED not in self.known))
        if sum(entry.is_average for entry in entries(parts)) > 1:
            self.known.add(_AVERAGED)
        return found

    def told(self, steps: Iterable[Step]) -> list[str]:
        """Paragraphs for the steps not yet told, and before them for those that they use."""
        untold, waiting = set[Step](), list(steps)
        while waiting:
            if (step := waiting.pop()) not in untold and step.serial not in self.labels:
                untold.add(step)
                waiting += step.used
        taken = set(self.labels.values())
        free = (str(number) for number in count(1) if str(number) not in taken)
        self.labels.update((step.serial, next(free)) for step in in_order(untold))
        paragraphs = []
        for is_minor, group in groupby(in_order(untold), self._is_minor):
            parts = [(self.setting(step), self.step(step), self.reference(step)) for step in group]
            if is_minor:
                settings, bodies, numbers = zip(*parts, strict=True)
                summary = f"Finite or defined: {listed(numbers)}"
                paragraphs += [*settings, self.markup.fold("finite", summary, "\n\n".join(bodies))]
            else:
                paragraphs += [text for setting, told, _ in parts for text in (setting, told)]
        return list(filter(None, paragraphs))

    def _is_minor(self, step: Step) -> bool:
        on_new_event = _event(step) and _event(step) not in self.events
        return _is_side_condition(step.claim) and not on_new_event

    def setting(self, step: Step) -> str:
        """The symbols, hypotheses, notation and cited lemmas that a step is the first to need."""
        stated, markup = self._shown(step), self.markup
        parts = (*stated.parts, *step.values.values())
        with told_apart(*stated.parts):
            text = fixing(self.new(s for s in stated.parameters if not s.is_variable))
            fresh = tuple(claim for claim in stated.hypotheses if self.new([key(claim)]))
            text += markup.assuming(replace(stated, hypotheses=fresh))
            text += markup.writing(self.notation(parts), "In what follows,")
            text += " ".join(["", *self.new(TYPESET.conventions(stated, unusual=True))])
            usual = self.new(TYPESET.conventions(stated, unusual=False))
        cited = [text for link in step.links for text in self.new(markup.cited(link.theorem))]
        small = markup.fold("conventions", "Conventions", " ".join(usual)) if usual else ""
        return "\n\n".join(filter(None, [text.strip(), *cited, small]))

    def _shown(self, step: Step) -> Statement:
        """The statement of a step, without the guards that a guard on finiteness implies."""
        stated = step.displayed
        tacit = {
            key(c)
            for g in stated.guards
            for c in consequences(g)
            if c.head in RELATIONS and g.head == "finite"
        }
        return replace(stated, guards=tuple(g for g in stated.guards if key(g) not in tacit))

    def _provisos(self, step: Step, stated: Statement) -> str:
        """The guards of a step. Those that come from its goal's averages are put in a few words."""
        goal = step.proof.goal
        averages = finite_averages(goal.claim) if goal and goal in self.known else ()
        inherited = {key(c) for a in averages for c in consequences(a) if _is_side_condition(c)}
        return TYPESET.provisos(stated, exact=False, goal=(self.goal_name(step.proof), inherited))

    def step(self, step: Step) -> str:
        """A step that has a label, with its sentence and its small print."""
        with told_apart(*step.displayed.parts):
            notes = [*self._borrowed(step), *self._notes(step), *self.recalled(step.results)]
            stated = self._shown(step)
            scope, side = self._scope(step, stated), self._side_conditions(step)
            provisos = self._provisos(step, stated)
            ending = f"provided that {provisos}." if provisos else ""
            if isinstance(step, Chain):
                reasons = [self.reason(link).rstrip(":") for link in step.links]
                opening = capital(f"{scope}," if scope else "we have")
                return self.chained(step, StepText(opening, ending, side, notes), reasons)
            opening = self.reason(step)
            opening += "" if opening.endswith(":") else ","
            opening += f" {scope}," if scope else ""
            return self.numbered(step, StepText(capital(opening), ending, side, notes))

    def _notes(self, step: Step) -> Iterator[str]:
        """The steps inside a step, and the prover's argument for it or for each of its links."""
        fold = self.markup.fold
        if inner := _details(step):
            aside, label = self.fork(), self.labels.get(step.serial, "")
            self.labels.update((s.serial, f"{label}.{n}") for n, s in enumerate(inner, 1))
            parts = [text for s in inner for text in (aside.setting(s), aside.step(s)) if text]
            closing = f"This gives {self.reference(step)}."
            yield fold("inner", "In detail", "\n\n".join([*parts, closing]))
        for place, link in enumerate(step.links):
            if lines := argument(link):
                which = f" for ({link_letter(place)})" if isinstance(step, Chain) else ""
                yield fold("argument", f"The argument{which}", self.markup.nested(lines))

    def reason(self, step: Step) -> str:
        """Why a step holds: the author's reason, and all that the step uses."""
        if step.applies is not None and step.applies.rule == "cite" and not step.applies.note:
            source = self.markup.words(step.applies.cited[0].source)
            return f"by the lemma taken on trust ({source})"
        if _is_assumed(step):
            return "by assumption"
        why = own_reason(step)
        grounds = self.grounds(step)
        if not why and not grounds and took_calculus(step):
            why = "by the argument that follows"
        phrase = because(why, grounds, self.markup.words)
        separator = " " if phrase.endswith(":") else ", "
        if (fact := _pointwise(step)) is not None and inline(fact) not in phrase:
            return f"{phrase}{separator}as {inline(fact)} at each point"
        if step.cases:
            return f"{phrase}{separator}splitting on whether {listed(map(inline, step.cases))}"
        if any(case for case, _ in step.argument) and "case" not in why:
            return f"{phrase}{separator}case by case"
        return phrase

    def _citation(self, used: Step, step: Step) -> str:
        """A chain that was finished only after the step is cited as far as it had then come."""
        done = sum(link.serial < step.serial for link in used.links)
        if not isinstance(used, Chain) or done == len(used.links) or isinstance(step, Chain):
            return self.reference(used)
        return f"the first {'link' if done == 1 else f'{done} links'} of {self.reference(used)}"

    def grounds(self, step: Step) -> list[str]:
        """What a step argues from: first what it is an instance of, and last the hypotheses."""
        named = {used.theorem: self._citation(used, step) for used in _named(step)}
        named |= {result: self.title(result) for result in step.results}
        if not _details(step):  # Otherwise the steps inside it name them.
            named |= {s.theorem: f"the fact that {inline(s.claim)}" for s in step.standard_facts}
        if step.applies is not None:
            first = named.pop(step.applies, None) or self.title(step.applies)
            named = {step.applies: first + self._values(step)} | named
        assumed = [] if _is_one_rule(step) else _first_assumed(step)
        return [*dict.fromkeys(named.values()), *assumed]

    def _side_conditions(self, step: Step) -> str:
        """Sentences on the hypotheses that a step has met, or needs only for side conditions."""
        standing = set(map(key, step.theorem.hypotheses))
        met = [TYPESET.condition(tidied(_core(c))) for c in step.needs if key(c) not in standing]
        found = _first_assumed(step) if _is_one_rule(step) else []
        sentences = [f"That needs that {listed(met)}, which is so here."] if met else []
        sentences += [f"Its side conditions come from {listed(found)}."] if found else []
        return " ".join(sentences)

    def _borrowed(self, step: Step) -> list[str]:
        """A fold for the ranges and the finiteness that the checker found in earlier steps."""
        named = [other for link in step.links for other in _named(link)]
        if not (found := [other for other in step.used if other not in named]):
            return []
        numbers = {used: self._citation(used, step) for used in found}
        told = borrowing(step, numbers)
        return [self.markup.fold("finite", "Side conditions", " ".join(told))]

    def _values(self, step: Step) -> str:
        """What an instance puts for the symbols of the step or the result that it applies."""
        show, values = LatexPrinter().show, []
        for symbol, value in step.values.items():
            old, new = show(symbol.generic), show(tidied(value))
            if old != new:
                values.append(f"${old} := {new}$")
            elif value.head == "named":
                values.append(f"our own ${new}$")
        if step.after is not ZERO:
            values.append(f"the data after time {inline(step.after)}")
        return f" (with {listed(values)})" if values else ""

    def _scope(self, step: Step, stated: Statement) -> str:
        """Where a step holds: its fixed variables, its event, and its quantified variables."""
        goal, phrases = step.proof.goal, []
        standing = goal.parameters if goal and goal in self.known else ()
        if fixed := [symbol for symbol in fixed_variables(stated) if symbol not in standing]:
            phrases.append(f"for fixed {listed(self._ranged(fixed))}")
        if stated.delta is not None:
            phrases.append(self._on_event(step, stated.delta))
        if stated.for_all:
            phrases.append(f"for all {listed(self._ranged(stated.for_all))}")
        return ", ".join(phrases)

    def _on_event(self, step: Step, delta: Term) -> str:
        """The event on which a step holds, with its probability if it has no name yet."""
        if (event := _event(step)) in self.events:
            return f"on ${self.events[event]}$"
        names = (rf"\mathcal{{E}}_{{{number}}}" for number in count(1))
        name = self.events[event] = next(n for n in names if n not in self.events.values())
        level = f"of probability at least {TYPESET.confidence(delta)}"
        parts = [used for used in _named(step) if _event(used) in self.events]
        tokens = {used.theorem.events: self.events[_event(used)] for used in parts}
        if len(tokens) > 1 and frozenset().union(*tokens) == step.theorem.events:
            both = r" \cap ".join(tokens.values())
            return f"on the event ${name} = {both}$, {level}"
        return f"on an event ${name}$ {level}"

    def _ranged(self, symbols: Sequence[Symbol]) -> list[str]:
        """Symbols with their ranges, as in x, y > 0. Only the range of a real one is repeated."""
        reals = [s for s in symbols if s.is_variable and s.domain.kind == "real"]
        others = [s for s in symbols if s not in reals]
        namesakes = {s.name for s in self.known if isinstance(s, Symbol) and s not in symbols}
        bare = [s for s in others if s in self.known and s.name not in namesakes]
        phrases = [inline(symbol.generic) for symbol in bare if symbol.is_variable]
        phrases += TYPESET.quantified([s for s in others if s.is_variable and s not in bare])
        for domain in dict.fromkeys(symbol.domain for symbol in reals):
            *leading, last = (symbol for symbol in reals if symbol.domain == domain)
            names = "".join(f"{LatexPrinter().show(symbol.generic)}, " for symbol in leading)
            phrases.append(f"${names}{LatexPrinter().within(last)}$")
        phrases += [inline(symbol.generic) for symbol in bare if not symbol.is_variable]
        phrases += TYPESET.quantified([s for s in others if not s.is_variable and s not in bare])
        self.known.update(others)
        return phrases

    def conclusion(self, record: Record) -> list[str]:
        """The steps of a proof that are still untold, and how its statement follows from them."""
        last = record.last
        paragraphs = self.told([*record.steps, *last.used])
        with told_apart(*record.theorem.statement.parts):
            paragraphs.append(f"{self._closing(record)} {self._side_conditions(last)}".strip())
            paragraphs += self._borrowed(last)
            if lines := [line for inner in last.inner for line in argument(inner)]:
                told = self.markup.nested(lines)
                paragraphs.append(self.markup.fold("argument", "The argument", told))
        return [*paragraphs, *self.recalled(last.results)]

    def _closing(self, record: Record) -> str:
        stated, grounds = record.theorem.statement, self.grounds(record.last)
        premises = [*(step.theorem for step in _named(record.last)), *record.last.results]
        if len(grounds) == len(premises) == 1 and same(premises[0].claim, stated.claim):
            general = premises[0].statement.for_all
            fixed = [inline(s.generic) for s in fixed_variables(stated) if s in general]
            return f"The statement is {grounds[0]}{f', at one {listed(fixed)}' if fixed else ''}."
        if not grounds:
            return "The statement follows by algebra."
        return f"The statement follows from {listed(grounds)} by algebra."


def link_letter(place: int) -> str:
    """The mark of a link in a chain: a to z, and then numbers."""
    return chr(ord("a") + place) if place < 26 else f"z{place - 25}"
