"""The value of a term, and the truth of a claim, on one path of a model."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, Literal

from ..core.terms.nodes import BINDERS, RELATIONS, SERIES, TIMED, Node, Symbol
from ..core.terms.statements import Statement
from ..language.means import operands
from .arithmetic import (
    ONE,
    OPERATIONS,
    ZERO,
    Number,
    Truth,
    Undecided,
    Undefined,
    all_of,
    compare,
    indicated,
    is_exact,
    is_number,
    lies_in,
    operation,
    rational,
    times,
    totals,
)
from .convexity import is_convex, states_convexity
from .dependence import Shape
from .measures import atom, density, same_weights, weights_of
from .merging import Walk
from .model import TooLarge, Unsupported
from .spaces import UNKNOWN, as_index, element, has_step, is_finite, is_listed
from .tree import MAX_PATHS, Path, Tree, Weights, too_many_paths

MAX_OPERATIONS = 10_000_000

# A variable maps to its value, and a symbol chosen in hindsight to its values by their indices.
Env = dict[Symbol, Any]
Ends = Iterable[tuple[Path, Number]]  # the paths that can follow, with their probabilities


def implied(condition: Truth, claim: Truth) -> Truth:
    return True if condition is False or claim else claim if condition else None


def steps(last: int) -> Iterator[Number]:
    return map(rational, range(1, last + 1))


@cache
def _variables(node: Node) -> tuple[Symbol, ...]:
    return tuple(node.variables)


@cache
def _number(node: Node) -> Number:
    return rational(node.data)


class Evaluator:
    """Evaluates nodes. The path must be as long as `reach` says."""

    def __init__(self, tree: Tree, statement: Statement) -> None:
        self.tree, self.shape = tree, Shape(tree)
        # The posteriors and functions that are left to be chosen in hindsight.
        self.free = frozenset(s for s in statement.for_all if not s.is_variable) - {*tree.symbols}
        self._cached_on = cache(self._cache_for)
        self._elements = cache(lambda d: [element(x, d) for x in tree.spaces.values(d)])
        self._sums: dict[Hashable, int] = {}
        self.last_step = tree.horizon  # where "for all i" stops
        self.operations, self.allowance = 0, MAX_OPERATIONS

    def spend(self, operations: int) -> None:
        self.operations += operations
        if self.operations > self.allowance:
            raise TooLarge(
                f"the check would take more than {MAX_OPERATIONS:,} operations: shorten the "
                "horizon, use fewer predictors, or state the claim for one m"
            )

    def values(self, variable: Symbol) -> tuple[Sequence[Any], bool]:
        """The values at which to try a variable, and whether they are all that it has."""
        domain = variable.domain
        if domain.kind == "step":
            return list(steps(self.last_step)), True
        return self._elements(domain), is_finite(domain) or is_listed(domain)

    def _key(self, node: Node, env: Env) -> Hashable:
        # A pair of integers hashes ten times as fast as an fmpq.
        found: Iterable[Any] = map(env.get, _variables(node))
        return node, *[(int(x.p), int(x.q)) if is_exact(x) else x for x in found]

    def reach(self, node: Node, env: Env) -> int:
        """How many outcomes settle the node. A variable mapped to None may have any value."""
        if not self.shape.is_random(node):
            return 0
        clock = self.shape.clock(node)
        if clock is not None:
            return self._step(clock, env)
        if node.head in BINDERS:
            *outer, variable, body = node.args
            ahead, inner = [self.reach(part, env) for part in outer], [None]
            if node.head in SERIES:
                inner = steps(min(self._step(outer[0], env), self.tree.horizon + 2))
            elif variable.data.domain.kind == "step":
                return self.tree.horizon
            return max([0, *ahead, *(self.reach(body, env | {variable.data: x}) for x in inner)])
        if node.head in TIMED:
            time, body, *others = node.args
            needed = self.reach(body, env)
            needed = needed if needed > self.tree.horizon else min(self._step(time, env), needed)
            return max([needed, *(self.reach(other, env) for other in others)])
        own = 0
        if self.shape.reads_outcomes(node):
            step = self._step(node.args[0], env) if has_step(node.data) else 0
            own = self.tree.time_of(node.data, (step,))
        return max([own, *(self.reach(part, env) for part in operands(node))])

    def _step(self, term: Node, env: Env) -> int:
        unknown = any(env.get(s, 0) is None or s in self.free for s in term.symbols)
        if unknown or self.shape.is_random(term):
            return self.tree.horizon
        return self.count(term, env, self.tree.root)

    def count(self, term: Node, env: Env, path: Path) -> int:
        """The value of a step or a time."""
        value = self.value(term, env, path)
        if not is_exact(value):
            raise Undecided
        return int(value.p)

    def _arguments(self, node: Node, env: Env, path: Path) -> tuple[list[Any], tuple[Any, ...]]:
        """The values of a symbol's indices, and their clean forms. A data point is step 1."""
        values, indices = [self.value(arg, env, path) for arg in node.args], []
        if self.shape.at_data_point(node):
            values[0] = ONE
        for value, declared in zip(values, node.data.indices, strict=True):
            domain, index = declared.domain, as_index(value, declared.domain)
            inside = lies_in(value, domain) if domain.kind == "real" else True
            if inside is False:
                raise Undefined
            if inside is None or (index is UNKNOWN and domain.kind != "real"):
                raise Undecided
            indices.append(index)
        return values, tuple(indices)

    def indices(self, node: Node, env: Env, path: Path) -> tuple[Any, ...]:
        indices = self._arguments(node, env, path)[1]
        if UNKNOWN in indices:
            raise Undecided
        return indices

    def _symbol(self, node: Node, env: Env, path: Path) -> Any:
        symbol = node.data
        if symbol in env:
            return env[symbol][self.indices(node, env, path)]
        if not node.args:
            return self.tree.read(symbol, (), path)[1]
        values, indices = self._arguments(node, env, path)
        if self.shape.at_data_point(node):
            path = self.tree.drawing(self.value(node.args[0], env, path), symbol)
        value = self.tree.read(symbol, indices, path, values)[1]
        if value is None and symbol.domain.partial:
            raise Undefined
        return value

    def value(self, node: Node, env: Env, path: Path) -> Any:
        """A number, a predictor or the weights of a measure. Raises Undefined or Undecided."""
        if node.head == "symbol":
            if node.data.known == "variable" and node.data in env:
                return env[node.data]
            return self._symbol(node, env, path)
        if node.head == "number":
            return _number(node)
        place = self._cached_on(node)
        if place is None:
            return self._computed(node, env, path)
        cache, key = (path if place == "path" else self.tree.root).cache, self._key(node, env)
        if key not in cache:
            cache[key] = self._computed(node, env, path)
        return cache[key]

    def _cache_for(self, node: Node) -> Literal["root", "path"] | None:
        """Where to cache a value that is likely to be asked for again."""
        if node.symbols & self.free or node.depth < 3:
            return None
        if not self.shape.is_random(node):
            return "root"
        return "path" if node.head == "named" else None

    def _computed(self, node: Node, env: Env, path: Path) -> Any:
        head, args = operation(node)
        self.spend(1)
        if head in OPERATIONS:
            return OPERATIONS[head](*[self.value(arg, env, path) for arg in args])
        match head, args:
            case "average", (measure, x, body):
                weights = self.value(measure, env, path)
                self.spend(len(weights))
                values = [self.value(body, env | {x.data: point}, path) for point in weights]
                if all(value is values[0] or value == values[0] for value in values):
                    return values[0]
                return sum(map(times, weights.values(), values))
            case (("sum" | "prod"), (last, i, body)):
                count = self.count(last, env, path)
                if head == "sum" and not body.symbols & self.free:
                    if self.shape.is_random(body) and self.shape.is_local(body, i):
                        return self._running_sum(body, i.data, env, path.at(count))
                self.spend(count)
                terms = (self.value(body, env | {i.data: n}, path) for n in steps(count))
                return sum(terms, ZERO) if head == "sum" else times(ONE, *terms)
            case "expect", (_, body):

                def mean(ends: Ends) -> Number:
                    return sum(times(chance, self.value(body, env, end)) for end, chance in ends)

                return self._conditioned(node, env, path, mean)
            case "density", _:
                return density(self, node, env, path)
            case "indicator", (event,):
                return indicated(self._relation(event, env, path))
            case "pick", (event, one, other):
                if (holds := self._relation(event, env, path)) is None:
                    raise Undecided
                return self.value(one if holds else other, env, path)
            case "coordinate", (pair, place):
                return self.value(pair, env, path)[self.count(place, env, path) - 1]
            case "sequence", (size, k, point):
                positions = steps(self._position(size, env, path))
                return tuple(self.value(point, env | {k.data: n}, path) for n in positions)
            case "entry", (sample, place):
                points, k = self.value(sample, env, path), self._position(place, env, path)
                return points[k - 1] if k <= len(points) else next(iter(self.tree.data_law()))
        return weights_of(self, node, env, path)

    def _position(self, term: Node, env: Env, path: Path) -> int:
        if not 1 <= (position := self.count(term, env, path)) <= self.tree.horizon:
            raise Undecided  # "For all samples" tries no other lengths.
        return position

    def _running_sum(self, body: Node, i: Symbol, env: Env, path: Path) -> Number:
        """A sum whose every summand is settled by its own move, kept along the path."""
        key = self._sums.setdefault((i, self._key(body, env | {i: None})), len(self._sums))
        missing = []
        while path.depth and key not in path.cache:
            missing.append(path)
            path = path.parent
        total = path.cache.get(key, ZERO)
        for path in reversed(missing):
            summands = path.move.cache
            if key not in summands:
                summands[key] = self.value(body, env | {i: rational(path.depth)}, path)
            total = path.cache[key] = total + summands[key]
        return total

    def mixture(self, node: Node, env: Env, path: Path, law: Callable[[Path], Weights]) -> Weights:
        """The mean of a measure that depends on the path, given the past at the node's time."""

        def mixed(ends: Ends) -> Weights:
            return totals((x, chance * p) for end, chance in ends for x, p in law(end).items())

        return self._conditioned(node, env, path, mixed)

    def _conditioned(self, node: Node, env: Env, path: Path, summary: Callable[[Ends], Any]) -> Any:
        """A summary of the paths that can follow the node's time, with their chances from then."""
        time, body = node.args[:2]
        now = self.count(time, env, path)
        start = path.at(min(now, path.depth)) if now else self.tree.root
        key = self._key(node, env)
        if key not in start.cache:
            depth = self.reach(body, env)
            if depth > self.tree.horizon:
                raise Undecided
            start.cache[key] = summary(self._ends(body, env, start, depth))
        return start.cache[key]

    def _ends(self, body: Node, env: Env, start: Path, depth: int) -> Ends:
        if start.depth == 0 and depth > 1:
            return Walk(self, body, env).ends(depth)
        ends = [(start, ONE)]
        for _ in range(start.depth, depth):
            ends = [(c, w * c.move.chance) for end, w in ends for c in self.tree.children(end)]
            if len(ends) > MAX_PATHS:
                raise too_many_paths()
        return ends

    def _relation(self, claim: Node, env: Env, path: Path) -> Truth:
        left, right = (self.value(side, env, path) for side in claim.args)
        if not is_number(left):
            return (left == right) == (claim.head == "eq")
        if claim.args[0] is claim.args[1]:
            left = right = ZERO
        return compare(claim.head, left, right)

    def holds(self, claim: Node, env: Env, path: Path) -> Truth:
        try:
            return self._holds(claim, env, path)
        except Undefined:
            return False
        except Undecided:
            return None

    def _holds(self, claim: Node, env: Env, path: Path) -> Truth:
        if claim.head in RELATIONS:
            return self._relation(claim, env, path)
        match claim.head, claim.args:
            case "finite", (part,):
                self.value(part, env, path)
                return True
            case "continuous", (Q, P):
                return self.value(Q, env, path).keys() <= self.value(P, env, path).keys()
            case "points", (size,):
                return compare("eq", self.value(size, env, path), ONE * len(self.tree.points))
            case "drawn", (_, point, measure):
                stated = self.value(measure, env, path)
                law = self.mixture(
                    claim, env, path, lambda end: {atom(self, point, measure, env, end): ONE}
                )
                return same_weights(law, stated)
            case "and", conjuncts:
                return all_of(self.holds(part, env, path) for part in conjuncts)
            case "implies", (condition, then):
                supposed = self.holds(condition, env, path)
                return supposed is False or implied(supposed, self.holds(then, env, path))
            case "every", _ if states_convexity(claim):
                return is_convex(self, claim, env, path)
            case "every", (variable, body):
                found = all_of(self.holds(body, at, path) for at in self.instances(claim, env))
                return found and (self.values(variable.data)[1] or None)
            case "supermartingale", (m, Z):
                cache, key = self.tree.root.cache, self._key(claim, env)
                if key not in cache:
                    cache[key] = all_of(self._supermartingale(m.data, Z, env))
                return cache[key]
        raise Unsupported(f"the finite checker does not know what {claim} means")

    def instances(self, every: Node, env: Env) -> list[Env]:
        """The cases of a "for all" that end within the horizon."""
        variable, body = every.args
        cases = [env | {variable.data: x} for x in self.values(variable.data)[0]]
        return [case for case in cases if self.reach(body, case) <= self.tree.horizon]

    def _supermartingale(self, m: Symbol, Z: Node, env: Env) -> Iterator[Truth]:
        tree = self.tree
        before = {tree.root: ONE}
        for time in range(1, tree.horizon + 1):
            now = env | {m: rational(time)}
            depth = self.reach(Z, now)
            if depth > tree.horizon:
                return
            tree.path_counts(max(depth, time))  # refuses a tree that is too large
            after = {}
            for parent, previous in before.items():
                for child in tree.children(parent):
                    ends = self._ends(Z, now, child, depth)
                    first, *others = (self.value(Z, now, end) for end, _ in ends)
                    yield from (compare("eq", first, other) for other in others)
                    yield compare("ge", first, ZERO)
                    after[child] = first
                mean = sum(times(child.move.chance, after[child]) for child in parent.children)
                yield compare("le", mean, previous)
            before = after
