"""What an exercise asks for. Nothing here holds an answer: the checker decides each one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from .. import library
from ..core.terms import Claim, Statement, Term
from ..core.terms.nodes import ONE, Operand, as_term
from ..core.terms.substitution import unused
from ..language import Refusal, real
from ..language.statements import as_statement, claims
from ..proofs.proof import Proof
from ..proofs.record import Step

Kind = Literal[
    "fill in the step",
    "find the flaw",
    "sharpen the constant",
    "find a counterexample",
    "propose a bound",
]


@dataclass(frozen=True)
class Prove:
    """Prove the goal, with no use of the results in `without`, nor of any that rests on them."""

    goal: Statement
    without: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        as_statement(self.goal)
        ids = (self.without,) if isinstance(self.without, str) else tuple(self.without)
        for id in ids:
            library.module_name(id)  # A mistyped id would rule nothing out.
        object.__setattr__(self, "without", ids)


@dataclass(frozen=True)
class Refute:
    """Give a finite model, or a point, on which the statement is false."""

    statement: Statement

    def __post_init__(self) -> None:
        as_statement(self.statement)


@dataclass(frozen=True)
class Improve:
    """Propose a smaller right-hand side for an upper bound. `decide` has to prove the new bound."""

    statement: Statement

    def __post_init__(self) -> None:
        as_statement(self.statement)
        if self.statement.claim.head != "le":
            raise ValueError("the bound to improve is written with <=, and its right side improved")


@dataclass(frozen=True)
class LeastConstant:
    """Find the least positive c for which `claim(c)` holds wherever the `given` claims do."""

    claim: Callable[[Term], Claim]
    given: tuple[Claim, ...] = ()

    def __post_init__(self) -> None:
        if not callable(self.claim) or isinstance(self.claim, Claim):
            raise TypeError("the claim is a function of the constant, as in lambda c: x <= c")
        object.__setattr__(self, "given", claims(self.given))

    @property
    def statement(self) -> Statement:
        """The claim wherever it is to hold, with a fixed symbol for the constant."""
        (symbol,) = real("c", above=0).symbols
        c = unused(symbol, self.claim(ONE), *self.given)
        return Statement(self.claim(c), guards=self.given, fixed=c.symbols)

    def attempt(self, c: Operand) -> Step | Refusal:
        """The proof of the claim at this constant, or the reason why there is none."""
        try:
            return Proof().have(self.claim(as_term(c)), where=self.given)
        except Refusal as refusal:
            return refusal


@dataclass(frozen=True)
class Line:
    """A line of an argument, in Markdown, and how to take it from the steps before it."""

    text: str
    take: Callable[[Proof, list[Step]], Step]


@dataclass(frozen=True)
class WrongProof:
    """An argument from the `given` hypotheses, which the checker stops at some line."""

    given: tuple[Claim, ...]
    lines: tuple[Line, ...]

    def flaw(self) -> tuple[int, Refusal]:
        """Replay it: the number of the first line that is refused, and why."""
        proof, steps = Proof(given=self.given), list[Step]()
        for number, line in enumerate(self.lines, 1):
            try:
                steps.append(line.take(proof, steps))
            except Refusal as refusal:
                return number, refusal
        raise ValueError("the checker accepts every line of this argument")
