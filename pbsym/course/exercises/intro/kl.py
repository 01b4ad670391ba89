"""Exercises on the binary KL divergence, and the bounds of Seeger and McAllester."""

from ....blocks.batch import R, emp_risk, loss
from ....blocks.notation import P, Q, delta, h, i, lam, m
from ....core.terms import KL, E, Every, Finite, exp, indicator, kl, log, sqrt
from ....language import process, real, statement
from ...sheet import Exercise
from ...tasks import LeastConstant, Prove, Refute

p, q = real("p", at_least=0, at_most=1), real("q", at_least=0, at_most=1)

t, mu = real("t", above=0, below=1), real("mu", above=0, below=1)
Y = process("Y", m, known="adapted", at_least=0, at_most=1)
moments = Every(lam, E(0, exp(-lam * m * Y(m))) <= exp(m * log(1 - mu + mu * exp(-lam))))
chernoff = E(0, indicator(Y(m) <= t)) <= exp(-m * kl(t, mu))

bounded, complexity = loss(i, h) <= 1, KL(Q, P) + log(2 * sqrt(m) / delta)
square_moment = E(0, exp(2 * m * (R(h) - emp_risk(m, h)) ** 2)) <= 2 * sqrt(m)
mcallester = R(Q) <= emp_risk(m, Q) + sqrt(complexity / (2 * m))
K = real("K", above=0)
linear = R(Q) <= 2 * emp_risk(m, Q) + 2 * K * complexity / m

EXERCISES = (
    Exercise(
        "P3.1",
        "The wrong side of the diagonal",
        "find a counterexample",
        Refute(statement((q - p) ** 2 <= 2 * q * kl(p, q), where=Finite(kl(p, q)))),
    ),
    Exercise(
        "P3.2",
        "kl from above",
        "sharpen the constant",
        LeastConstant(lambda c: kl(p, q) <= c * (q - p) ** 2 / (q * (1 - q)), (q > 0, q < 1)),
    ),
    Exercise(
        "P3.3",
        "Chernoff's bound in kl",
        "fill in the step",
        Prove(statement(chernoff, given=moments, where=t < mu)),
    ),
    Exercise(
        "P3.4",
        "A loss on another scale",
        "fill in the step",
        Prove(statement(linear, given=loss(i, h) <= K, delta=delta, for_all=Q)),
    ),
    Exercise(
        "P3.5",
        "McAllester's bound from its moment",
        "fill in the step",
        Prove(
            statement(mcallester, given=[bounded, square_moment], delta=delta, for_all=Q),
            without=(
                "seeger-anytime",
                "seeger-adapted",
                "convex-comparator",
                "convex-comparator-extended",
            ),
        ),
    ),
)
