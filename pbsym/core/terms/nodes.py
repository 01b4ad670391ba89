"""The one tree behind terms, measures and claims, for the kernel and the prover alike.

A node keeps a formula as it was written: nothing is reordered, and x/x does not become 1. Only
arithmetic on plain numbers is carried out. -a is stored as (-1)·a, and a/b as a·b^(-1).
Nodes are interned, so `is` and `==` both mean "written alike"; `Eq` makes an equation.

| class   | head                               | args                              |
|---------|------------------------------------|-----------------------------------|
| Term    | number (data: a Fraction)          |                                   |
|         | symbol (data: a Symbol)            | its indices                       |
|         | add, mul                           | two or more terms                 |
|         | pow                                | a base and an exponent            |
|         | a name in `functions.FUNCTIONS`    | its arguments                     |
|         | indicator                          | a relation                        |
|         | coordinate                         | a pair or a vector, and an index  |
|         | entry                              | a sample, and a step              |
|         | pick                               | a relation, and two data points   |
|         | sequence                           | last step, variable, data point   |
|         | density                            | Q, P, a point                     |
|         | expect                             | time, body                        |
|         | sum, prod                          | last step, variable, body         |
|         | average                            | measure, variable, body           |
|         | named (data: what the name is for) | its meaning, then its arguments   |
| Measure | symbol                             | its indices                       |
|         | a name in `kinds.KINDS`            | see its file in distributions/    |
| Claim   | le, lt, ge, gt, eq, ne             | two terms                         |
|         | finite                             | a term or a measure               |
|         | continuous                         | Q, P                              |
|         | points                             | K, the number of hypotheses       |
|         | drawn                              | time, a point, its law            |
|         | and, implies                       | claims                            |
|         | every, supermartingale             | variable, body                    |
"""

from __future__ import annotations

import numbers
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import Any, Literal, NoReturn, Self, TypeVar, cast
from weakref import WeakValueDictionary

from .intervals import Interval
from .refusal import Oversized
from .shown import Shown, slip

MAX_BITS = 20_000
MAX_DEPTH = 100
MAX_EXPONENT = 32  # larger powers are never multiplied out
MAX_SIZE = 1_000_000
SERIES = frozenset({"sum", "prod"})
BINDERS = SERIES | {"average", "sequence", "tilt", "independent", "every", "supermartingale"}
OPERATORS = frozenset({"expect", "sum", "average"})  # the linear ones
AGGREGATES = OPERATORS | SERIES
RELATIONS = frozenset({"le", "lt", "ge", "gt", "eq", "ne"})
TIMED = frozenset({"expect", "marginal", "drawn"})  # each conditions args[1] on the time args[0]
_SIGNS = {"add": "+", "mul": "*", "pow": "^"}

Known = Literal["variable", "fixed", "predictable", "chosen", "adapted", "iid", "hindsight"]
N = TypeVar("N", bound="Node")


@dataclass(frozen=True)
class Domain:
    """What a symbol ranges over. A point is a predictor h, and a draw is a data point z."""

    kind: Literal["real", "integer", "step", "point", "pair", "vector", "draw", "sample", "measure"]
    range: Interval = Interval()
    parts: tuple[Domain, ...] = ()  # of a pair
    partial: bool = False  # whether a function may be undefined at some of its arguments

    @property
    def integral(self) -> bool:
        return self.kind in ("integer", "step")


STEPS = Domain("step", Interval(Fraction(1), low_open=False))
DATA_POINT, SAMPLE = Domain("draw"), Domain("sample")


class Unique(Shown):
    """An immutable object that is known by its identity, so that a copy would be another one."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} is immutable")

    def __deepcopy__(self, memo: object = None) -> Self:
        return self

    __copy__, __delattr__ = __deepcopy__, __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a {type(self).__name__} cannot be pickled: run the code that makes it")


@dataclass(frozen=True, eq=False, repr=False)
class Symbol(Unique):
    """A variable, or a process or measure with its indices and the time when it is known."""

    name: str
    domain: Domain
    known: Known
    indices: tuple[Symbol, ...]
    over: Symbol | None  # the variable that a measure averages over
    latex: str | None

    @property
    def is_variable(self) -> bool:
        return self.known == "variable"

    def __call__(self, *indices: Operand) -> Any:
        if len(indices) != len(self.indices):
            wanted = ", ".join(index.name for index in self.indices)
            raise TypeError(f"{self.name} takes the indices ({wanted}), but got {len(indices)}")
        sort = Measure if self.domain.kind == "measure" else Term
        return make(sort, "symbol", *map(as_term, indices), data=self)

    @property
    def generic(self) -> Any:
        """The symbol at the indices that it was declared with."""
        return self(*(index() for index in self.indices))

    def __reduce__(self) -> tuple[Any, ...]:
        return declared, tuple(vars(self).values())


@cache
def declared(*fields: Any) -> Symbol:
    """The symbol with these fields, so that a declaration run twice gives one symbol."""
    return Symbol(*fields)


class Node(Unique):
    __slots__ = ("__weakref__", "args", "data", "depth", "head", "names", "size", "symbols", "text")
    head: str
    args: tuple[Any, ...]
    data: Any
    symbols: frozenset[Symbol]  # those that are free in it
    names: frozenset[str]  # of those symbols
    depth: int
    size: int  # of the tree, with small powers written as products
    text: str  # a spelling that gives nodes the same order in every run

    def __init__(self) -> None:
        raise TypeError("build terms from declared symbols, such as pbsym.real('x')")

    def rebuilt(self: N, *args: Node) -> N:
        if self.head in _SIGNS:
            return cast(N, _OPERATIONS[self.head](*args))
        return make(type(self), self.head, *args, data=self.data)

    @property
    def variables(self) -> frozenset[Symbol]:
        return frozenset(symbol for symbol in self.symbols if symbol.is_variable)

    def __reduce__(self) -> tuple[Any, ...]:
        return _node, (type(self), self.head, self.args, self.data)


_interned: WeakValueDictionary[Hashable, Node] = WeakValueDictionary()


def make(sort: type[N], head: str, *args: Node, data: Any = None) -> N:
    """The node with these parts. `wellformed.check` says whether it has a meaning."""
    if head == "symbol" and data.known == "iid" and args and args[0].data is DRAW:
        args = (args[0].args[0], *args[1:])  # At the point z_i, it is the process at step i.
    return cast(N, _node(sort, head, args, data))


def _node(sort: type[Node], head: str, args: tuple[Node, ...], data: Any) -> Node:
    if (node := _interned.get((sort, head, args, data))) is not None:
        return node
    depth = 1 + max([arg.depth for arg in args], default=0)
    size = 1 + sum([arg.size for arg in args])
    if head == "pow" and args[1].head == "number" and abs(args[1].data) > 1:
        size += args[0].size * int(min(abs(args[1].data), MAX_EXPONENT))
    if depth > MAX_DEPTH:
        raise Oversized(f"the formula is nested more than {MAX_DEPTH} deep")
    if size > MAX_SIZE:
        raise Oversized(f"written out, the formula has more than {MAX_SIZE} parts")
    if head == "number" and _bits(data) > MAX_BITS:
        raise Oversized(f"a number has more than {MAX_BITS} binary digits")
    free = [arg.symbols for arg in args]
    if head in BINDERS:
        free[-2:] = [free[-1] - free[-2]]
    symbols = frozenset([data] if head == "symbol" else []).union(*free)
    node = object.__new__(sort)
    fields = (args, data, depth, head, _names(symbols), size, symbols, _text(head, args, data))
    for name, value in zip(Node.__slots__[1:], fields, strict=True):
        object.__setattr__(node, name, value)
    return _interned.setdefault((sort, head, args, data), node)


@cache
def _names(symbols: frozenset[Symbol]) -> frozenset[str]:
    return frozenset(symbol.name for symbol in symbols)


def _text(head: str, args: tuple[Node, ...], data: Any) -> str:
    if head == "number":
        return f"{data.numerator:x}/{data.denominator:x}"
    label = repr(data.name) if head == "symbol" else _SIGNS.get(head, head)
    return f"({label} {' '.join([arg.text for arg in args])})" if args else label


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


class Term(Node):
    """A number or a point, as a formula. Its symbols' declarations say when it is known."""

    __slots__ = ()

    def __add__(self, other: Operand) -> Term:
        return add(*(self.args if self.head == "add" else (self,)), as_term(other))

    def __radd__(self, other: Operand) -> Term:
        return as_term(other) + self

    def __neg__(self) -> Term:
        return multiply(MINUS_ONE, self)

    def __pos__(self) -> Term:
        return self

    def __sub__(self, other: Operand) -> Term:
        return self + -as_term(other)

    def __rsub__(self, other: Operand) -> Term:
        return as_term(other) - self

    def __mul__(self, other: Operand) -> Term:
        return multiply(*(self.args if self.head == "mul" else (self,)), as_term(other))

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return self * as_term(other) ** MINUS_ONE

    def __rtruediv__(self, other: Operand) -> Term:
        return as_term(other) / self

    def __pow__(self, other: Operand) -> Term:
        return power(self, as_term(other))

    def __rpow__(self, other: Operand) -> Term:
        return as_term(other) ** self

    def __abs__(self) -> Term:
        return apply("abs", self)

    def __getitem__(self, index: Operand | slice) -> Term:
        from .ranges import domain_of
        from .samples import first
        from .wellformed import check

        if isinstance(index, slice) and index.start is index.step is None:
            return first(self, index.stop)
        head = "entry" if domain_of(self) == SAMPLE else "coordinate"
        return check(apply(head, self, as_term(index)))

    __iter__ = None

    def __le__(self, other: Operand) -> Claim:
        return relate(self, "le", other)

    def __lt__(self, other: Operand) -> Claim:
        return relate(self, "lt", other)

    def __ge__(self, other: Operand) -> Claim:
        return relate(self, "ge", other)

    def __gt__(self, other: Operand) -> Claim:
        return relate(self, "gt", other)


class Measure(Node):
    """A probability measure. `Q(f)` is the average of f under Q."""

    __slots__ = ()

    @property
    def over(self) -> Symbol:
        if self.head == "symbol":
            return self.data.over
        return self.data or next(arg.over for arg in self.args if isinstance(arg, Measure))

    def __call__(self, body: Operand, over: Term | None = None) -> Term:
        from .wellformed import check

        return check(make(Term, "average", self, over or self.over(), as_term(body)))


class Claim(Node):
    """An event. A relation holds where both of its sides are defined and compare as stated."""

    __slots__ = ()

    def __bool__(self) -> NoReturn:
        raise TypeError(slip(self, "a bool"))

    def __and__(self, other: Claim) -> Claim:
        return make(Claim, "and", *self.conjuncts, *as_claim(other).conjuncts)

    @property
    def conjuncts(self) -> tuple[Claim, ...]:
        if self.head == "and":
            return tuple(part for arg in self.args for part in arg.conjuncts)
        return (self,)

    @property
    def lhs(self) -> Term:
        """The left side of a relation, as it was written."""
        return self._operands[0]

    @property
    def rhs(self) -> Term:
        """The right side of a relation, as it was written."""
        return self._operands[1]

    @property
    def _operands(self) -> tuple[Term, ...]:
        if self.head not in RELATIONS:
            raise AttributeError(f"{self} is not one relation, so it has no two sides")
        return self.args

    @property
    def sides(self) -> tuple[Term, str, Term]:
        """A relation as (smaller, head, larger), with ≥ and > turned round."""
        if self.head in ("ge", "gt"):
            return self.args[1], {"ge": "le", "gt": "lt"}[self.head], self.args[0]
        return self.args[0], self.head, self.args[1]

    @property
    def negation(self) -> Claim:
        """The opposite of a relation, where both of its sides are defined."""
        opposite = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "eq": "ne", "ne": "eq"}
        return make(Claim, opposite[self.head], *self.args)


Operand = Term | int | float | Fraction


@lru_cache(maxsize=4096)
def number(value: int | Fraction) -> Term:
    return make(Term, "number", data=Fraction(value))


def as_term(value: object) -> Term:
    """A term from a term or a number. A short decimal is the rational that it spells."""
    if isinstance(value, Term):
        return value
    if type(value) is int:  # the usual case, which need not pay for a Fraction
        return number(value)
    if isinstance(value, float):
        if float(f"{value:.12g}") != value or abs(value) == float("inf"):
            raise ValueError(slip(value, "an exact number"))
        value = Fraction(f"{value:.12g}")
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return number(Fraction(int(value.numerator), int(value.denominator)))
    raise TypeError(slip(value, "a term or a number"))


def as_claim(value: object) -> Claim:
    if not isinstance(value, Claim):
        raise TypeError(slip(value, "a claim such as a <= b"))
    return value


def as_measure(value: object) -> Measure:
    if not isinstance(value, Measure):
        raise TypeError(slip(value, "a measure"))
    return value


def variable_of(term: object) -> Symbol:
    if not (isinstance(term, Term) and term.head == "symbol" and term.data.is_variable):
        raise TypeError(slip(term, "a variable"))
    return term.data


def variable(name: str, domain: Domain) -> Term:
    return declared(name, domain, "variable", (), None, None)()


@cache
def parts_of(node: Node) -> frozenset[Node]:
    """The node, and every node inside it."""
    return frozenset({node}).union(*map(parts_of, node.args))


def apply(head: str, *operands: Operand) -> Term:
    terms = map(as_term, operands)
    return _OPERATIONS[head](*terms) if head in _SIGNS else make(Term, head, *terms)


def relate(left: Operand, head: str, right: Operand) -> Claim:
    return make(Claim, head, as_term(left), as_term(right))


@lru_cache(maxsize=20_000)
def add(*terms: Term) -> Term:
    kept = [term for term in terms if term is not ZERO]
    if all(term.head == "number" for term in kept):
        return number(sum(term.data for term in kept))
    return kept[0] if len(kept) == 1 else make(Term, "add", *kept)


@lru_cache(maxsize=20_000)
def multiply(*terms: Term) -> Term:
    kept = [term for term in terms if term is not ONE]
    if all(term.head == "number" for term in kept):
        return reduce(lambda product, term: number(product.data * term.data), kept, ONE)
    return kept[0] if len(kept) == 1 else make(Term, "mul", *kept)


@lru_cache(maxsize=20_000)
def power(base: Term, exponent: Term) -> Term:
    """A negative base takes only integer exponents, 0 takes no negative one, and 0^0 is 1."""
    if base.head == exponent.head == "number" and base is not ZERO:
        if exponent.data.denominator == 1 and abs(exponent.data) * _bits(base.data) <= MAX_BITS:
            return number(base.data**exponent.data.numerator)
    return base if exponent is ONE else make(Term, "pow", base, exponent)


_OPERATIONS: dict[str, Any] = {"add": add, "mul": multiply, "pow": power}
ZERO, ONE, MINUS_ONE, HALF = number(0), number(1), number(-1), number(Fraction(1, 2))
# The i.i.d. draw z_i itself. It is the one process whose value a model does not choose.
DRAW = declared("draw", DATA_POINT, "iid", (variable("i", STEPS).data,), None, "z_{#1}")
