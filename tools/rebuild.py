"""Rebuild all that is generated from the derivations.

    python tools/rebuild.py [--no-notebooks] [NAME ...]

It writes the courses' chapters, the library's index, the stored certificates, "Which bound do I
need?" and the notebooks. With the names of some derivations, it indexes and builds the notebooks of
just those.
"""

import argparse
import json
import re
import runpy
import subprocess
import sys
from importlib import reload
from pathlib import Path

from pbsym import derivations, library
from pbsym.course import outline
from pbsym.course.sources import sources_of
from pbsym.library import index
from pbsym.library.announcements import listening

TOOLS = Path(__file__).parent


def in_order() -> list[str]:
    """The derivations: those of the paper, and then the others as the courses read them."""
    names = {path.stem for path in Path(derivations.__path__[0]).glob("[!_.]*.py")}
    if unplaced := names.difference(outline.reading_order()):
        sys.exit(f"Give {', '.join(sorted(unplaced))} a place in a chapter, or in a topic.")
    placed = dict.fromkeys((*derivations.PAPER, *outline.reading_order()))
    return [name for name in placed if name in names]


def entry(name: str) -> index.Entry:
    """Run a whole derivation, and describe it."""
    module, made = f"{index.PACKAGE}.{name}", []

    def note(value: object, caller) -> None:
        if caller.f_globals["__name__"] == module:
            made.append(value)

    with listening(note):
        runpy.run_module(module)
    # A result takes the place at which its proof was begun, so a theorem comes before its lemmas.
    begun = [getattr(value, "id", None) for value in made]
    results = [result for result in made if library.kind(result) and result.id]
    results.sort(key=lambda result: begun.index(result.id))
    others = {id for other, e in index.entries().items() if other != name for id in e["results"]}
    ids = [result.id for result in results]
    if twice := sorted({id for id in ids if id in others or ids.count(id) > 1}):
        sys.exit(f"{name} gives the id {twice[0]!r}, which another result has too.")
    proved = (result for result in results if library.kind(result) == "proved")
    applied = sources_of(*(premise for result in proved for premise in result.premises)).results
    heading = re.search(r"(?m)^# # (.*)", index.path_of(name).read_text(encoding="utf-8"))
    return {
        "heading": heading[1] if heading else "",
        "results": {result.id: result.title or "" for result in results},
        "uses": sorted({library.derivation_of(id) for id in applied - set(ids)}),
    }


def write_index(names: list[str]) -> None:
    order, entries = in_order(), index.entries()
    for gone in entries.keys() - set(order):
        del entries[gone]
    for name in order:
        if name in names or not names or name not in entries:
            entries[name] = entry(name)
    text = json.dumps({name: entries[name] for name in order}, indent=1, ensure_ascii=False)
    index.FILE.write_text(f"{text}\n", encoding="utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", type=lambda word: Path(word).stem)
    parser.add_argument("--no-notebooks", action="store_true")
    args = parser.parse_args()
    subprocess.run([sys.executable, TOOLS / "write_outline.py"], check=True)
    reload(outline)
    write_index(args.names)
    commands = [["store_certificates.py"], ["which_bound.py"]]
    if not args.no_notebooks:
        sources = (str(TOOLS.parent / "derivations" / f"{name}.py") for name in args.names)
        commands.append(["build_notebooks.py", *sources])
    for tool, *words in commands:
        subprocess.run([sys.executable, TOOLS / tool, *words], check=True)


if __name__ == "__main__":
    main()
