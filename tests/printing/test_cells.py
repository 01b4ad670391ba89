"""A notebook's cell shows all the mathematics that it did, once, in order and with numbers."""

import gc
import re
import sys
from pathlib import Path

import jupytext
import pytest
from IPython.core.interactiveshell import InteractiveShell
from test_export import formula_of, signs
from traitlets.config import Config

from pbsym import Eq, Finite, Implies, Sum, latex, library, log, process, real, sqrt
from pbsym.blocks.notation import i, m
from pbsym.library.announcements import listening
from pbsym.printing.cancelling import tidied
from pbsym.printing.cells import MAX_SHOWN, watch
from pbsym.printing.names import told_apart
from pbsym.printing.page import Page
from pbsym.printing.reasons import because
from pbsym.proofs.record import record_of

DERIVATIONS = sorted((Path(__file__).parents[2] / "derivations").glob("[a-z]*.py"))
START = """
from pbsym import *
from pbsym.blocks.notation import P, Q, delta, h, i, lam, m
x, y = real("x"), real("y", above=0)
proof = Proof()
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a cell as a kernel would, and gives the Markdown of all its outputs."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    config = Config({"HistoryManager": {"enabled": False}})
    shell, outputs = InteractiveShell(config=config, ipython_dir=str(tmp_path)), []
    shell.display_pub.publish = lambda data, *_, **__: outputs.append(data)
    shell.displayhook.write_format_data = lambda data, *_: outputs.append(data)

    def run(source, cell=None):
        outputs.clear()
        run.failed = not shell.run_cell(source, store_history=True, cell_id=cell).success
        return "\n\n".join(data.get("text/markdown", data["text/plain"]) for data in outputs)

    run.page = Page()
    with watch(shell, run.page):
        yield run


def numbers(shown):
    return re.findall(r"\*\*\(([\d.]+)\)\*\*", shown)


def test_a_cell_shows_its_definitions_and_steps_in_order_and_its_value_once(run):
    assert run(START) == ""
    shown = run(
        "w = define('w', (x,), x**2)\n"
        "square = proof.have(w(x) >= 0, 'a square is nonnegative')\n"
        "proof.use(square, x=y + 1)\n"
        "proof.chain(w(x) + 2).ge(2, by=square).ge(1)"
    )
    parts = [
        "w(x) = x^{2}",
        "Since a square is nonnegative",
        "From (1) (with $x := y + 1$)",
        "from (1) |",
    ]
    places = [shown.index(part) for part in parts]
    assert places == sorted(places) and numbers(shown) == ["1", "2", "3"]
    assert numbers(run("square")) == ["1"]
    assert run("proof.have(x**4 >= 0)\n6 * 7").endswith("</div>\n\n42")


def test_a_cell_shows_nothing_that_the_library_did_for_it(run):
    run(START)
    assert (
        run("t = theorem('lemma-1.3')\nc = compare(2 * y, 1 + y**2)\nbest = optimise(1 / y + y, y)")
        == ""
    )
    assert numbers(run("proof.have(KL(Q, P) + 1 >= 0, where=Finite(KL(Q, P)))")) == ["1"]
    assert run("proof.have(x**2 >= 0);") == ""


def test_a_lemma_that_is_derived_during_a_step_is_not_shown(run, monkeypatch):
    monkeypatch.setattr(library.results, "_results", {})
    monkeypatch.setattr(library.results, "_paused", {})
    run(START)
    assert numbers(run("change_of_measure(proof, process('f', h, known='fixed')(h))")) == ["1"]


def test_a_reason_keeps_its_abbreviation_and_does_not_repeat_a_title(run):
    run(START)
    assert "are i.i.d., " in run("proof.have(x**2 >= 0, 'the data are i.i.d.')")
    run("square = Proof(statement(exp(x) >= 1 + x, for_all=x), title='Tangent')")
    run("tangent = square.qed(square.have(exp(x) >= 1 + x))")
    shown = run("proof.have(exp(x) >= x, 'Tangent', by=tangent)")
    assert "From “Tangent”, for all" in shown


def test_a_step_that_was_kept_quiet_is_shown_before_one_that_uses_it(run):
    run(START + "square = proof.have(x**2 >= 0, 'a square');")
    shown = run("proof.use(square, x=y)")
    assert numbers(shown) == ["1", "2"] and "A square" in shown and "From (1)" in shown


def test_steps_on_finiteness_are_folded_into_one_line(run):
    run(START)
    shown = run("a = proof.have(Finite(log(y)))\nb = proof.have(Finite(1 / y))")
    assert shown.startswith(
        '<details class="pbsym-finite"><summary><small>Finite or defined: (1) and (2)'
    )


def test_a_step_says_whose_averages_must_be_finite(run):
    run(
        START + "f, g = (process(name, h, known='fixed', at_least=0) for name in 'fg')\n"
        "goal = statement(Q(f(h)) <= Q(f(h) + g(h)) + 1, for_all=Q)\n"
        "mine = Proof(goal, title='Lemma 9.9')"
    )
    assert "the averages in Lemma 9.9 are finite" in run("mine.have(Q(f(h)) >= 0)")
    shown = run("half = mine.average(Q, f(h) / 2 <= f(h) + g(h))")
    assert re.search("provided that the averages (here and )?in Lemma 9.9 are finite", shown)
    assert r"as $\frac{f(h)}{2} \le f(h) + g(h)$ at each point" in shown
    assert "provided" not in run("mine.have(f(h) + g(h) >= 0)")


def test_a_proof_in_one_cell_states_its_theorem_once_and_first(run):
    run(START)
    shown = run(
        "mine = Proof(statement(x**2 + 1 >= 0, for_all=x), title='Mine')\n"
        "mine.qed(mine.have(x**2 >= 0))"
    )
    assert shown.startswith("**Mine** (proved ✓)") and shown.count("**Mine**") == 1
    assert shown.endswith("The statement follows from (1) by algebra.")


def test_a_cell_that_is_run_again_shows_the_same(run):
    run(
        START + "X = process('X', i, known='iid', at_least=0)\nproof = Proof(given=E(0, X(1)) <= 1)"
    )
    cell = "proof.markov(proof.have(E(0, X(1)) <= 1), delta)"
    first = run(cell, "a")
    assert "an i.i.d." in first and "Assume that" in first and "of probability at least" in first
    assert run(cell, "a") == first


def test_the_number_of_a_freed_step_is_not_given_again(run):
    run(START)
    assert numbers(run("step = Proof().have(x**2 >= 0)"))[0] == "1"
    run("del step")
    gc.collect()
    assert numbers(run("proof.have(y**3 > 0)"))[0] == "2"


def test_a_failing_cell_shows_what_it_had_done_and_a_loop_is_cut_short(run):
    run(START)
    assert numbers(run("proof.have(x**2 >= 0)\nproof.have(x >= 0)"))[0] == "1" and run.failed
    shown = run(f"for n in range({MAX_SHOWN + 3}): define('w', (), x + n)")
    assert shown.endswith("3 more are not shown. End a cell on one to see it.")


@pytest.mark.parametrize(
    "path",
    [pytest.param(p, marks=() if p.stem == "maurer" else pytest.mark.slow) for p in DERIVATIONS],
    ids=lambda path: path.stem,
)
def test_a_page_has_each_step_of_the_record_and_cites_each_that_it_uses(run, path):
    made, outputs = [], []
    with listening(lambda value, caller: made.append((value, caller.f_globals["__name__"]))):
        for cell in jupytext.read(path, fmt="py:percent").cells:
            if cell.cell_type == "code":
                outputs.append(run(cell.source))
                assert not run.failed
    text, labels = "\n\n".join(outputs), run.page.labels
    _, *parts = re.split(r"\*\*\((\d+)\)\*\*", text)
    blocks = dict(zip(parts[::2], parts[1::2], strict=True))
    results = [v for v, module in made if module == "__main__" and library.kind(v) == "proved"]
    for step in (step for result in results for step in record_of(result).steps):
        block = blocks[labels[step.serial]]
        with told_apart(*step.displayed.parts):
            assert formula_of(step) in signs(block)
        assert all(f"({labels[used.serial]})" in block for used in step.used)
    assert not re.search("steps? above|earlier step", text)


@pytest.mark.parametrize(
    ("why", "phrase"),
    [
        ("", "from (1)"),
        ("taking logs", "from (1), taking logs"),
        ("Hoeffding's lemma", "from (1), by Hoeffding's lemma"),
        ("the tangent line", "from (1), by the tangent line"),
        ("exp is convex", "from (1), since exp is convex"),
        ("the cost cancels", "the cost cancels: from (1)"),
        ("at most one arm is played", "from (1), since at most one arm is played"),
    ],
)
def test_a_reason_takes_its_place_in_a_sentence(why, phrase):
    assert because(why, ["(1)"], str) == phrase


x, X = real("x"), process("X", i, known="adapted")


@pytest.mark.parametrize(
    ("claim", "shown"),
    [
        (x**2 >= x - log(2 * sqrt(m)) + log(2 * sqrt(m)), r"x^{2} \ge x"),
        (X(m + 1 - 1) <= 1 - (1 - x), r"X_{m} \le x"),
        (Sum(i, 0, X(i)) + x * log(1) + x <= x * -2, r"x \le -2\,x"),
        (x - (x**2 - 1) <= 2, r"x - \left(x^{2} - 1\right) \le 2"),
        (Eq(x + m - m, x), "x + m - m = x"),
        (Implies(log(x) - log(x) <= 0, x > 0), None),
        (Finite(log(x) - log(x)), None),
    ],
    ids=str,
)
def test_what_cancels_at_sight_is_left_out_unless_it_matters(claim, shown):
    assert latex(tidied(claim)) == (shown or latex(claim))
