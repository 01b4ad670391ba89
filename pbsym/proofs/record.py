"""The record of a proof: its steps, and what each of them rests on.

The theorem of a `Step` carries that step as its note, and a finished result carries its `Record`.
So what a step used is read off the kernel's own derivation, whether or not `by=` named it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, wraps
from itertools import count
from typing import Any, TypeVar, cast

from ..core.kernel import Theorem
from ..core.terms import Claim, Statement, Symbol, Term
from ..core.terms.nodes import ZERO, Node
from ..core.terms.shown import Shown
from ..language import Refusal
from ..library.announcements import announce
from .automation.context import Context
from .automation.deduction import Argument

_serials = count()
_Take = TypeVar("_Take", bound=Callable[..., "Step"])


class Draft:
    """A proof while it is being written: what it knows, and its lines so far."""

    goal: Statement | None = None
    id: str | None = None
    title: str | None = None
    theorem: Theorem | None = None  # what `qed` last returned
    keywords: Mapping[str, Term] = {}
    standard = False  # whether it derives a fact that needs no mention, such as KL ≥ 0

    def __init__(self, context: Context, source: str) -> None:
        self.context = context
        self.source = source  # the name of the module that began it
        self.lines: list[Step] = []
        self._open = [self.lines]  # the lines, and then the inside of each step under way

    @property
    def hypotheses(self) -> tuple[Claim, ...]:
        return self.context.hypotheses

    @property
    def guards(self) -> tuple[Claim, ...]:
        return self.context.guards

    def adapted(self, refusal: Refusal) -> Refusal:
        """A refusal as this proof's author should see it. An exercise changes the advice."""
        return refusal

    @contextmanager
    def nested(self) -> Iterator[list[Step]]:
        """Collect the steps taken meanwhile, which are then not lines of the proof."""
        self._open.append(inner := [])
        try:
            yield inner
        except Refusal as refusal:
            self._forget(inner)
            if len(self._open) > 2:
                raise
            raise self.adapted(refusal.diagnosed()) from None
        finally:
            self._open.pop()

    def keep_needed(self, step: Step) -> None:
        """Of the steps inside the one under way, drop those on which `step` does not rest."""
        needed = set(notes([step.theorem], lambda note: isinstance(note, Step)))
        unneeded = [other for other in self._open[-1] if needed.isdisjoint(other.parts())]
        self._open[-1][:] = [other for other in self._open[-1] if other not in unneeded]
        self._forget(unneeded)

    def _forget(self, steps: Iterable[Step]) -> None:
        parts = (part for step in steps for part in step.parts())
        self.context.forget(theorem for part in parts for theorem in part.conclusions())

    def write(self, line: Step, replacing: Step | None = None) -> None:
        """Add a step to the lines, or to the inside of the step that is under way."""
        line.serial, lines = next(_serials), self._open[-1]
        if replacing in lines:
            lines.remove(replacing)
        lines.append(line)
        if lines is self.lines:
            announce(line)


class Step(Shown):
    """A checked line of a proof."""

    theorem: Theorem
    serial: int  # orders the steps of all proofs by when they were finished
    inner: tuple[Step, ...] = ()  # the steps inside it
    outer: Step | None = None  # the step that it is inside
    argument: Argument = ()  # the cases that it splits into, each with the prover's certificate
    cases: tuple[Claim, ...] = ()  # the relations on which its author split it
    named: tuple[Step, ...] = ()  # the steps that it was handed; it found the others that it uses
    applies: Theorem | None = None  # the theorem of the step or result of which it is an instance
    values: Mapping[Symbol, Node] = {}  # what that instance puts for each symbol
    needs: tuple[Claim, ...] = ()  # the hypotheses of that instance, which the step has met
    after: Term = ZERO  # the time at which that instance is restarted
    elementary: bool = False  # whether its reason says enough, so that its inner steps go untold
    stands_for: str | None = None  # the id of a result that it derives afresh

    def __init__(self, proof: Draft, theorem: Theorem, why: str) -> None:
        self.serial = next(_serials)
        self.proof, self.why = proof, why
        self.theorem = theorem.noted(self)
        proof.context.learn(self.theorem)

    @property
    def claim(self) -> Claim:
        return self.theorem.claim

    @property
    def links(self) -> tuple[Step, ...]:
        """The steps whose claims it displays: itself, unless it is a chain."""
        return (self,)

    @property
    def displayed(self) -> Statement:
        """The statement that a reader sees: its claim, hypotheses, guards and δ."""
        return self.theorem.statement

    @property
    def number(self) -> int | None:
        """Its place among the lines of its proof, from 1. A step inside another has none."""
        lines = self.proof.lines
        return lines.index(self) + 1 if self in lines else None

    def parts(self) -> Iterator[Step]:
        """The steps inside this one, at any depth, and then itself."""
        for step in self.inner:
            yield from step.parts()
        yield self

    def enclosing(self) -> list[Step]:
        """This step, the step that it is inside, and so on outwards."""
        return [self, *(self.outer.enclosing() if self.outer else ())]

    @property
    def used(self) -> list[Step]:
        """The earlier steps that it rests on directly, in order. They may be of other proofs.

        A step that is inside another is cited as that other, unless this one is inside it too.
        """
        around = self.enclosing()
        cited = (
            [step for step in note.enclosing() if step not in around][-1]
            for note in self._beneath()
            if isinstance(note, Step) and not note.proof.standard
        )
        return in_order(cited)

    @property
    def results(self) -> list[Theorem]:
        """The finished results that it rests on directly."""
        return [note.theorem for note in self._beneath() if isinstance(note, Record)]

    @property
    def standard_facts(self) -> list[Step]:
        """The facts that it takes for granted, such as KL ≥ 0."""
        return [note for note in self._beneath() if isinstance(note, Step) and note.proof.standard]

    def _beneath(self) -> list[Step | Record]:
        """The nearest steps and results outside this step from which it was derived."""
        inside = set(self.parts())

        def is_inside(note: Step | Record) -> bool:
            return isinstance(note, Step) and not inside.isdisjoint(note.enclosing())

        return [note for note in notes(self.conclusions(), is_inside) if not is_inside(note)]

    def conclusions(self) -> Iterable[Theorem]:
        """The theorems that it shows to a reader."""
        return [link.theorem for link in self.links]


@dataclass(eq=False, repr=False)
class Record:
    """How a finished result was proved. `record_of` finds it from the theorem."""

    last: Step  # the step that reaches the goal, which is not a line
    given: tuple[Theorem, ...]  # what `qed` was given
    written: tuple[Step, ...]  # the lines that its proof had by then
    theorem: Theorem = cast(Theorem, None)  # set as soon as the kernel has concluded it

    @property
    def proof(self) -> Draft:
        return self.last.proof

    @property
    def keywords(self) -> Mapping[str, Term]:
        return self.proof.keywords

    @property
    def source(self) -> str:
        return self.proof.source

    @cached_property
    def steps(self) -> list[Step]:
        """The lines that it rests on, in order, down to the finished results that they apply."""
        found, waiting = set[Step](), [self.last]
        while waiting:
            beneath = notes(waiting.pop().conclusions(), lambda note: isinstance(note, Step))
            lines = {note.enclosing()[-1] for note in beneath if isinstance(note, Step)}
            waiting += lines - found
            found |= lines
        return in_order(step for step in found if step is not self.last and not step.proof.standard)

    @property
    def results(self) -> list[Theorem]:
        """The finished results that its steps apply, in the order of their first use."""
        applied = (result for step in (*self.steps, self.last) for result in step.results)
        return list(dict.fromkeys(applied))


def record_of(theorem: Theorem) -> Record | None:
    """The record of a theorem that `qed` returned."""
    return theorem.note if isinstance(theorem.note, Record) else None


def notes(
    theorems: Iterable[Theorem], through: Callable[[Step | Record], bool]
) -> Iterator[Step | Record]:
    """The steps and results from which some theorems were derived.

    The search goes on beneath one of them only if `through` says so.
    """
    seen, waiting = set[Theorem](), list(theorems)
    while waiting:
        if (theorem := waiting.pop()) in seen:
            continue
        seen.add(theorem)
        if isinstance(note := theorem.note, Step | Record):
            yield note
            if not through(note):
                continue
        waiting += theorem.premises


def unused_steps(results: Iterable[Theorem]) -> list[Step]:
    """The lines written before the `qed` of one of these results, on which none of them rests."""
    records = [record for record in map(record_of, results) if record]
    used = {step for record in records for step in record.steps}
    return in_order(line for record in records for line in record.written if line not in used)


def in_order(steps: Iterable[Step]) -> list[Step]:
    return sorted(set(steps), key=lambda step: step.serial)


def one_line(take: _Take) -> _Take:
    """Make a function of a proof one line of that proof, with the steps that it takes inside it."""

    @wraps(take)
    def taken(*args: Any, **options: Any) -> Step:
        proof = args[0] if args else options.get("proof")
        if not isinstance(proof, Draft):
            raise TypeError(f"the proof comes first, as in {take.__name__}(proof, …)")
        if isinstance(options.get("by"), Iterator):
            options["by"] = list(options["by"])
        with proof.nested() as inner:
            line = take(*args, **options)
        line.named = (*_steps_among([*args, *options.values()]), *line.named)
        line.inner = (*(step for step in inner if step is not line), *line.inner)
        for step in line.inner:
            step.outer = line
        proof.write(line)
        return line

    return cast(_Take, taken)


def _steps_among(values: Iterable[object]) -> Iterator[Step]:
    for value in values:
        if isinstance(value, list | tuple | set):
            yield from _steps_among(value)
        elif isinstance(step := value.note if isinstance(value, Theorem) else value, Step):
            yield step


Premise = Step | Theorem
Premises = Premise | Iterable[Premise]


def reason(why: object) -> str:
    if not isinstance(why, str):
        raise TypeError("a step's reason is text; give the steps that it uses as by=[…]")
    return why


def theorem_of(premise: Premise) -> Theorem:
    if isinstance(premise, Step):
        return premise.theorem
    if not isinstance(premise, Theorem):
        hint = ": prove it first, with have()" if isinstance(premise, Claim) else ""
        raise TypeError(f"expected a proved step, but got {premise!r}{hint}")
    return premise


def theorems_of(premises: Premises) -> list[Theorem]:
    many = isinstance(premises, Iterable) and not isinstance(premises, str)
    return list(dict.fromkeys(map(theorem_of, premises if many else (premises,))))  # pyright: ignore
