"""The language of terms, measures and claims. This package is trusted."""

from .conditions import Finite
from .definitions import Definition as Definition
from .formulas import (
    KL, Continuous, Convex, Drawn, E, Eq, Every, HasPoints, Implies, Ne, Product, Sum,
    Supermartingale, density, indicator,
)  # fmt: skip
from .functions import Max, Min, Phi, ceiling, cosh, exp, floor, log, sqrt, xlogx
from .bernoulli import kl, kl_lower, kl_upper
from .distributions.data import data_law
from .distributions.dirac import dirac
from .distributions.independent import independent
from .distributions.marginal import marginal
from .distributions.normal import normal
from .distributions.product import product
from .distributions.tilt import tilt
from .distributions.uniform import uniform
from .nodes import Claim, Measure, Symbol as Symbol, Term
from .samples import exchanged, observed, replaced, spliced
from .statements import Statement

# pbsym itself offers these.
__all__ = [
    "Claim", "Continuous", "Convex", "Drawn", "E", "Eq", "Every", "Finite", "HasPoints", "Implies",
    "KL", "Max", "Measure", "Min", "Ne", "Phi", "Product", "Statement", "Sum", "Supermartingale",
    "Term", "ceiling", "cosh", "data_law", "density", "dirac", "exchanged", "exp", "floor",
    "independent", "indicator", "kl", "kl_lower", "kl_upper", "log", "marginal", "normal",
    "observed", "product", "replaced", "spliced", "sqrt", "tilt", "uniform", "xlogx",
]  # fmt: skip
