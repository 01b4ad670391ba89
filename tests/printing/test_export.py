"""An export is a proof as an appendix has it: whole, in order, and within its margins."""

import re
import shutil
import subprocess

import pytest
from test_typesetting import LONG, awkward_theorem

from pbsym import (
    KL,
    Proof,
    Sum,
    exp,
    library,
    log,
    process,
    real,
    sqrt,
    statement,
    theorem,
    to_latex,
)
from pbsym.blocks.notation import P, Q, h, i, m
from pbsym.cli import main
from pbsym.printing.cancelling import tidied, tidied_links
from pbsym.printing.layout import lines
from pbsym.proofs.record import record_of
from pbsym.proofs.steps.chains import Chain

x, y = real("x"), real("y")
SCRIPT = """
from pbsym import *
x = real("x")
proof = Proof(statement(x**2 + 1 >= 0, for_all=x), title="Mine")
print("noise")
proof.qed(proof.have(x**2 >= 0, "a square is nonnegative"))
theorem("lemma-1.1")
"""


def theorems():
    kinds = {id: library.kind(library.result(id)) for id in library.ids()}
    return [id for id, kind in kinds.items() if kind in ("proved", "trusted")]


def signs(latex):
    """What is left of some LaTeX, however it is broken into lines and its names are set."""
    latex = re.sub(
        r"\\(left|right|bigg?[lr]|quad|times|notag|begin|end|math[a-z]+)|aligned", "", latex
    )
    latex = re.sub(r"\\sqrt|\^\{1/2\}|[()]", "", latex)  # A root that is broken becomes a power.
    return re.sub(r"\\[,\\]|[\s{}&]", "", latex)


def formula_of(step):
    """The last line of what a step shows."""
    if isinstance(step, Chain):
        return signs(lines(tidied_links(step.start, [k.claim for k in step.links])[-1])[-1])
    claim = tidied(step.claim)
    return signs(lines(claim.args[1] if claim.head == "supermartingale" else claim)[-1])


def equations(text):
    """Each numbered equation by its label, with the words of its paragraph before and after it."""
    found = re.finditer(r"\\begin\{(equation|align)\}(.*?)\\end\{\1\}", text, re.S)
    return {re.search(r"\\label\{(.*?)\}", each[2])[1]: each for each in found}


# The whole library takes long. These are the paper's results, and some long proofs.
QUICK = ("lemma-", "thm-", "eq-", "seeger", "maurer")


@pytest.mark.parametrize(
    "id",
    [
        pytest.param(id, marks=() if id.startswith(QUICK) else pytest.mark.slow)
        for id in library.ids()
    ],
)
def test_an_export_has_each_step_of_the_record_and_cites_each_that_it_uses(id):
    if (kind := library.kind(library.result(id))) != "proved":
        pytest.skip(f"it is {kind}, so it has no proof")
    record, text = record_of(theorem(id)), to_latex(id, lemmas="stated")
    shown = equations(text)
    assert set(re.findall(r"\\eqref\{(.*?)\}", text)) <= set(shown)
    labels = [label for label in shown if "." not in label]
    assert len(labels) == len(record.steps)
    label = dict(zip(record.steps, labels, strict=True))
    for step in record.steps:
        equation = shown[label[step]]
        has_namesake = "mathtt" in equation[2]  # and so is not spelt as it would be alone
        assert has_namesake or formula_of(step) in signs(equation[2])
        start, end = text.rfind("\n\n", 0, equation.start()), text.find("\n\n", equation.end())
        assert all(rf"\eqref{{{label[used]}}}" in text[start:end] for used in step.used)
        if step.displayed.guards:
            assert "provided that" in text[equation.end() : end]
    closing = text[text.rindex("The statement ") :]
    assert all(rf"\eqref{{{label[used]}}}" in closing for used in record.last.used)
    assert text.count(r"\begin{proof}") == 1
    assert not re.search("steps? above|earlier step", text)


def test_lemmas_come_first_and_once():
    text = to_latex(["seeger", "maurer-anytime", "seeger"])
    headings = re.findall(r"\\begin\{(\w+)\}\[\{(.*?)\}\]", text)
    assert len(set(headings)) == len(headings) == text.count(r"\begin{proof}")
    assert headings[0] == ("lemma", "Maurer's lemma, without independence")
    assert ("theorem", "Maurer's lemma for all sample sizes") in headings[1:-1]
    assert headings[-1] == ("theorem", "Seeger's bound")
    assert re.search(r"The statement is Lemma~\\ref\{\S+\}, at one \$m\$", text)


def test_a_fragment_needs_only_a_theorem_environment_and_has_its_own_labels():
    first, second = (to_latex(id, standalone=False) for id in ("thm-2.3", "eq-4"))
    assert first.startswith(r"\begin{theorem}") and first.count(r"\begin{theorem}") == 1
    assert "newtheorem" not in first and "From Theorem 2.1 (with" in first
    assert set(equations(first)).isdisjoint(equations(second))


def test_an_event_and_its_probability_are_stated_once():
    proof = to_latex("thm-2.3", lemmas="named").partition(r"\begin{proof}")[2]
    assert proof.count("probability") == 1 < proof.count(r"\mathcal{E}_{1}")


def test_a_union_names_its_event_and_an_instance_the_hypotheses_that_it_meets():
    assert r"$\mathcal{E}_{3} = \mathcal{E}_{1} \cap \mathcal{E}_{2}$" in to_latex(
        "thm-2.1", lemmas="named"
    )
    assert r"needs that $\mathbb{E}_{i - 1}\left[X_{i}(h)\right] = 0$" in to_latex(
        "thm-2.3", lemmas="named"
    )


def test_a_side_condition_is_named_with_the_step_that_gave_it():
    text = to_latex("thm-2.3", lemmas="named")
    risk = re.escape(r"$\mathbb{E}\left[\ell(h, z_{1})\right]$")
    assert re.search(rf"The terms of \\eqref\S+:1}} are defined, so {risk} is finite", text)


def test_a_trusted_rule_is_not_proved_from_itself():
    text = to_latex("lemma-1.2")
    assert "trusted rule" in text and r"\begin{proof}" not in text


def test_a_step_within_an_unfinished_chain_cites_only_its_earlier_links():
    proof = Proof(statement(exp(x) + 1 >= 1 + x, for_all=x))
    start = proof.chain(exp(x) + 1).ge(exp(x))
    between = proof.have(exp(x) + 1 >= x, by=start.links[0])
    text = to_latex(proof.qed(start.ge(1 + x), between))
    assert r"From the first link of \eqref" in text


def test_an_inequality_that_took_calculus_has_its_argument():
    proof = Proof(statement(exp(x) >= 1 + x + x**2 / 2 + x**3 / 6, for_all=x))
    assert "derivative" in to_latex(proof.qed())
    assert "derivative" in to_latex(proof.qed(proof.have(proof.goal.claim & (x**2 >= 0))))


@pytest.mark.parametrize(
    ("wrong", "message"),
    [("thm-23", "thm-2.3"), ("printed-eq-8", "not a theorem"), ([], "no result"), (x <= x, "qed")],
    ids=str,
)
def test_what_is_no_theorem_is_refused(wrong, message):
    with pytest.raises(ValueError, match=message):
        to_latex(wrong)


def test_the_command_takes_ids_and_files(tmp_path, capsys, run_python):
    (script := tmp_path / "mine.py").write_text(SCRIPT)
    notes = tmp_path / "notes.tex"
    run_python("-m", "pbsym", "export", "lemma-1.2", str(script), "--output", str(notes))
    text = notes.read_text(encoding="utf-8")
    assert text.index("Lemma 1.2") < text.index("Mine") < text.index("ince a square is nonnegative")
    assert "Lemma 1.1" not in text and "noise" not in text
    assert main(["export", "lemma-1.2"]) == 0 and capsys.readouterr().out == to_latex("lemma-1.2")


def test_the_command_loses_nothing_on_a_slip(tmp_path, capsys):
    (script := tmp_path / "mine.py").write_text(SCRIPT)
    for arguments, cause in [
        (["lemma-1.2", "--output", str(script)], "mine.tex"),
        (["lemma-1.2", "--output", str(tmp_path / "none" / "a.tex")], "cannot be written"),
        (["lemma-12"], "lemma-1.2"),
        (["printed-eq-8"], "not a theorem"),
    ]:
        assert main(["export", *arguments]) == 2 and cause in capsys.readouterr().err
    assert script.read_text() == SCRIPT


def long_statements():
    """Statements of three lines and more, with no definition to shorten them."""
    X = process("X", i, h, known="adapted", at_least=0, at_most=1)
    inner = sum((X(i, h) / n * log(n + X(i, h) / m) for n in range(2, 16)), X(i, h))
    for term, for_all in [
        (Q(Sum(i, m, inner)) + KL(Q, P), (m, Q)),
        (sqrt((1 + abs(LONG)) / (2 + abs(LONG))), ()),
        (exp(abs(LONG) / m), ()),
    ]:
        proof = Proof(statement(term <= term + 1, where=term <= LONG, for_all=for_all))
        yield proof.qed(proof.chain(term).le(term + 1, "it is " + "very " * 40 + "plain"))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("paper", ["letterpaper", "a4paper"])
def test_every_export_compiles_and_fits_the_page(tmp_path, paper):
    results = [*theorems(), awkward_theorem()[0], *long_statements()]
    alone = (to_latex(result, standalone=False, lemmas="stated") for result in results)
    for name, document in {
        "together": to_latex(results, title="All & sundry"),
        "alone": to_latex("lemma-1.2").replace(
            r"\end{document}", "\n".join(alone) + r"\end{document}"
        ),
    }.items():
        document = document.replace("[margin=", f"[{paper},margin=")
        (tmp_path / f"{name}.tex").write_text(document, encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", f"{name}.tex"]
        for _ in range(2):
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="latin-1")
            assert done.returncode == 0, done.stdout[-2000:]
        assert not re.search("undefined|multiply.defined", done.stdout)
        overflows = re.findall(r"Overfull \\hbox \((.*?)pt.*?(lines? [\d-]+)", done.stdout)
        assert [found for found in overflows if float(found[0]) > 10] == []
