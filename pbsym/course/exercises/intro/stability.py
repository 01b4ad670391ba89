"""Exercises on replacing a point, and on McDiarmid's inequality."""

from ....blocks.notation import delta, h, i
from ....blocks.sample import D, Dt, R, S, emp_risk, loss, n, s, t, z
from ....core.terms import E, Eq, log, replaced, sqrt
from ....language import process, real, statement
from ...sheet import Exercise
from ...tasks import Line, Prove, Refute, WrongProof

F = process("F", s, known="fixed", at_least=0, at_most=1)
H = process("H", s, known="fixed", values="point")
c = real("c", above=0)

deviation, risk = F(S) - E(0, F(S)), E(0, R(H(S)))
differences = abs(F(s[:n]) - F(replaced(s[:n], i, z))) <= c
on_average = E(0, D(abs(F(S) - F(replaced(S, i, z))))) <= c
unbiased = Eq(risk, E(0, emp_risk(S, H(S))))
both_tails = abs(deviation) <= c * sqrt(n * log(2 / delta) / 2)
upper_tail = deviation <= c * sqrt(n * log(1 / delta) / 2)
hoeffding = emp_risk(S, h) <= E(0, emp_risk(S, h)) + sqrt(log(1 / delta) / (2 * n))

EXERCISES = (
    Exercise(
        "P7.1",
        "Both tails",
        "fill in the step",
        Prove(statement(both_tails, given=differences, delta=delta)),
    ),
    Exercise(
        "P7.2",
        "No learner overfits",
        "find the flaw",
        Refute(statement(unbiased)),
        WrongProof(
            (),
            (
                Line(
                    r"The true risk is the mean loss at a fresh point $z$.",
                    lambda proof, steps: proof.have(Eq(risk, E(0, D(loss(z, H(S)))))),
                ),
                Line(
                    r"The point $z_i$ has the same law as $z$, so the loss of $H(z_{1:n})$ has the "
                    r"same mean there.",
                    lambda proof, steps: proof.exchange(
                        Eq(risk, E(0, loss(i, H(S)))), i, where=i <= n
                    ),
                ),
                Line(
                    r"The mean over $i$ gives the empirical risk.",
                    lambda proof, steps: proof.have(unbiased, by=proof.sum(i, n, steps[1])),
                ),
            ),
        ),
    ),
    Exercise(
        "P7.3",
        "The variance, from two samples",
        "fill in the step",
        Prove(statement(Eq(E(0, deviation**2), E(0, Dt((F(S) - F(t[:n])) ** 2)) / 2))),
    ),
    Exercise(
        "P7.4",
        "Small differences on average",
        "find a counterexample",
        Refute(statement(upper_tail, given=on_average, delta=delta)),
    ),
    Exercise(
        "P7.5",
        "Hoeffding's inequality again",
        "fill in the step",
        Prove(statement(hoeffding, delta=delta)),
    ),
)
