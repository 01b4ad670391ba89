"""Theorems and their proofs as LaTeX source, for amsmath, amssymb and amsthm."""

from collections.abc import Hashable, Iterable
from typing import Literal
from zlib import crc32

from .. import library
from ..blocks.results import TrustedRule
from ..core.kernel import Theorem
from ..core.terms import Definition, Statement, Symbol
from ..core.terms.nodes import Node
from ..proofs.proof import Proof
from ..proofs.record import Step, record_of
from ..proofs.steps.chains import Chain
from .account import Account, StepText, link_letter
from .boxes import width
from .cancelling import tidied, tidied_links
from .formulas.latex import LatexPrinter
from .formulas.spelling import as_text, portable
from .layout import LINE_WIDTH, fitted, lines
from .names import told_apart
from .paragraphs import LATEX, is_numbered
from .prose import TYPESET

Result = Theorem | Proof | TrustedRule | str
Lemmas = Literal["proved", "stated", "named"]

_SHORT_START = 10  # in ems: a chain that starts on no more keeps its first link on that line
_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,amsthm}
\usepackage[margin=2.5cm]{geometry}
\newtheorem{theorem}{Theorem}
\newtheorem{lemma}[theorem]{Lemma}
\allowdisplaybreaks
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt plus 2pt}
\sloppy
\begin{document}
"""


def latex(node: Node | Symbol | Definition | Statement | Theorem | Step) -> str:
    """A formula as LaTeX mathematics, on one line; a theorem or a step as a paragraph of LaTeX."""
    if isinstance(node, Node):
        return LatexPrinter().show(node)
    if isinstance(node, Symbol):
        return latex(node.generic)
    if isinstance(node, Definition):
        return f"{latex(node.generic)} = {latex(node.body)}"
    if isinstance(node, Statement):
        return _fitted(LATEX.statement(node))
    if isinstance(node, Step):
        return latex(node.theorem)
    if isinstance(node, Theorem):
        return _fitted("\n\n".join([LATEX.statement(node.statement), *LATEX.cited(node)]))
    raise TypeError(f"latex takes a formula, a statement, a step or a theorem, not {node!r}")


def _fitted(source: str) -> str:
    """Source for plain pdflatex, in which a formula too wide for a sentence is displayed."""
    return portable(fitted(source, LATEX.display))


def to_latex(
    result: Result | Iterable[Result],
    *,
    standalone: bool = True,
    lemmas: Lemmas | None = None,
    title: str | None = None,
) -> str:
    """Finished theorems with their proofs, as LaTeX. One of the library may be given by its id.

    The results that they rest on come first, each once. With `lemmas="stated"` these have no
    proofs, and with `lemmas="named"` they are left out, unless they have no id to be found by.

    With `standalone` it is a whole document, which may have a `title`. Otherwise it is only theorem
    and proof environments, for a document of your own, and by default the lemmas are only named.
    """
    lemmas = lemmas or ("proved" if standalone else "named")
    if lemmas not in ("proved", "stated", "named"):
        raise ValueError(f"lemmas is 'proved', 'stated' or 'named', and not {lemmas!r}")
    several = isinstance(result, Iterable) and not isinstance(result, str)
    wanted = [_theorem(each) for each in (result if several else [result])]  # pyright: ignore
    if not wanted:
        raise ValueError("there is no result to export")
    order = _in_order(wanted, lemmas)
    unnamed = [theorem for theorem in order if lemmas == "named" and theorem.id is None]
    proved = order if lemmas == "proved" else [t for t in order if t in wanted or t in unnamed]
    # Two exports may be pasted into one document, so their labels differ.
    paper = Paper(f"pb{crc32(repr(wanted).encode()):x}", standalone)
    conventions = paper.conventions(order, proved)
    parts = [paper.result(t, with_proof=t in proved, is_main=t in wanted) for t in order]
    if not standalone:
        return _fitted("\n".join([*parts, conventions]))
    heading = f"\\begin{{center}}\\Large {as_text(title)}\\end{{center}}\n\n" if title else ""
    body = _fitted(heading + conventions + "\n".join(parts))
    return f"{_PREAMBLE}\n{body}\n\\end{{document}}\n"


def _theorem(result: Result) -> Theorem:
    found = library.theorem(result) if isinstance(result, str) else result
    theorem = found.theorem if isinstance(found, Proof | TrustedRule) else found
    if not isinstance(theorem, Theorem) or not (record_of(theorem) or _rule(theorem)):
        raise ValueError("only a theorem that Proof.qed has finished can be exported")
    return _original(theorem)


def _rule(theorem: Theorem) -> TrustedRule | None:
    """The rule of the kernel that the library shows by this theorem. It has no proof in pbsym."""
    result = library.result(id) if (id := library.id_of(theorem)) else None
    return result if isinstance(result, TrustedRule) else None


def _original(theorem: Theorem) -> Theorem:
    """The theorem, or if it has no name, the earlier result that it only repeats."""
    record = None if theorem.title or theorem.id else record_of(theorem)
    repeated = (r for r in (record.results if record else ()) if r.statement == theorem.statement)
    return next(repeated, theorem)


def _identity(result: Theorem) -> Hashable:
    """A key that is the same for a library result and for the copy that running its file makes."""
    return result.id, result.title, result.statement


def _in_order(wanted: list[Theorem], lemmas: Lemmas) -> list[Theorem]:
    """The results of a document, each after those that it rests on, and no statement twice."""
    found: dict[object, Theorem] = {}

    def add(theorem: Theorem) -> None:
        if (name := _identity(theorem)) in found:
            return
        theorem = own.get(name, theorem)
        record = record_of(theorem)
        if record and (name in own or lemmas != "stated"):
            for lemma in record.results:
                if lemmas != "named" or lemma.id is None or _identity(lemma) in own:
                    add(lemma)
        found[name] = theorem

    own = {_identity(theorem): theorem for theorem in wanted}
    for theorem in wanted:
        add(theorem)
    return list(found.values())


def _steps(theorem: Theorem) -> list[Step]:
    record = record_of(theorem)
    return [part for line in record.steps for part in line.parts()] if record else []


class Paper(Account):
    """The results of one document, with the steps of their proofs as numbered equations."""

    markup = LATEX

    def __init__(self, prefix: str, standalone: bool) -> None:
        super().__init__()
        self.prefix, self.standalone = prefix, standalone  # Each label starts with the prefix.
        self.headings: dict[Hashable, str] = {}  # how to cite each result that has been set
        self.standing: list[str] = []  # the conventions that open the document

    def conventions(self, stated: list[Theorem], proved: list[Theorem]) -> str:
        """One paragraph with the usual conventions of the whole document."""
        parts = [t.statement for t in stated] + [s.displayed for t in proved for s in _steps(t)]
        self.standing = [text for s in parts for text in TYPESET.conventions(s, unusual=False)]
        text = " ".join(dict.fromkeys(self.standing))
        return text and LATEX.fold("conventions", "Conventions", text) + "\n\n"

    def result(self, theorem: Theorem, with_proof: bool, is_main: bool) -> str:
        """A theorem or a lemma, and its proof. A title that is a number in a paper is kept."""
        name, number = (_rule(theorem) or theorem).title or theorem.id, len(self.headings) + 1
        if name and is_numbered(name) and self.standalone:
            environment, heading = f"result{number}", as_text(name)
            opening = f"\\newtheorem*{{{environment}}}{{{heading}}}\n\\begin{{{environment}}}"
        else:
            environment = "lemma" if self.standalone and not is_main else "theorem"
            label, note = f"{self.prefix}:result{number}", f"[{{{as_text(name)}}}]" if name else ""
            heading = rf"{environment.capitalize()}~\ref{{{label}}}"
            opening = rf"\begin{{{environment}}}{note}\label{{{label}}}"
        self.headings[_identity(theorem)] = heading
        steps = (step.displayed.parts for step in _steps(theorem) if with_proof and not step.outer)
        with told_apart(*theorem.statement.parts, lines=steps):
            text = f"{opening}\n{LATEX.sentences(theorem.statement)}\n\\end{{{environment}}}\n"
            rest = [self._proof(theorem)] if with_proof else LATEX.cited(theorem)
        return "\n".join([text, *rest])

    def _proof(self, theorem: Theorem) -> str:
        """A proof may cite the steps of earlier ones, but it introduces its own notation."""
        if (record := record_of(theorem)) is None or _rule(theorem):
            return "This is a trusted rule of pbsym. Its manual proves it, under Semantics.\n"
        self.known = set(self.standing)
        self.learn(theorem.statement)
        body = "\n\n".join([*self.new(LATEX.cited(theorem)), *self.conclusion(record)])
        return f"\\begin{{proof}}\n{body}\n\\end{{proof}}\n"

    def _label(self, step: Step) -> str:
        return rf"\label{{{self.prefix}:{self.labels[step.serial]}}}"

    def reference(self, step: Step) -> str:
        return rf"\eqref{{{self.prefix}:{self.labels[step.serial]}}}"

    def title(self, result: Theorem) -> str:
        return self.headings.get(_identity(result)) or super().title(result)

    def numbered(self, step: Step, text: StepText) -> str:
        def equation(formula: str) -> str:
            return f"\n\\begin{{equation}}{self._label(step)}\n{formula}\n\\end{{equation}}\n"

        told = text.opening + LATEX.formula(tidied(step.claim), text.stop, equation)
        return "\n".join(filter(None, [told.rstrip(), text.ending, text.aside, *text.notes]))

    def chained(self, chain: Chain, text: StepText, reasons: list[str]) -> str:
        start, *terms = tidied_links(chain.start, [link.claim for link in chain.links])
        rows, lead, indent = [], LatexPrinter().show(start), ""
        if width(lead) > _SHORT_START:
            rows, lead, indent = [f"&{row}" for row in lines(start)], "", r"\quad "
        for place, (link, term) in enumerate(zip(chain.links, terms, strict=True)):
            letter, sign = link_letter(place), LatexPrinter.forms[link.claim.head]
            first, *rest = lines(term, limit=LINE_WIDTH - 3 - width(lead))
            marked = rf"\overset{{\text{{({letter})}}}}{{{sign}}}"
            rows.append(f"{'' if place else lead}&{indent}{{}}{marked} {first}")
            rows += [rf"&{indent}\quad {row}" for row in rest]
        body = " \\notag\\\\\n".join(rows) + text.stop + self._label(chain)
        why = "; ".join(f"({link_letter(n)})~{reason}" for n, reason in enumerate(reasons))
        formula = f"\\begin{{align}}\n{body}\n\\end{{align}}"
        why = why.removesuffix(".")  # The last reason may end on "i.i.d.".
        parts = [text.opening, formula, text.ending, f"Reasons: {why}.", text.aside]
        return "\n".join(filter(None, [*parts, *text.notes]))
