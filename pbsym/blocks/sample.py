"""A sample of n points as one object, with fresh points and samples, and a loss in [0, 1]."""

from ..core.terms import Sum, data_law, observed
from ..language import data_point, define, integer, process, sample
from .notation import h, i, k

__all__ = ["D", "Ds", "Dt", "R", "S", "emp_risk", "loss", "n", "s", "t", "z"]

n = integer("n", at_least=1)
S = observed(n)

z, s, t = data_point("z"), sample("s"), sample("t")
D, Ds, Dt = data_law(z), data_law(s), data_law(t)

# The range is declared, since a hypothesis would not cover a fresh point.
loss = process("loss", i, h, known="iid", at_least=0, at_most=1, latex=r"\ell(#2, z_{#1})")

R = define("R", (h,), D(loss(z, h)))
emp_risk = define("r", (s, h), 1 / n * Sum(k, n, loss(s[k], h)), latex="r(#2, #1)")
