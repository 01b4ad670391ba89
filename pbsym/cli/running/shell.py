"""IPython's own shell, which runs cells as Jupyter does, with nobody there to see or to type."""

import ast
import builtins
import sys
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ...course.copies import FIGURE
from .cells import Cell

# A kernel has these magics, and IPython alone has not. They act on the editor or on the screen.
_KERNEL_MAGICS = (
    "autosave", "clear", "connect_info", "ed", "edit", "less", "man", "more", "qtconsole",
    "subshell",
)  # fmt: skip
INSTALLING_MAGICS = ("conda", "mamba", "micromamba", "pip", "uv")


class _Unseen(DisplayHook):
    """Keeps a cell's value as `_`, and spends no time on showing it."""

    def write_output_prompt(self) -> None:
        pass

    def compute_format_data(self, result: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {}


class _Naming(CachingCompiler):
    """Gives the next code that it compiles the name of its cell."""

    name: str | None = None

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        name, self.name = self.name, None
        return name or super().get_code_name(raw_code, transformed_code, number)


class Shell(InteractiveShell):
    """Hands back each error where IPython would show it, even from inside a magic."""

    errors: list[BaseException]

    @classmethod
    def start(cls, folder: str) -> "Shell":
        """The shell of this process. It keeps its profile in `folder`, and reads nobody else's."""
        InteractiveShell.clear_instance()
        if hasattr(builtins, "_"):  # Left by a prompt or a doctest, it would stop IPython's own.
            delattr(builtins, "_")
        shell = cls.instance(
            config=Config({"HistoryManager": {"enabled": False}}),
            ipython_dir=folder,
            compiler_class=_Naming,
            displayhook_class=_Unseen,
            display_page=True,
        )
        shell.ignore_magics(_KERNEL_MAGICS)
        shell.run_line_magic("load_ext", "storemagic")  # as a kernel does
        return shell

    def ignore_magics(self, names: Iterable[str]) -> None:
        assert self.magics_manager
        for name in names:
            self.magics_manager.register_function(lambda line: None, "line", name)

    def run(self, cell: Cell) -> list[BaseException]:
        """Run a cell, and give what it raised. An exit that reports success is no error."""
        self.errors = []
        vars(self.compile)["name"] = cell.name
        self.run_cell(cell.source, store_history=True)
        if FIGURE in cell.tags and any(isinstance(e, ModuleNotFoundError) for e in self.errors):
            # Without the packages that draw, later cells still get the cell's other names.
            for statement in ast.parse(self.transform_cell(cell.source)).body:
                with suppress(Exception):
                    self.ex(ast.unparse(statement))
            return []
        return [e for e in self.errors if not isinstance(e, SystemExit) or e.code]

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **options: Any) -> None:
        if error := (exc_tuple or sys.exc_info())[1]:
            self.errors.append(error)

    def showsyntaxerror(self, *args: Any, **options: Any) -> None:
        self.showtraceback()

    showindentationerror: Callable[..., None] = showsyntaxerror

    def ask_exit(self) -> None:
        """`quit()` does not cost the cells below it."""

    def enable_matplotlib(self, gui: Any = None) -> Any:
        """No window opens, whichever back end `%matplotlib` names."""
        return None, "agg"

    def enable_gui(self, gui: Any = None) -> None:
        """No window needs an event loop."""

    def init_virtualenv(self) -> None:
        """The packages are those that pbsym runs with."""

    def _format_exception_for_storage(self, *args: Any, **options: Any) -> Any:
        """No history is kept, and IPython would spend longer on a traceback than on most cells."""

    def _tee(self, channel: str) -> Any:
        return nullcontext()  # IPython would keep all that an endless loop prints.
