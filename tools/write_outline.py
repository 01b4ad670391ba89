"""Write the chapters of each course to pbsym/course/chapters.json, as its notebooks give them.

The opening notebook lists the chapters and their readings. Each chapter's own notebook begins with
its aims, and with what a reader should know before starting.
"""

import json
import posixpath
import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from pbsym.course import outline
from pbsym.course.copies import cells_of


def _blocks(notebook: str) -> list[Node]:
    prose = (cell.source for cell in cells_of(notebook) if cell.cell_type == "markdown")
    return Node(MarkdownIt().parse("\n\n".join(prose))).children


def _words(node: Node) -> str:
    parts = (part.content or " " for part in node.walk() if part.type in ("text", "softbreak"))
    return " ".join("".join(parts).split())


def _links(node: Node, inside: str) -> list[dict[str, str]]:
    """The title and the notebook of each link in a part of the notebook `inside`."""
    found = []
    for link in (part for part in node.walk() if part.type == "link"):
        path = posixpath.join(posixpath.dirname(inside), str(link.attrs["href"]))
        notebook = posixpath.normpath(path).removesuffix(".ipynb")
        found.append({"notebook": notebook, "title": _words(link)})
    return found


def _beginning(notebook: str, order: list[str]) -> dict[str, Any]:
    """A chapter's aims, the chapters that it builds on, and its other background."""
    _, _, aims, before, *_ = _blocks(notebook)
    needed = (link["notebook"] for link in _links(before, notebook))
    background = re.search(r"(?:You should also know|You need) (.*)\.$", _words(before))
    if aims.type != "bullet_list" or not background:
        raise SystemExit(f"{notebook} must begin as the other chapters do, with its aims.")
    return {
        "aims": [_words(aim).rstrip(";.") for aim in aims.children],
        "builds_on": [order.index(name) + 1 for name in needed if name in order],
        "background": background[1],
    }


def chapters(opening: str) -> list[dict[str, Any]]:
    """The chapters in the last numbered list of an opening notebook."""
    *_, reading_order = (block for block in _blocks(opening) if block.type == "ordered_list")
    items = [_links(item, opening) for item in reading_order.children]
    order = [own["notebook"] for own, *_ in items]
    return [
        own | _beginning(own["notebook"], order) | {"readings": readings}
        for own, *readings in items
    ]


def text() -> str:
    found = {course.opening: chapters(course.opening) for course in outline.COURSES}
    return json.dumps(found, indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    outline.FILE.write_text(text(), encoding="utf-8", newline="\n")
