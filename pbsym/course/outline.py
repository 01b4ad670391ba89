"""The courses, and the reading order of each.

A notebook is named by its path under `notebooks/`, without a suffix: "thm_2_1" is a derivation,
"labs/ville" a lab, and "course/02_ville" a chapter's own notebook, which holds its exercises.
The notebooks say what each chapter holds, and `python tools/rebuild.py` copies that to a file.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FILE = Path(__file__).with_name("chapters.json")
_STORED = json.loads(FILE.read_bytes())


@dataclass(frozen=True)
class Reading:
    """A derivation or a lab, with a few words on what it holds."""

    notebook: str
    title: str


@dataclass(frozen=True)
class Chapter:
    """`builds_on` numbers the earlier chapters that it needs, and `background` says what else."""

    number: int
    title: str
    notebook: str
    aims: tuple[str, ...]
    builds_on: tuple[int, ...]
    background: str
    readings: tuple[Reading, ...]

    @property
    def notebooks(self) -> tuple[str, ...]:
        """Its own notebook, and then its derivations and labs."""
        return (self.notebook, *(reading.notebook for reading in self.readings))


@dataclass(frozen=True)
class Course:
    """An opening notebook and its chapters.

    `prefix` starts the number of each of its exercises, so that no two courses share one.
    `exercises` is the package that has a module of them for each chapter, named after its notebook.
    """

    title: str
    opening: str
    chapters: tuple[Chapter, ...]
    exercises: str
    prefix: str = ""

    def label(self, chapter: Chapter) -> str:
        """What comes before the dot in the numbers of a chapter's exercises."""
        return f"{self.prefix}{chapter.number}"

    def notebooks(self, last: Chapter | None = None) -> tuple[str, ...]:
        """Its notebooks in reading order, to the end of the `last` chapter if one is given."""
        read = (c for c in self.chapters if last is None or c.number <= last.number)
        return (self.opening, *(notebook for chapter in read for notebook in chapter.notebooks))


def _chapter(number: int, entry: dict[str, Any]) -> Chapter:
    return Chapter(
        number,
        entry["title"],
        entry["notebook"],
        tuple(entry["aims"]),
        tuple(entry["builds_on"]),
        entry["background"],
        tuple(Reading(**reading) for reading in entry["readings"]),
    )


def _course(title: str, opening: str, exercises: str, prefix: str = "") -> Course:
    """A course, with the chapters that its opening notebook lists."""
    chapters = (_chapter(number, entry) for number, entry in enumerate(_STORED.get(opening, ()), 1))
    return Course(title, opening, tuple(chapters), exercises, prefix)


PAPER_COURSE = _course(
    "How PAC-Bayes bounds are proved", "course/00_start", "pbsym.course.exercises"
)
# Its lectures are complete in themselves, since most of its readings use a martingale.
INTRO_COURSE = _course(
    "An introduction to PAC-Bayes", "intro/00_start", "pbsym.course.exercises.intro", prefix="P"
)
COURSES = (PAPER_COURSE, INTRO_COURSE)
OPENING, CHAPTERS = PAPER_COURSE.opening, PAPER_COURSE.chapters


def _taught(*notebooks: str) -> tuple[Reading, ...]:
    """These readings of the introduction. Rebuild the chapters before naming a new one here."""
    readings = (reading for chapter in INTRO_COURSE.chapters for reading in chapter.readings)
    by_notebook = {reading.notebook: reading for reading in readings}
    return tuple(by_notebook[notebook] for notebook in notebooks)


# The field's standard results, by topic. They are read after the courses, unless one has them.
TOPICS = {
    "More bounds for a bounded loss": _taught("occam", "gibbs", "relaxed_kl", "comparator"),
    "Certificates for classifiers": _taught(
        "split_prior", "gaussian", "monte_carlo", "chernoff", "majority_vote"
    ),
    "Information": _taught("information", "information_tails", "individual_sample", "cmi"),
    "Stability": _taught("mcdiarmid", "stability", "symmetry"),
    "Other conditions on the tails": (
        Reading("light_tails", "Unexpected Bernstein, sub-Gaussian and sub-gamma"),
        Reading("chi_square", "The χ² bound"),
    ),
    "Products, stages and margins": (
        Reading("betting", "Estimating a mean by betting"),
        Reading("freedman", "Freedman's inequality"),
        Reading("recursive", "Recursive PAC-Bayes"),
        Reading("margin", "The margin bound"),
        Reading("labs/digits_linear", "Stages and margins on the digits"),
    ),
}


def labelled() -> dict[str, tuple[Course, Chapter]]:
    """Every chapter of every course, by its label."""
    return {course.label(c): (course, c) for course in COURSES for c in course.chapters}


def find_chapter(label: object) -> tuple[Course, Chapter]:
    """The chapter with a label such as 2, and its course."""
    for name, found in labelled().items():
        if name.lower() == str(label).strip().lower():
            return found
    raise ValueError(f"there is no chapter {label}: the chapters are {', '.join(labelled())}")


def reading_order() -> tuple[str, ...]:
    """Every notebook once: those of the courses, and then the other results by topic."""
    taught = (notebook for course in COURSES for notebook in course.notebooks())
    others = (reading.notebook for readings in TOPICS.values() for reading in readings)
    return tuple(dict.fromkeys((*taught, *others)))


def chapter_of(notebook: str) -> Chapter | None:
    """The first chapter that a notebook belongs to, if it is part of one."""
    return next((c for _, c in labelled().values() if notebook in c.notebooks), None)
