"""The code of a user's script or notebook.

A notebook is read as plain JSON, since importing nbformat takes longer than checking a proof.
"""

import json
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from typing import Any

SUFFIXES = (".py", ".ipynb")
MAX_MEGABYTES = 200


@dataclass(frozen=True)
class Cell:
    """A code cell, or a whole script. `name` says where it is, in tracebacks too."""

    name: str
    source: str
    tags: tuple[str, ...] = ()

    def place(self, line: int | None) -> str:
        """A line of the cell, as a reader would look for it."""
        lines = self.source.split("\n")
        # IPython does not count the blank lines at the top.
        line = line and line + next((n for n, text in enumerate(lines) if text.strip()), 0)
        if not line or line > len(lines):
            return self.name
        return f"{self.name}, line {line}: {lines[line - 1].strip()}"


def read_cells(path: Path, name: str) -> list[Cell]:
    """The code cells of a file, under the file's `name`. A notebook's are numbered from its top."""
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise ValueError(f"it is larger than {MAX_MEGABYTES} MB")
    data = path.read_bytes()
    if path.suffix.lower() == ".py":
        return [Cell(name, decode_source(data))]
    try:
        return [
            Cell(
                f"{name}, cell {number}",
                "".join(cell["input" if "input" in cell else "source"]).replace("\r\n", "\n"),
                tuple(cell.get("metadata", {}).get("tags", ())),
            )
            for number, cell in enumerate(_cells(json.loads(data)), 1)
            if _is_code(cell)
        ]
    except KeyError as error:
        raise ValueError(f"not a Jupyter notebook, since it lacks the field {error}") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"not a Jupyter notebook ({error})") from error


def _is_code(cell: dict[str, Any]) -> bool:
    if cell["cell_type"] not in ("code", "markdown", "raw", "heading", "html"):
        raise ValueError(f"a cell has the unknown type {cell['cell_type']!r}")
    return cell["cell_type"] == "code"


def _cells(notebook: dict[str, Any]) -> list[dict[str, Any]]:
    if "worksheets" in notebook:  # nbformat 3, in which a code cell's source is its "input"
        return [cell for sheet in notebook["worksheets"] for cell in sheet["cells"]]
    return notebook["cells"]
