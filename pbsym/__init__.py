"""pbsym machine-checks PAC-Bayes proofs, and turns them into notebooks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .printing import interactive as interactive  # first, since it guards the other imports
from . import language
from .core import terms as _terms
from .core.terms import *  # noqa: F403
from .language import *  # noqa: F403
from .proofs.proof import Proof
from .blocks.results import refused
from .proofs.record import Step
from .proofs.steps.chains import Chain
from .library import theorem
from .printing import cells, notebook, plain, refusals  # noqa: F401 (for displays)
from .printing.document import latex, to_latex
from .printing.slips import E as E  # in place of the plain one, to name a missing time
from .printing.table import table
from .core.kernel import Theorem
from .proofs.steps.classical import cauchy_schwarz, hoeffding_lemma
from .proofs.steps.pac_bayes import change_of_measure, pac_bayes

if TYPE_CHECKING:
    from .proofs.comparison import compare
    from .proofs.optimisation import optimise
    from .proofs.automation.symbolic import to_sympy
    from .deciding import decide
    from .deciding.constants import least_constant
    from .numerics.bounds import bound
    from .numerics.certificates import certificate

# These need numpy or the prover's search, which a proof may never call on.
_LAZY = {
    "compare": ".proofs.comparison",
    "optimise": ".proofs.optimisation",
    "to_sympy": ".proofs.automation.symbolic",
    "bound": ".numerics.bounds",
    "certificate": ".numerics.certificates",
    "decide": ".deciding",
    "least_constant": ".deciding.constants",
}

__all__ = [
    "Chain", "Proof", "Step", "Theorem", "bound", "cauchy_schwarz", "certificate",
    "change_of_measure", "compare", "decide", "hoeffding_lemma", "latex", "least_constant",
    "optimise", "pac_bayes", "refused", "table", "theorem", "to_latex", "to_sympy",
]  # fmt: skip
__all__ += _terms.__all__
__all__ += language.__all__


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'pbsym' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
