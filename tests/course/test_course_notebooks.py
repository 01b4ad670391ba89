"""The notebooks agree with the outline, with the exercises and with the derivations."""

import itertools
import json
import posixpath
import re
from xml.etree import ElementTree

import build_notebooks as builder
import pytest
import write_outline

from pbsym import library
from pbsym.course import COURSES, reading_order
from pbsym.course.copies import cells_of, contents
from pbsym.course.exercises import exercises
from pbsym.course.map import ResultMap, result_map, without_shortcuts
from pbsym.course.outline import FILE, chapter_of, find_chapter, labelled
from pbsym.course.tasks import Prove
from pbsym.library import derivation_of
from pbsym.library.index import entries

EACH_COURSE = pytest.mark.parametrize("course", COURSES, ids=lambda c: c.opening)
EACH_CHAPTER = pytest.mark.parametrize(("course", "chapter"), labelled().values(), ids=labelled())


def stored(name):
    return json.loads((builder.ROOT / "notebooks" / f"{name}.ipynb").read_bytes())["cells"]


def content(cell):
    return cell["cell_type"], "".join(cell["source"]), cell["metadata"]


def prose(name):
    texts = ("".join(c["source"]) for c in cells_of(name) if c["cell_type"] == "markdown")
    return " ".join(" ".join(texts).split())


def links(name):
    """What a notebook links to, apart from the web, as paths from the top of the course."""
    text = re.sub(r"\$\$.*?\$\$|\$.*?\$|`.*?`", "", prose(name))
    targets = (t for t in re.findall(r"\]\(([^)#]+)", text) if "://" not in t)
    return [posixpath.normpath(posixpath.join(posixpath.dirname(name), t)) for t in targets]


def test_the_course_holds_every_notebook_once():
    folder = builder.ROOT / "notebooks"
    built = (builder.notebook_of(source).relative_to(folder) for source in builder.sources())
    assert sorted(reading_order()) == sorted(path.with_suffix("").as_posix() for path in built)


@pytest.mark.parametrize("name", reading_order())
def test_a_copy_has_the_cells_that_jupytext_reads(name):
    source = builder.ROOT / ("notebooks" if "/" in name else "derivations") / f"{name}.py"
    assert list(map(content, cells_of(name))) == list(map(content, builder.read(source).cells))


@pytest.mark.parametrize("name", reading_order())
def test_every_link_leads_to_a_notebook_or_to_the_manual(name):
    manual = {f"../docs/{page.name}" for page in builder.ROOT.glob("docs/*.md")}
    assert set(links(name)) <= manual | {f"{other}.ipynb" for other in reading_order()}


def test_a_copy_keeps_only_the_words_of_a_link_to_the_manual():
    copy = contents(solutions=True)
    assert "../docs/bibliography.md" in links("lemma_1_1")
    assert b"see the bibliography." in copy["lemma_1_1.ipynb"]
    assert [name for name, text in copy.items() if b"../docs/" in text] == []


def test_a_derivation_leads_on_to_the_next_reading_or_back_to_its_chapter():
    own = {course.opening for course in COURSES} | {c.notebook for _, c in labelled().values()}
    readings = [name for name in reading_order() if name not in own]
    for name, following in itertools.pairwise(readings):
        if "/" not in name:
            (found,) = re.findall(r"\*\*Next:\*\* \[.*?\]\((.*?)\.ipynb\)", prose(name))
            assert found == following or found == chapter_of(name).notebook, name


def test_the_stored_chapters_are_those_of_the_notebooks():
    assert FILE.read_text(encoding="utf-8") == write_outline.text(), "run python tools/rebuild.py"


@EACH_COURSE
def test_the_opening_lists_the_reading_order(course):
    wanted = list(dict.fromkeys(f"{name}.ipynb" for name in course.notebooks()[1:]))
    assert [link for link in dict.fromkeys(links(course.opening)) if link in wanted] == wanted
    titles = [part.title for chapter in course.chapters for part in (chapter, *chapter.readings)]
    assert [title for title in titles if f"[{title}]" not in prose(course.opening)] == []


@EACH_CHAPTER
def test_a_chapter_states_its_aims_and_links_what_it_needs(course, chapter):
    text = prose(chapter.notebook)
    assert text.startswith(f"# {course.label(chapter)}. {chapter.title}")
    assert [words for words in (*chapter.aims, chapter.background) if words not in text] == []
    needed = [course.chapters[n - 1].notebook for n in chapter.builds_on] or [course.opening]
    wanted = {f"{name}.ipynb" for name in (*needed, *chapter.notebooks[1:], course.opening)}
    assert wanted <= set(links(chapter.notebook))


@EACH_CHAPTER
def test_each_exercise_has_a_hint_a_place_to_answer_and_a_solution(course, chapter):
    cells = stored(chapter.notebook)
    heads = [n for n, cell in enumerate(cells) if cell["source"][0].startswith("### Exercise")]
    for head, found in zip(heads, exercises(course.label(chapter)), strict=True):
        prompt, task, hint, answer, solution = (content(cell)[1] for cell in cells[head : head + 5])
        heading = f"### Exercise {found.number}: {found.title}\n\n*{found.kind.capitalize()}.*"
        assert prompt.startswith(heading) and task == f'exercise("{found.number}")'
        assert hint.startswith("<details><summary>Hint")
        assert all(f'mark("{found.number}", ' in code for code in (answer, solution))
    tagged = [n for n, cell in enumerate(cells) if "solution" in cell["metadata"].get("tags", ())]
    assert tagged == [head + 4 for head in heads]
    untagged = (json.dumps(cell) for n, cell in enumerate(cells) if n not in tagged)
    assert not any("is solved" in cell for cell in untagged)


def test_an_exercise_rules_out_only_results_that_the_student_has_met():
    for found in exercises():
        for id in found.task.without if isinstance(found.task, Prove) else ():
            course, chapter = find_chapter(found.after)
            assert derivation_of(id) in course.notebooks(chapter)


def test_the_map_is_read_from_the_proofs():
    needs = {name: set(entry["uses"]) for name, entry in entries().items()}
    assert needs["lemma_1_1"] == needs["lemma_1_3"] == set()
    assert needs["thm_2_1"] == {"lemma_1_1", "lemma_1_3"} and needs["thm_2_3"] == {"thm_2_1"}
    # Delyon's notebook quotes Theorem 2.1 in numbers, but its proof has no need of it.
    assert "recipe" in needs["delyon"] and "thm_2_1" not in needs["delyon"]
    drawn = {name for course in COURSES for name in result_map(course).places()}
    assert drawn == set(filter(chapter_of, map(derivation_of, library.ids())))


def test_drawing_the_map_runs_no_derivation(run_python):
    code = "from pbsym.course.map import result_map; result_map()._repr_svg_(); import sys"
    loaded = run_python("-c", f"{code}; print(*sys.modules)", check=True).stdout
    assert "pbsym.course.map" in loaded and "pbsym.derivations." not in loaded


def test_each_exercise_has_a_number_of_its_own_which_starts_with_its_chapters_label():
    assert len(labelled()) == sum(len(course.chapters) for course in COURSES)
    for label in labelled():
        numbers = [found.number for found in exercises(label)]
        assert numbers == [f"{label}.{n}" for n in range(1, len(numbers) + 1)]


@EACH_COURSE
def test_no_derivation_needs_one_that_comes_later_in_the_course(course):
    place, needs = course.notebooks().index, {n: set(e["uses"]) for n, e in entries().items()}
    read = needs.keys() & course.notebooks()
    early = {(n, used) for n in read for used in needs[n] & read if place(used) > place(n)}
    # Chapter 4 tells the reader of the first. Chapter P1 has its own proofs of the others.
    assert early <= {("thm_a_1", "recipe"), ("hoeffding", "lemma_1_1"), ("occam", "lemma_1_1")}


def test_the_picture_has_a_box_for_each_derivation_and_a_curve_for_each_need():
    full = {"lemma_1_1": set(), "thm_2_1": {"lemma_1_1"}, "eq_2": {"lemma_1_1"}}
    full["thm_2_3"] = {"thm_2_1", "lemma_1_1"}
    drawn = ResultMap(without_shortcuts(full))
    assert drawn.needs == full | {"thm_2_3": {"thm_2_1"}}
    places = {"lemma_1_1": (0, 0), "eq_2": (1, 0), "thm_2_1": (1, 1), "thm_2_3": (2, 1)}
    assert drawn.places() == places
    parts = list(ElementTree.fromstring(drawn._repr_svg_()))
    assert {part.text for part in parts} >= set(full)
    assert sum(" C" in part.get("d", "") for part in parts) == 3
