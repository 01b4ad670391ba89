"""Kernels for nbval, forked from a process that has done what many notebooks begin by doing.

That is the slow imports, and deriving the most quoted results. Each notebook still has a process of
its own, and runs every cell. Run as a script, this file is the process that forks.
"""

import gc
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module, reload
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.blocking import BlockingKernelClient

IMPORTS = """
    ipykernel.kernelapp ipykernel.debugger IPython.core.completerlib IPython.core.debugger psutil
    sqlite3 flint numpy.ma numpy.random sympy sympy.tensor.tensor narwhals ipywidgets
    matplotlib.pyplot matplotlib.backends.backend_agg pandas scipy.signal scipy.stats
    sklearn.datasets sklearn.ensemble statsmodels.datasets
""".split()
RESULTS = ("seeger", "thm-2.1", "thm-2.3", "thm-4.1")  # and the lemmas on which they rest
HOOKS = ("pbsym.printing.interactive", "pbsym.printing.cells")  # On import, they look for a shell.
COLD = "00_start.ipynb"  # A reader's first notebook gets an ordinary kernel.


def install(config: Any) -> None:
    """Make nbval take its kernels from a server, which starts when the first one is needed."""
    import nbval.kernel

    @cache
    def server() -> Server:
        config.add_cleanup((started := Server()).close)
        return started

    def start(**options: Any) -> tuple[Any, Any]:
        is_cold = COLD in os.environ.get("PYTEST_CURRENT_TEST", "")
        return (ordinary if is_cold else server().start_kernel)(**options)

    ordinary, nbval.kernel.start_new_kernel = nbval.kernel.start_new_kernel, start
    nbval.kernel.pformat = id  # It would lay out every message, for a log that is switched off.


class Server:
    """Starts kernels, one at a time. It ends when its input is closed."""

    def __init__(self) -> None:
        self.folder, self.pid = TemporaryDirectory(), b""
        self.process = subprocess.Popen(
            [sys.executable, "-P", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def start_kernel(self, cwd: str, **_: object) -> tuple["Manager", BlockingKernelClient]:
        """What nbval's `start_new_kernel` gives. nbval itself then waits for the first reply."""
        if self.pid:
            self.process.stdout.readline()  # The last kernel has ended.
        file = Path(self.folder.name, "kernel.json")
        file.unlink(missing_ok=True)
        self.process.stdin.write(json.dumps([cwd, str(file)]).encode() + b"\n")
        self.process.stdin.flush()
        self.pid = self.process.stdout.readline().strip()
        if not self.pid:
            raise RuntimeError("The kernel did not start.")
        client = BlockingKernelClient()
        client.load_connection_file(str(file))
        client.start_channels(hb=False)
        return Manager(int(self.pid)), client

    def close(self) -> None:
        self.process.communicate()
        self.folder.cleanup()


class Manager:
    """As much of Jupyter's `KernelManager` as nbval uses."""

    kernel_spec = None

    def __init__(self, pid: int) -> None:
        self.pid = pid

    def is_alive(self) -> bool:
        return Path(f"/proc/{self.pid}").exists()

    def interrupt_kernel(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGINT)

    def shutdown_kernel(self, now: bool) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)


def _serve() -> None:
    """Each request gets the kernel's process id once it listens, and an empty line once it ends."""
    gc.set_threshold(200_000)
    # A kernel sets this as it starts, but matplotlib reads it on import.
    os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")
    os.environ["JPY_PARENT_PID"] = str(os.getppid())
    for name in IMPORTS:
        import_module(name)
    sys.modules["pandas"].set_option("display.max_columns", 20)  # as when a kernel imports it
    for id in RESULTS:
        with suppress(Exception):  # Each notebook that quotes it will meet the error itself.
            import_module("pbsym").theorem(id)
    gc.freeze()  # A collection would copy every page that the forks share.
    for request in sys.stdin:
        if not (pid := os.fork()):
            _run_kernel(*json.loads(request))
        os.waitpid(pid, 0)
        print(flush=True)
    os._exit(0)


def _run_kernel(cwd: str, connection_file: str) -> None:
    from ipykernel.kernelapp import IPKernelApp

    try:
        os.setsid()
        os.chdir(cwd)
        replies, nothing = os.dup(1), os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nothing, stream)
        app = IPKernelApp.instance()
        app.initialize(["-f", connection_file, "--HistoryManager.hist_file=:memory:"])
        for name in HOOKS:
            reload(import_module(name))
        os.write(replies, b"%d\n" % os.getpid())
        os.close(replies)
        app.start()
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve()
