"""Fixtures for running pbsym as users do: as a command, and installed outside the checkout."""

import gc
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[1]
# Workers start from opposite ends of this order, in which "" is any other test. The first file runs
# every derivation, and the next ones reuse the results. Those after them need few results, and the
# last ones fork, which is quicker in a process that holds little.
ORDER = (
    "tests/project/test_library", "", "tests/project/test_notebook_pairs", "tests/kernel/",
    "tests/terms/", "tests/inequalities/", "tests/course/test_a_class",
    "tests/course/test_live_kernel", "tests/project/test_verify_command",
    "tests/course/test_grade_command", "notebooks/",
)  # fmt: skip

# Without stored bytecode, every kernel and subprocess would compile its imports again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# The tests already use every core, and threads of linear algebra would only wait for one another.
os.environ.setdefault("OMP_NUM_THREADS", "1")
gc.set_threshold(200_000)  # Nearly every term is kept, so a collection finds little to free.


def run(*command, check=False, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", timeout=600, **options
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


@dataclass(frozen=True)
class Environment:
    """A virtual environment outside the checkout. Commands run in its own folder by default."""

    folder: Path

    @property
    def site_packages(self):
        return Path(sysconfig.get_path("purelib", "venv", vars={"base": str(self.folder)}))

    def run(self, program, *args, **options):
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        defaults = {"cwd": self.folder, "env": inherited}
        return run(self.folder / "bin" / program, *args, **defaults | options)

    def install(self, *args):
        """Install offline, so that a dependency that was not lent is an error."""
        pip = [sys.executable, "-m", "pip", "--python", self.folder / "bin" / "python"]
        run(*pip, "install", "--no-index", "--no-build-isolation", *args, check=True)

    def lend(self, requirements):
        """Link in the running environment's copies of some packages, and what they require."""
        for requirement in map(Requirement, requirements):
            if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
                continue
            package = metadata.distribution(requirement.name)
            tops = {file.parts[0] for file in package.files} - {"..", "__pycache__"}
            missing = [top for top in tops if not (self.site_packages / top).exists()]
            for top in missing:
                (self.site_packages / top).symlink_to(package.locate_file(top))
            if missing:
                self.lend(package.requires or ())


@pytest.fixture(scope="session")
def new_environment(tmp_path_factory):
    """Makes an environment that holds only the dependencies of a plain install."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]

    def make():
        environment = Environment(tmp_path_factory.mktemp("environment"))
        venv.create(environment.folder, symlinks=True)
        environment.lend(project["dependencies"])
        return environment

    return make


@pytest.fixture(scope="session")
def source_tree(tmp_path_factory):
    """A copy of the checkout, so that building leaves nothing behind in the real one."""
    copy = tmp_path_factory.mktemp("source") / "pbsym"
    unwanted = (".*", "__pycache__", "*.egg-info", "build", "_build", "dist", "venv")
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(*unwanted))
    shutil.copy(ROOT / ".gitignore", copy)
    return copy


@pytest.fixture(scope="session")
def wheel(source_tree, tmp_path_factory):
    """A wheel, built from the source distribution as a release is."""
    out = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "-o", out, cwd=source_tree, check=True)
    (built,) = out.glob("*.whl")
    return built


@pytest.fixture(scope="session")
def installed(new_environment, wheel):
    """A plain install of the wheel, without Jupyter: `installed.run("pbsym", "verify")`."""
    environment = new_environment()
    environment.install(wheel)
    return environment


@pytest.fixture(scope="session")
def run_python():
    """Runs this environment's Python in a new process: `run_python("-m", "pbsym", cwd=...)`."""
    return lambda *args, **options: run(sys.executable, *args, **options)


@pytest.fixture(autouse=True)
def import_path_is_restored():
    """`sheet` and `export` add a file's folder to it, and the tests run them in this process."""
    before = list(sys.path)
    yield
    sys.path[:] = before


def pytest_configure(config):
    # `make oldest` has no nbval, and only on Linux is it safe to fork after any import.
    if config.pluginmanager.has_plugin("nbval") and sys.platform == "linux":
        import warm_kernels

        warm_kernels.install(config)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that builds or installs the package, or drives a browser, is a slow one."""
    for item in items:
        if {"new_environment", "source_tree", "browser"} & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: ORDER.index(max(filter(item.nodeid.startswith, ORDER), key=len)))


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """Workers start from opposite ends, so that only half of them derive the whole library."""
    from xdist.scheduler import LoadScopeScheduling

    class FromBothEnds(LoadScopeScheduling):
        def _assign_work_unit(self, node):
            if self.nodes.index(node) % 2:
                self.workqueue.move_to_end(next(reversed(self.workqueue)), last=False)
            super()._assign_work_unit(node)

    return FromBothEnds(config, log) if config.getvalue("dist") == "loadscope" else None


def pytest_runtest_logfinish():
    """What outlives a test is mostly kept for good, so later collections need not walk it."""
    if gc.get_count()[0] > 20_000:
        gc.collect(1)
        gc.freeze()


def pytest_sessionfinish():
    """Python would take seconds to free the terms one by one as it exits."""
    gc.collect(1)
    gc.freeze()
