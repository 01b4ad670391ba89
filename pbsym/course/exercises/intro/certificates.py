"""Exercises on Gaussian posteriors, surrogate losses and the choice of a prior."""

from ....blocks.batch import R, emp_risk, loss
from ....blocks.notation import P, Q, delta, h, i, k, m
from ....core.terms import KL, Sum, indicator, kl, kl_upper, log, normal, sqrt
from ....language import define, integer, measures, process, real, statement
from ....library import theorem
from ...sheet import Exercise
from ...tasks import LeastConstant, Line, Prove, Refute, WrongProof

bounded, confidence = loss(i, h) <= 1, log(2 * sqrt(m) / delta)

t, x, mu, u = real("t", at_least=0.5), real("x"), real("mu", above=0), real("u", above=0)

surrogate = process("s", i, h, known="iid", at_least=0, at_most=1, latex="s(#2, z_{#1})")
emp_surrogate = define("S", (m, h), 1 / m * Sum(i, m, surrogate(i, h)), latex="S_{#1}(#2)")
trained = R(Q) <= kl_upper(emp_surrogate(m, Q), (KL(Q, P) + confidence) / m)

J, priors = integer("J", at_least=1), measures("P", k, known="fixed")
chosen = kl(emp_risk(m, Q), R(Q)) <= (KL(Q, priors(k)) + log(2 * J * sqrt(m) / delta)) / m

n, learnt = integer("n", at_least=1), measures("P", i, known="adapted")
reused = R(Q) <= emp_risk(m, Q) + sqrt((KL(Q, learnt(m)) + confidence) / (2 * m))

EXERCISES = (
    Exercise(
        "P4.1",
        "Unequal variances",
        "sharpen the constant",
        LeastConstant(lambda c: (t - 1 - log(t)) / 2 <= c * (t - 1) ** 2, (t >= 0.5,)),
    ),
    Exercise(
        "P4.2",
        "A large margin survives noise",
        "fill in the step",
        Prove(statement(normal(u, x, mu)(indicator(x <= 0)) <= u / (u + mu**2))),
    ),
    Exercise(
        "P4.3",
        "Training on a surrogate",
        "fill in the step",
        Prove(statement(trained, given=loss(i, h) <= surrogate(i, h), delta=delta, for_all=Q)),
    ),
    Exercise(
        "P4.4",
        "Choosing the prior afterwards",
        "fill in the step",
        Prove(statement(chosen, given=bounded, where=k <= J, delta=delta, for_all=(k, Q))),
    ),
    Exercise(
        "P4.5",
        "Using the data twice",
        "find the flaw",
        Refute(statement(reused, given=bounded, delta=delta, for_all=Q)),
        WrongProof(
            (bounded,),
            (
                Line(
                    r"Learn a prior $P_n$ on the first $n$ points. McAllester's bound holds with "
                    r"that prior, if the empirical risk is measured on the next $m$ points.",
                    lambda proof, steps: proof.use(theorem("mcallester"), P=learnt(n), after=n),
                ),
                Line(
                    r"It holds for every $Q$, even one that was trained on all $n + m$ points.",
                    lambda proof, steps: proof.use(
                        steps[0], Q=measures("Q", i, known="adapted")(n + m)
                    ),
                ),
                Line(
                    r"The first $m$ points have the same law as the last $m$. So the bound also "
                    r"holds with the prior $P_n$ and the empirical risk on the first $m$.",
                    lambda proof, steps: proof.use(theorem("mcallester"), P=learnt(n)),
                ),
                Line(r"Take $n = m$.", lambda proof, steps: proof.use(steps[2], n=m)),
            ),
        ),
    ),
)
