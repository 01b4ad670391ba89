"""The account of a proof in Markdown, as the outputs of a notebook."""

from collections.abc import Hashable, Iterable

from ..core.kernel import Theorem
from ..core.terms import Definition
from ..core.terms.shown import markdown
from ..proofs.record import Draft, Step
from ..proofs.steps.chains import Chain
from .account import Account, StepText, link_letter
from .cancelling import tidied, tidied_links
from .escaping import plain
from .formulas.latex import LatexPrinter
from .layout import LINE_WIDTH, lines, stacked
from .names import told_apart
from .paragraphs import MARKDOWN, fitted_markdown
from .prose import TYPESET, listed
from .reasons import by_number, took_calculus

_REASON_WIDTH = 9  # in ems, of a line of a chain
_DIV = '<div class="{}">\n\n{}\n\n</div>'


class Page(Account):
    """The steps of all the proofs in a notebook, numbered as they are shown."""

    markup = MARKDOWN

    def introduced(self) -> set[Hashable]:
        """A key for each step, event, symbol and sentence that the reader has seen."""
        return {*self.labels, *self.events, *self.known}

    def forget(self, keys: set[Hashable]) -> None:
        """Take back some of what was introduced, so that it is told again when it is needed."""
        self.labels = {key: label for key, label in self.labels.items() if key not in keys}
        self.events = {key: name for key, name in self.events.items() if key not in keys}
        self.known -= keys

    def reference(self, step: Step) -> str:
        return f"({self.labels[step.serial]})"

    def goal_name(self, proof: Draft) -> str:
        """A goal is named by its title, since a page may have several proofs under way."""
        return MARKDOWN.title(proof.title) if proof.title else super().goal_name(proof)

    def recalled(self, results: Iterable[Theorem]) -> list[str]:
        folds = []
        for result in results:
            if self.new([result.statement]):
                summary = f"What {plain(result.title or result.id or 'that result')} states"
                folds.append(MARKDOWN.fold("recall", summary, MARKDOWN.sentences(result.statement)))
        return folds

    def defining(self, definition: Definition) -> str:
        """A definition where it is made, and what the new names in its body stand for."""
        with told_apart(definition.generic):
            own, *others = TYPESET.glossary([definition.generic])
            rows = lines(definition.body, f"{LatexPrinter().show(definition.generic)} =")
        self.known.add(own)
        here = f"where {listed(notation)}." if (notation := self.new(others)) else ""
        return _DIV.format("pbsym-step", f"Define{MARKDOWN.display(stacked(rows))}{here}")

    def numbered(self, step: Step, text: StepText) -> str:
        formula = MARKDOWN.formula(tidied(step.claim), text.stop)
        return self._block(step, "pbsym-step", formula, text)

    def chained(self, chain: Chain, text: StepText, reasons: list[str]) -> str:
        start, *terms = tidied_links(chain.start, [link.claim for link in chain.links])
        signs = (rf"\quad {{}}{LatexPrinter.forms[link.claim.head]}" for link in chain.links)
        first, *cells = (
            rf"$\displaystyle {stacked(lines(term, lead, LINE_WIDTH - _REASON_WIDTH))}$"
            for term, lead in zip((start, *terms), ("", *signs), strict=True)
        )
        table = f"\n\n| {first} | |\n|:--|:--|\n"
        has_letters = any(map(took_calculus, chain.links))  # by which its arguments name the links
        for place, (cell, reason) in enumerate(zip(cells, reasons, strict=True)):
            letter = f"({link_letter(place)}) " if has_letters else ""
            table += f"| {cell} | ✓ {letter}{reason} |\n"
        return self._block(chain, "pbsym-step pbsym-steps", f"{table}\n", text)

    def _block(self, step: Step, classes: str, formula: str, text: StepText) -> str:
        number = f"**{self.reference(step)}** " if step.serial in self.labels else ""
        aside = f"<small>{text.aside}</small>" if text.aside else ""
        body = f"{number}✓ {text.opening}{formula}" + f"{text.ending} {aside}".strip()
        return _DIV.format(classes, "\n\n".join([body.strip(), *text.notes]))


class _Alone(Page):
    """One step by itself, for a reader who has been told nothing else."""

    def __init__(self, step: Step) -> None:
        super().__init__()
        self.shown = step
        # In a notebook, the steps keep the numbers that its cells gave them.
        if step.serial in NOTEBOOK.labels:
            self.labels.update(NOTEBOOK.labels)
        elif step.number is not None:
            self.labels[step.serial] = str(step.number)

    def reference(self, step: Step) -> str:
        is_labelled = step.serial in self.labels
        return super().reference(step) if is_labelled else plain(by_number(step, self.shown))


NOTEBOOK = Page()


@markdown.register
def _(step: Step) -> str:
    if isinstance(step, Chain) and not step.links:
        return markdown(step.start) or ""
    page = _Alone(step)
    text, setting = page.fork().step(step), page.setting(step)
    cited = any(link.theorem.cited for link in step.links)
    summary = "Its setting, and a lemma that it takes on trust" if cited else "Its setting"
    fold = MARKDOWN.fold("setting", summary, setting) if setting else ""
    return fitted_markdown(f"{text}\n\n{fold}".strip())
