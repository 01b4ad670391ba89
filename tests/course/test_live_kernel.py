"""A real kernel gives the marks that `pbsym grade` gives, short errors, and survives interrupts."""

import json
import re

import pytest
from jupyter_client.manager import start_new_kernel
from other_answers import OTHER_ANSWERS

from pbsym.course.copies import cells_of
from pbsym.course.exercises import exercises
from pbsym.course.outline import labelled
from pbsym.course.tasks import Improve, Prove

PROOFS = [found for found in exercises() if isinstance(found.task, Prove | Improve)]
SETUP = """\
from pbsym import *
from pbsym.blocks.martingale import M, X
from pbsym.blocks.notation import P, Q, delta, h, i, lam, m
from pbsym.course import mark, start
from pbsym.finite import Model
"""
GIVEN = """\
proof, Y = start("1.1"), process("Y", m, known="adapted")
light_tail = proof.hypothesis(E(0, exp(lam * Y(m))) <= exp(lam**2 * m / 2))
"""
ANSWER = 'mark("1.1", proof.markov(light_tail, delta))'
LINE = """\
proof = start("2.1")
one_step = proof.have(E(i - 1, exp(lam * X(i, h) - lam**2 / 2)) <= 1)
fortune = proof.supermartingale(exp(lam * M(m, h) - lam**2 * m / 2), m, by=one_step)
mark("2.1", proof.ville(fortune, delta))
"""
# Each way of working, and whether it solves Exercise 1.1.
HABITS = {
    "figure's names": ([("import numpy as np", ["figure"]), f"np.ones(1)\n{ANSWER}"], True),
    "in a figure": ([(ANSWER, ["figure"])], True),
    "underscore": (["proof.markov(light_tail, delta)", 'mark("1.1", _)'], True),
    "leading space": ([f" {ANSWER}"], True),
    "prompt": ([f">>> {ANSWER}"], True),
    "asking": ([f"proof.mar*?\nproof.markov?\nhelp(Proof)\n{ANSWER}"], True),
    "automagic": (["pwd", f"assert _\n{ANSWER}"], True),
    "shell line": ([f"!echo a \\\n  b\n{ANSWER}"], True),
    "await": ([f"import asyncio\nawait asyncio.sleep(0)\n{ANSWER}"], True),
    "get_ipython": ([f"get_ipython().run_line_magic('precision', '3')\n{ANSWER}"], True),
    "timed": ([f"%%time\n{ANSWER}"], True),
    "exit": (["import sys; sys.exit()", ANSWER], True),
    "unknown magic": ([f"%nonsense\n{ANSWER}"], False),
    "below an error": ([f"1 / 0\n{ANSWER}"], False),
    "overwritten": (["delta = 0.009", ANSWER], False),
}


class Kernel:
    def __init__(self):
        self.manager, self.client = start_new_kernel(extra_arguments=["--log-level=ERROR"])

    def run(self, code):
        """What a cell shows: the text of its values, its output and its error."""
        shown = []

        def keep(message):
            content = message["content"]
            shown.append(content.get("data", {}).get("text/plain") or content.get("text", ""))
            shown.append("\n".join(content.get("traceback", ())))

        self.client.execute_interactive(
            code, output_hook=keep, timeout=300, allow_stdin=False, stop_on_error=False
        )
        return re.sub(r"\x1b\[[\d;]*m", "", "".join(shown))

    def reset(self):
        # IPython collects garbage twice here, which would walk through every term made so far.
        self.run("import gc; gc.freeze()\n%reset -f")

    def solved(self, cells):
        """The exercises that a notebook shows as solved, when it is run from the top."""
        self.reset()
        shown = "".join(self.run(cell[0] if isinstance(cell, tuple) else cell) for cell in cells)
        return set(re.findall(r"Exercise (\S+) is solved", shown))

    def close(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def shared_kernel():
    yield (started := Kernel())
    started.close()


@pytest.fixture
def kernel(shared_kernel):
    """A kernel with none of the names that earlier tests defined."""
    shared_kernel.reset()
    return shared_kernel


@pytest.fixture
def fresh_kernel():
    yield (started := Kernel())
    started.close()


def ones(row):
    return {column for column, value in row.items() if value == "1" and column != "total"}


def test_each_way_of_working_gets_the_same_mark_in_a_kernel_in_grade_and_in_verify(
    kernel, hand_in, grade, pbsym
):
    notebooks = {name: [SETUP, GIVEN, *cells] for name, (cells, _) in HABITS.items()}
    wanted = {name: {"1.1"} if solves else set() for name, (_, solves) in HABITS.items()}
    assert {name: kernel.solved(cells) for name, cells in notebooks.items()} == wanted
    paths = {name: hand_in(name, *cells) for name, cells in notebooks.items()}
    assert dict(zip(paths, map(ones, grade(*paths.values())), strict=True)) == wanted
    rows = json.loads(pbsym("verify", "--json", *paths.values())[1])
    solved = {row["file"] for row in rows if row["status"] == "solved"}
    assert solved == {str(paths[name]) for name in paths if wanted[name]}


def with_other_answers(chapter):
    """A student's cells, less the figures, with another answer to each proof."""
    for cell in (cell for cell in cells_of(chapter.notebook) if cell["cell_type"] == "code"):
        code, tags = "".join(cell["source"]), cell["metadata"].get("tags", ())
        if "solution" in tags:
            other = OTHER_ANSWERS.get(re.findall(r'mark\("(.*?)"', code)[0], "")
            assert other.strip() not in code or not other
            yield other
        elif "figure" not in tags:
            yield code


SAMPLE = ["2", "9", "P1"]  # The other chapters take half a minute.
OTHERS = pytest.param(
    [label for label in labelled() if label not in SAMPLE], marks=pytest.mark.slow
)


@pytest.mark.parametrize("labels", [SAMPLE, OTHERS], ids=["sample", "others"])
def test_each_proof_has_another_answer_that_a_kernel_and_grade_accept(
    labels, kernel, hand_in, grade
):
    notebooks = {label: list(with_other_answers(labelled()[label][1])) for label in labels}
    wanted = [{e.number for e in PROOFS if e.after == label} for label in notebooks]
    assert list(map(kernel.solved, notebooks.values())) == wanted
    rows = grade(*(hand_in(label, *cells) for label, cells in notebooks.items()))
    assert list(map(ones, rows)) == wanted and [row["note"] for row in rows] == [""] * len(rows)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        ("Model(outcomes=4)", "must be listed"),
        ("Model(outcomes={0: 0.5, 1: 0.4})", "add up to 9/10"),
        ("change_of_measure(proof, lambda h: 1)", "expected a term"),
        ("1 / 3 * lam", "not an exact number"),
        ("proof.have(lam <= 1)", "Refused"),
        ("theorem('thm2.3')", "Did you mean thm-2.3"),
    ],
)
def test_an_error_inside_pbsym_is_the_users_line_and_a_sentence(kernel, slip, cause):
    kernel.run(SETUP + GIVEN)
    line, sentence = kernel.run(f"a = 1\n{slip}").splitlines()
    assert line == f"Line 2: {slip}" and cause in sentence


def test_the_whole_traceback_is_there_to_ask_for_and_other_errors_keep_theirs(kernel):
    kernel.run(SETUP + "Model(outcomes=4)")
    assert "model.py" in kernel.run("%tb")
    assert "Traceback" in kernel.run("1 / 0")


def test_an_error_in_a_function_that_pbsym_calls_shows_that_line_too(kernel):
    kernel.run(SETUP + "def gain(z):\n    return [1][int(z)]")
    shown = kernel.run('mark("2.4", Model(outcomes=[0, 1], X=gain, lam=1, m=1, delta=0.5))')
    assert len(shown.splitlines()) == 3 and "return [1][int(z)]\nIndexError" in shown


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        ("delta = 0.009", "delta is now the number 0.009"),
        ("m = 1", "m is now the number 1"),
        ("for i in range(3): pass", "i is now the number 2"),
        ("lam = 0.5", "lam is now the number 0.5"),
        ("h = [0, 1]", "h is now a list"),
        ("h = 0", "h is now the number 0"),
    ],
)
def test_a_symbol_that_has_become_a_number_is_named_with_a_repair_that_works(kernel, slip, said):
    kernel.run(SETUP + slip)
    shown = kernel.run(LINE)
    assert said in shown and "Traceback" not in shown
    kernel.run(re.findall("“(from .*?)”", shown)[0])
    assert "is solved" in kernel.run(LINE)


# An interrupt that arrives just as a module is looked for.
INTERRUPT = """\
import signal, sys
class Interrupt:
    def __init__(self, name): self.name = name
    def find_spec(self, name, *args):
        if name == self.name:
            sys.meta_path.remove(self)
            signal.raise_signal(signal.SIGINT)
"""


def test_a_kernel_is_usable_after_an_interrupt_in_the_middle_of_an_import(fresh_kernel):
    fresh_kernel.run(INTERRUPT)
    for module, cell in [
        ("pbsym.core.kernel", "import pbsym"),
        ("numpy.linalg", "import pbsym; pbsym.decide('exp(x) >= 1 + x')"),
        ("pbsym.blocks.martingale", "pbsym.theorem('thm-2.3')"),
    ]:
        shown = fresh_kernel.run(
            f"sys.meta_path.insert(0, Interrupt({module!r}))\n{cell}\nprint(7)"
        )
        assert "KeyboardInterrupt" in shown and not shown.startswith("7"), module
    assert "Theorem 2.3" in fresh_kernel.run("pbsym.theorem('thm-2.3')")
    assert fresh_kernel.run("import numpy; int(numpy.linalg.det([[2]]))") == "2"


def test_an_interrupt_from_jupyter_stops_a_proof_and_the_next_one_is_marked(kernel):
    kernel.run(SETUP + GIVEN)
    asked = kernel.client.execute(
        "print(flush=True)\nwhile True: proof.have(lam**2 + 1 >= lam)", stop_on_error=False
    )
    while kernel.client.get_iopub_msg(timeout=60)["msg_type"] != "stream":
        pass
    kernel.manager.interrupt_kernel()
    reply = kernel.client.get_shell_msg(timeout=60)
    assert reply["parent_header"]["msg_id"] == asked
    assert reply["content"]["ename"] == "KeyboardInterrupt"
    assert "is solved" in kernel.run(ANSWER)
