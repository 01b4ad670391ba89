"""A refusal names the true cause, with advice that works, at the user's own line."""

import ast
import pickle
import re
from pathlib import Path

import pytest

import pbsym as pb
from pbsym import KL, E, Proof, Refusal, Sum, exp, normal, process, real
from pbsym.blocks.notation import P, Q, delta, h, i, k, m
from pbsym.cli import main
from pbsym.language.refusal import WORDING

ROOT = Path(__file__).resolve().parents[2]
x, y, s, n = real("x"), real("y"), real("s", above=0), pb.integer("n", at_least=1)
w, both, z = pb.vector("w"), pb.pair("b", h, h), pb.data_point("z")
f = process("f", h, known="fixed", at_least=0, at_most=1)
g = process("g", h, pb.point("t"), known="fixed", at_least=0, at_most=1)
X = process("X", i, known="adapted", at_least=0, at_most=1)
H = process("H", i, known="adapted", values="point")
learnt = pb.measures("G", i, known="adapted")(n)
drawn, t = pb.Drawn(i - 1, H(i), P), pb.point("t")


def by_induction(proof, claim):
    return proof.induction(claim, m, proof.have(X(1) <= 1), proof.have(X(m + 1) <= 1))


def fortune(proof, bound=1):
    one_step = proof.expect(i - 1, exp(-X(i)) <= 1)
    one_step = proof.have(E(i - 1, exp(-X(i))) <= bound, by=one_step)
    return proof.supermartingale(exp(Sum(i, m, -X(i))), m, by=one_step)


# What the message says; a step as a function of one choice; the wrong choice; the advised one.
SLIPS = [
    ("but s is not declared so", lambda _, v: normal(1, v), s, x),
    ("x is not a predictor", lambda _, v: pb.uniform(3, v), x, t),
    ("h is not one. Declare it with data_point", lambda _, v: pb.data_law(v), h, z),
    ("does not range over the pairs", lambda _, v: pb.product(P, P, v), pb.pair("c", h, x), both),
    ("x is not a vector", lambda _, v: pb.independent(i, n, normal(1, y), v), x, w),
    ("P of a coordinate", lambda _, v: pb.independent(i, n, v, w), P, normal(1, y)),
    ("count starts at 1", lambda _, v: both[v], 0, 1),
    (r"valid index, which lies in \{1, 2", lambda _, v: w[v], 0, 1),
    ("x has no coordinates", lambda _, v: v[1], x, w),
    ("cannot be an integer", lambda _, v: pb.pair("c", h, v), n, x),
    ("w is a vector, not a number", lambda _, v: Sum(i, m, v), w, w[1]),
    ("z is a data point, not a number", lambda _, v: Sum(i, m, v), z, f(h)),
    (r"In f\(b\), b is not a predictor", lambda _, v: P(f(v)), both, both[1]),
    ("n is not a real variable", lambda _, v: pb.Convex(v**2, v), n, x),
    ("over ℝ, but P is a measure on ℋ", lambda _, v: KL(normal(1, x), v), P, normal(2, x)),
    ("needs an average Q.*finds 2·", lambda p, v: p.density(Q, v), 2 * P(f(h)), P(2 * f(h))),
    ("needs a sum Sum", lambda p, v: p.last_summand(v), X(m), Sum(i, m, X(i))),
    ("outer time", lambda p, v: p.tower(v), E(i, E(i - 1, X(i))), E(i - 1, E(i, X(i)))),
    ("own variable", lambda p, v: p.tonelli(P(P(g(h, v), over=v))), h, t),
    ("not one inequality", lambda p, v: p.expect(0, v), (X(1) <= 1) & (X(1) >= 0), X(1) <= 1),
    ("not the claim at 1", by_induction, X(m) <= 2, X(m) <= 1),
    ("does not have the range", lambda p, v: p.rewrite(x**2, x, v), s, y),
    ("not an average under the law", lambda p, v: p.draw(drawn, v(f(h))), Q, P),
    ("does not say that a predictor is drawn", lambda p, v: p.draw(v, P(f(h))), x > 0, drawn),
    ("not the law of a fresh", lambda p, v: p.fresh_point(i, v(1)), P, pb.data_law(z)),
    ("conditional mean", lambda p, v: p.markov(p.have(E(v, X(2)) <= 1), delta), 1, 0),
    ("with <= and not <", lambda p, v: p.markov(p.have(v), delta), E(0, X(1)) < 2, E(0, X(1)) <= 2),
    (
        "subtract its logarithm",
        fortune,
        2,
        1,
    ),
    (
        "Ville's inequality first",
        lambda p, v: p.use(v(p, fortune(p)), after=n),
        lambda _, step: step,
        lambda p, step: p.ville(step, delta),
    ),
    (
        "depends on the index of the union",
        lambda p, v: p.union_over(k, p.markov(p.have(E(0, X(k)) <= 1), delta), last=v),
        k + 1,
        n,
    ),
    (
        "is not one relation",
        lambda p, v: p.have(pb.Eq(x, x), cases=v),
        pb.Implies(x > 0, y > 0),
        [x > 0, y > 0],
    ),
    (
        r"G\(n\) depends on the data, but P is fixed before the data.*after=n",
        lambda p, v: p.use(p.markov(p.have(E(0, P(f(h))) <= 1), delta), P=learnt, after=v),
        None,
        n,
    ),
    (
        r"G\(n\) comes after time n - 1",
        lambda p, v: p.use(p.markov(p.have(E(0, P(f(h))) <= 1), delta), P=learnt, after=v),
        n - 1,
        n,
    ),
    (
        "not of one dimension",
        lambda p, v: p.by_definition(KL(*(pb.independent(i, d, normal(1, x), w) for d in (n, v)))),
        n + 1,
        n,
    ),
]  # fmt: skip


@pytest.mark.parametrize(("words", "step", "wrong", "advised"), SLIPS, ids=[s[0] for s in SLIPS])
def test_a_slip_is_named_and_its_advice_works(words, step, wrong, advised):
    with pytest.raises(Refusal, match=words) as caught:
        step(Proof(given=drawn), wrong)
    assert "$" in caught.value._repr_markdown_() and "{}" not in str(caught.value)
    assert step(Proof(given=drawn), advised) is not None


# `Proof` builds these arguments itself, so only a direct call of the kernel gets them wrong.
# test_any_arguments.py tries to reach them by each step.
KERNEL_ONLY = {
    "a hypothesis", "one claim in both cases", "Every or Implies", "a variable of the same range",
    "an average over predictors", "Finite(body)", "an average or an expectation",
    "one term between its two bounds", "a weak inequality",
    "constant factors", "an equation with the process on its left",
    "an entry of a sample", "a pick between two points", "a point mass",
    "independent coordinates", "that coordinate's law", "a marginal", "two products",
    "a tilted measure", "a uniform measure",
}  # fmt: skip


def side_conditions():
    for path in [*ROOT.glob("pbsym/core/terms/**/*.py"), *ROOT.glob("pbsym/core/kernel/*.py")]:
        for call in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "").endswith("require"):
                words = call.args[1 if call.func.id == "_require" else 2]
                if isinstance(words, ast.Constant):
                    yield words.value


def test_every_side_condition_that_a_proof_can_breach_has_words():
    found = set(side_conditions())
    assert len(found) > 80 and found - set(WORDING) - KERNEL_ONLY == set()


def template():
    guide = (ROOT / "docs" / "own-bound.md").read_text(encoding="utf-8")
    return re.findall(r"^```python\n(.*?)^```", guide.partition("## A template")[2], re.M | re.S)[0]


def slipped(gain):
    """The guide's template with another `gain`, and the number of each line of its chain."""
    source = re.sub(r"(?m)^gain = .*", f"gain = {gain}", template())
    return source, [n for n, line in enumerate(source.splitlines(), 1) if line.startswith("    .")]


THIRD = "lam * X(i, h) - (lam * X(i, h)) ** 2 / 3"


@pytest.mark.parametrize(
    ("gain", "link", "source"),
    [
        (THIRD, 1, "an earlier step"),
        ("-lam * X(i, h) - (lam * X(i, h)) ** 2 / 2", 1, "an earlier step"),
        ("lam * X(i, h) - (lam * X(i, h)) ** 2", 2, "the step in by="),
    ],
)
def test_an_exponent_that_does_not_match_is_named_with_its_link(gain, link, source):
    with pytest.raises(Refusal) as caught:
        exec(slipped(gain)[0], {})
    refusal = pickle.loads(pickle.dumps(caught.value))
    assert f"at link {link} of the chain" in str(refusal) and "hypothesis" not in refusal.repair
    assert f"does not match E_{{i - 1}}[exp(λ·X(i, h) - (λ·X(i, h))^2/2)] in {source}" in str(
        refusal
    )


def test_a_wrong_fee_is_not_blamed_on_the_exponent():
    with pytest.raises(Refusal, match="link 2.*Check its constants"):
        exec(template().replace("fee = lam**2 / 2", "fee = lam**2 / 3"), {})


def test_verify_shows_the_users_line_and_no_frame_of_pbsym(tmp_path, run_python, capsys):
    source, (first, *_) = slipped(THIRD)
    (file := tmp_path / "mine.py").write_text(source, encoding="utf-8")
    done = run_python(file)
    assert done.returncode == main(["verify", str(file)]) == 1
    brief = capsys.readouterr().out
    for shown in done.stderr, brief:
        assert f"line {first}" in shown and "link 1 of the chain" in shown
    assert set(re.findall(r"\w+\.py", brief)) == {"mine.py"}


def test_using_pbsym_changes_nothing_else_in_a_plain_program(run_python):
    program = """
import builtins, gc, os, signal, sys, threading, warnings, flint, numpy
def state():
    hooks = sys.excepthook, sys.displayhook, threading.excepthook, signal.getsignal(signal.SIGINT)
    limits = sys.getrecursionlimit(), sys.get_int_max_str_digits(), gc.get_threshold()
    lists = [list(x) for x in (sys.path, sys.meta_path, warnings.filters, vars(builtins))]
    return hooks, limits, lists, dict(os.environ), flint.ctx.prec
before = state()
import pbsym
pbsym.theorem("lemma-1.1")
assert state() == before
"""
    run_python("-c", program, check=True)


def test_a_notebook_shows_the_line_and_typesets_the_refusal():
    from jupyter_client.manager import run_kernel

    (source, (first, *_)), outputs = slipped(THIRD), []
    with run_kernel() as client:
        client.execute_interactive("import pbsym", timeout=300)
        client.execute_interactive(source, output_hook=outputs.append, timeout=300)
    shown = {message["msg_type"]: message["content"] for message in outputs}
    line, heading = shown["error"]["traceback"]
    assert line.startswith(f"Line {first}: .eq(") and "link 1 of the chain" in heading
    assert r"does not match $\mathbb{E}_{i - 1}" in shown["display_data"]["data"]["text/markdown"]
