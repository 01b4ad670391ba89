"""Exercises on the risk of a weighted majority vote."""

from ....blocks.notation import Q, h, i, lam
from ....core.terms import Eq, Every, data_law, exp, indicator
from ....language import data_point, define, integer, process, statement
from ...sheet import Exercise
from ...tasks import Line, Prove, Refute, WrongProof

loss = process("loss", i, h, known="iid", at_least=0, at_most=1, latex=r"\ell(#2, z_{#1})")
z, n = data_point("z"), integer("n", at_least=1)
D, W = data_law(z), define("W", (Q, z), Q(loss(z, h)), latex="W_{#1}(#2)")(Q, z)
vote = define("R_MV", (Q,), D(indicator(W >= 0.5)), latex=r"R_{\mathrm{MV}}(#1)")(Q)
R, T = define("R", (Q,), D(W))(Q), define("T", (Q,), D(W**2))(Q)

zero_one = Eq(loss(i, h) * (1 - loss(i, h)), 0)
independent = Every(lam, D(exp(lam * W)) <= exp(lam * R + lam**2 / (8 * n)))
jury = vote <= exp(-2 * n * (0.5 - R) ** 2)
c_bound = vote <= 1 - (1 - 2 * R) ** 2 / (1 - 4 * R + 4 * T)

EXERCISES = (
    Exercise(
        "P5.1",
        "The factor 2 is needed",
        "find a counterexample",
        Refute(statement(vote <= 1.9 * R, given=zero_one, where=R <= 0.25, for_all=Q)),
    ),
    Exercise(
        "P5.2",
        "Independent voters",
        "find the flaw",
        Refute(statement(vote <= 4 * R**2, for_all=Q)),
        WrongProof(
            (),
            (
                Line(
                    r"Wherever the vote errs, $W_Q(z) \ge \frac12$, and so $4W_Q(z)^2 \ge 1$.",
                    lambda proof, steps: proof.have(indicator(W >= 0.5) <= 4 * W**2),
                ),
                Line(
                    r"So $R_{\mathrm{MV}}(Q) \le 4T(Q)$, where $T(Q)$ is the probability that two "
                    r"voters drawn from $Q$ both err.",
                    lambda proof, steps: proof.have(vote <= 4 * T, by=proof.average(D, steps[0])),
                ),
                Line(
                    r"The two are drawn independently, and each errs with probability $R(Q)$. "
                    r"So $T(Q) \le R(Q)^2$.",
                    lambda proof, steps: proof.have(T <= R**2),
                ),
                Line(
                    r"Therefore $R_{\mathrm{MV}}(Q) \le 4R(Q)^2$.",
                    lambda proof, steps: proof.have(vote <= 4 * R**2, by=steps[1:]),
                ),
            ),
        ),
    ),
    Exercise(
        "P5.3",
        "The range of the tandem loss",
        "fill in the step",
        Prove(statement((R**2 <= T) & (T <= R), for_all=Q)),
    ),
    Exercise(
        "P5.4",
        "Condorcet's jury",
        "fill in the step",
        Prove(statement(jury, where=[independent, R < 0.5], for_all=Q)),
    ),
    Exercise(
        "P5.5",
        "The C-bound",
        "fill in the step",
        Prove(statement(c_bound, where=[R < 0.5, R**2 <= T], for_all=Q)),
    ),
)
