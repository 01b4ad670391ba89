"""A step that is given any formulas of the right types answers, or says in words what is wrong."""

import inspect
import random
import traceback

import pytest

import pbsym as pb
from pbsym import KL, E, Proof, Refusal, Sum, exp, process
from pbsym.blocks.notation import P, Q, delta, h, i, k, m
from pbsym.language.refusal import WORDING

x, n, t = pb.real("x"), pb.integer("n", at_least=1), pb.point("t")
w, z = pb.vector("w"), pb.data_point("z")
f = process("f", h, known="fixed", at_least=0, at_most=1)
X = process("X", i, known="adapted", at_least=0, at_most=1)
L = process("L", i, h, known="iid", at_least=0, at_most=1)
H = process("H", i, known="adapted", values="point")
drawn, N, D = pb.Drawn(i - 1, H(i), P), pb.normal(1, x), pb.data_law(z)

MEASURES = [
    P, Q, N, D, pb.tilt(P, f(h)), pb.independent(i, n, N, w), pb.dirac(t), pb.uniform(n),
    pb.product(P, P, pb.pair("b", h, h)), pb.marginal(pb.measures("G", i, known="adapted")(n)),
    pb.data_law(pb.sample("S")),
]  # fmt: skip
PAIRS = [(a, b) for a in MEASURES for b in MEASURES if a.over.domain == b.over.domain]
TERMS = [
    i, m, x, h, n, delta, X(i), f(h), Sum(i, m, X(i)), pb.Product(i, m, X(i)), E(0, X(1)),
    E(i - 1, exp(-X(i))), E(0, E(1, X(2))), P(E(0, L(1, h))), D(L(z, h)), exp(Sum(i, m, -X(i))),
    pb.kl(X(1), X(2)), MEASURES[5](w[1]), N(x), *(measure(1) for measure in MEASURES),
]  # fmt: skip
DIVERGENCES = [function(*pair) for pair in PAIRS for function in (KL, pb.density)]
TRUE = [
    X(i) <= 1, X(1) < 2, pb.Eq(x, x), (X(1) <= 1) & (X(1) >= 0), pb.Finite(E(0, X(1))),
    pb.Implies(x > 0, x >= 0), pb.Every(x, x**2 >= 0), E(0, X(k)) <= 1, E(i - 1, exp(-X(i))) <= 1,
]  # fmt: skip
CLAIMS = [*TRUE, drawn, exp(P(f(h))) <= P(exp(f(h))), pb.Eq(E(0, L(1, h)), E(0, D(L(z, h))))]
METHODS = [f for name, f in vars(Proof).items() if inspect.isfunction(f) and name[0] != "_"]
STEPS = [*METHODS, pb.change_of_measure, pb.pac_bayes, pb.hoeffding_lemma, pb.cauchy_schwarz]


@pytest.fixture(scope="module")
def choices():
    """What to try for a parameter, by the first of these words that its annotation has."""
    proof = Proof(given=drawn)
    proved = list(map(proof.have, TRUE))
    fortune = proof.supermartingale(exp(Sum(i, m, -X(i))), m, by=proved[-1])
    proved += [fortune, proof.ville(fortune, delta)]
    return {
        "Statement": [*CLAIMS, pb.statement(X(1) <= 1)], "Step": proved, "Premise": proved,
        "Claim": CLAIMS, "Measure": MEASURES, "str": ["a source"], "": TERMS + DIVERGENCES[::4],
    }  # fmt: skip


def check(step, *args, **options):
    try:
        step(Proof(given=drawn), *args, **options)
    except Refusal as refusal:
        assert not refusal.side_condition or refusal.side_condition in WORDING, refusal
        assert "{}" not in str(refusal)
    except (TypeError, ValueError) as error:
        assert traceback.extract_tb(error.__traceback__)[-1].line.startswith("raise"), error


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.__name__)
def test_a_step_words_whatever_it_refuses(step, choices):
    _, *parameters = inspect.signature(step).parameters.values()
    needed = [p for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
    pools = [next(v for word, v in choices.items() if word in str(p.annotation)) for p in needed]
    rng = random.Random(step.__name__)
    for _ in range(40):
        chosen = [(p, rng.choice(pool)) for p, pool in zip(needed, pools, strict=True)]
        args = [value for p, value in chosen if p.kind is not p.KEYWORD_ONLY]
        check(step, *args, **{p.name: value for p, value in chosen if p.kind is p.KEYWORD_ONLY})


def test_a_definition_is_given_or_refused_in_words():
    for term in (*TERMS, *DIVERGENCES):
        check(Proof.by_definition, term)
