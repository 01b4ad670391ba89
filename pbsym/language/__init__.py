"""How symbols and statements are typed in. It is not trusted: the kernel checks what it builds."""

from .refusal import Refusal
from .statements import always as always, statement
from .symbols import (
    data_point, define, integer, measure, measures, pair, point, process, real, sample, step,
    vector,
)  # fmt: skip

# pbsym itself offers these.
__all__ = [
    "Refusal", "data_point", "define", "integer", "measure", "measures", "pair", "point", "process",
    "real", "sample", "statement", "step", "vector",
]  # fmt: skip
