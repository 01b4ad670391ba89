"""`have` takes and exchanges means by itself, and still refuses what is false."""

import pytest

from pbsym import (
    Continuous,
    Drawn,
    E,
    Eq,
    Finite,
    Proof,
    Refusal,
    Sum,
    density,
    exp,
    indicator,
    integer,
    log,
    measures,
    process,
    real,
    theorem,
)  # fmt: skip
from pbsym.blocks import martingale
from pbsym.blocks.batch import loss
from pbsym.blocks.notation import P, Q, eta, h, i, lam, m
from pbsym.core.checking.solver import deadline
from pbsym.course import hoeffding_moment
from pbsym.course.sources import sources_of
from pbsym.proofs.steps import logic

x = real("x")
Y = process("Y", i, h, known="adapted", at_least=0, at_most=1)
mu = process("mu", h, known="fixed", at_least=0, at_most=1)
steady = Eq(E(i - 1, Y(i, h)), mu(h))


def reasons(step):
    return [inner.why for inner in step.inner]


def test_a_bound_for_each_predictor_passes_under_the_prior():
    proof = Proof(given=loss(i, h) <= 1)
    moment = hoeffding_moment(proof, lam)
    mixed = E(0, P(moment.claim.lhs.args[1]))
    step = proof.have(mixed <= 1, by=moment)
    assert proof.lines == [moment, step] and step.used == [moment]
    assert "by Tonelli's theorem" in reasons(step)
    with pytest.raises(Refusal):
        proof.have(mixed <= 0.5, by=moment)


def test_a_learnt_measure_is_not_exchanged_with_the_mean():
    learnt, proof = measures("G", i, known="adapted")(i), Proof(given=steady)
    with pytest.raises(Refusal):
        proof.have(Eq(E(i - 1, learnt(Y(i, h))), learnt(mu(h))), by=proof.hypothesis(steady))


def test_a_conditional_mean_is_used_under_three_means():
    proof = Proof(given=steady)
    claim = Eq(E(0, P(1 / m * Sum(i, m, Y(i, h)))), P(mu(h)))
    step = proof.have(claim, by=proof.hypothesis(steady))
    assert "by the tower property" in reasons(step) and not step.theorem.guards


@pytest.mark.parametrize("at_the_point", [True, False])
def test_the_one_step_inequality_follows_from_a_pointwise_bound(at_the_point):
    proof, X = Proof(given=martingale.hypotheses), martingale.X(i, h)
    bound = proof.have(exp(x - x**2 / 2) <= 1 + x + x**2 / 2)
    bound = proof.use(bound, x=eta * X) if at_the_point else bound

    def one_step(weight):
        return E(i - 1, exp(eta * X - eta**2 / 2 * X**2 - weight * eta**2 * E(i - 1, X**2))) <= 1

    assert proof.have(one_step(0.5), by=bound).used == [bound]
    with pytest.raises(Refusal):
        proof.have(one_step(0.01), by=bound)


def test_the_pointwise_bound_is_found_if_none_is_given():
    proof, X = Proof(given=martingale.hypotheses), martingale.X(i, h)

    def one_step(weight):
        return E(i - 1, exp(lam * X - lam**2 * (X**2 / 6 + weight * E(i - 1, X**2) / 3))) <= 1

    step = proof.have(one_step(1))
    assert proof.lines == [step] and "by calculus" in reasons(step)
    assert "pbsym.deciding.one_step" in sources_of(step.theorem).modules
    with pytest.raises(Refusal):
        proof.have(one_step(0.5))


def test_exp_undoes_log_under_a_mean():
    bet = real("b", above=0, below=1)
    factor = exp(log(1 + bet * (Y(i, h) - mu(h))))
    assert not Proof(given=steady).have(E(i - 1, factor) <= 1).theorem.guards


@pytest.mark.parametrize("count", [4, 7])
def test_a_sum_is_positive_only_if_a_summand_is(count):
    xs = [real(f"x{n}") for n in range(count)]
    some = [indicator(x > 0) for x in xs]
    Proof().have(indicator(sum(xs) > 0) <= sum(some))
    with pytest.raises(Refusal) as caught:
        Proof().have(indicator(sum(xs) > 0) <= sum(some[1:]))
    assert caught.value.witness[xs[0]] > 0


def test_a_weighted_mean_of_supermartingales_is_one():
    proof = Proof(given=martingale.hypotheses)
    both = [proof.use(theorem("lemma-1.3"), eta=sign * lam) for sign in (1, -1)]
    up, down = (step.claim.args[1] for step in both)
    assert proof.supermartingale(up / 4 + 3 * down / 4, m, by=both).claim.args[0] is m
    for wrong in (up + down, 2 * up - down):
        with pytest.raises(Refusal):
            proof.supermartingale(wrong, m, by=both)


def test_a_draw_needs_no_density_step_before_it():
    n, w = integer("n", at_least=1), process("w", h, known="fixed", at_least=0)
    G, H = measures("G", i, known="adapted")(n), process("H", i, known="adapted", values="point")
    drawn = Drawn(n, H(n + 1), G)
    mean = G(w(h) / density(G, P))
    assert Proof(given=[drawn, Continuous(G, P), Finite(P(w(h)))]).draw(drawn, mean)
    with pytest.raises(Refusal, match="is finite"):
        Proof(given=[drawn, Continuous(G, P)]).draw(drawn, mean)


def test_holders_inequality_needs_no_domination_before_it():
    u, v = (process(name, h, known="fixed", above=0)(h) for name in "uv")
    s = real("s", above=0, below=1)
    claim = P(u**s * v ** (1 - s)) <= P(u) ** s * P(v) ** (1 - s)
    assert not Proof(given=[Finite(P(u)), Finite(P(v))]).jensen(claim).theorem.guards


def test_a_step_for_all_posteriors_keeps_its_guards():
    proof = Proof(given=steady)
    step = proof.have(Q(Sum(i, m, Y(i, h) ** 2)) <= Q(Sum(i, m, Y(i, h))))
    assert step.theorem.delta is None and Q.data in step.theorem.statement.for_all


def test_one_clock_covers_every_attempt_at_a_step(monkeypatch):
    deadlines, plain = [], logic.have

    def watched(*args, **options):
        deadlines.append(deadline.get())
        return plain(*args, **options)

    proof, f = Proof(), process("f", h, known="fixed", at_least=0, at_most=1)
    small = proof.have(f(h) <= 1)
    monkeypatch.setattr(logic, "have", watched)
    with pytest.raises(Refusal, match="does not follow"):
        proof.have(P(exp(f(h))) <= P(f(h)), by=small, seconds=1000)
    assert len(deadlines) > 1 and len(set(deadlines)) == 1 and deadlines[0] < float("inf")
