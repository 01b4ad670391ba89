"""Imports point one way, and only the kernel's rules make a theorem."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# A part may import itself and what comes before it. "" is the public interface, pbsym itself,
# which loads the later parts that it offers only when they are called.
ORDER = (
    "core.terms", "core.checking", "core", "library", "printing.interactive", "printing.escaping",
    "language", "printing.formulas", "finite", "inequalities", "blocks",
    "proofs.automation", "proofs.record", "proofs.steps", "proofs", "proofs.steps.classical",
    "proofs.steps.pac_bayes", "printing", "", "deciding", "derivations", "numerics", "course",
    "cli", "__main__", "notebooks",
)  # fmt: skip
KERNEL = "core.kernel"
NOT_FOR_FINITE = (KERNEL, "core.terms.normal_form", "core.terms.canonical")


def modules():
    """Each source file, by its path inside the installed package."""
    for folder, base in (("pbsym", ROOT / "pbsym"), ("derivations", ROOT), ("notebooks", ROOT)):
        for path in sorted((ROOT / folder).rglob("*.py")):
            if ".ipynb_checkpoints" not in path.parts:
                yield ".".join(path.relative_to(base).with_suffix("").parts), path


def inside(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def layer(name):
    return ORDER.index(max((part for part in ORDER if inside(name, part)), key=len, default=""))


def imports(module, tree):
    """The dotted names inside pbsym that a module imports, within functions too."""
    package = f"pbsym.{module}".rpartition(".")[0]
    for node in ast.walk(tree):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{origin}.{alias.name}" for alias in node.names]
        yield from (name.partition(".")[2] for name in names if inside(name, "pbsym"))


def violations(module, source):
    tree = ast.parse(source)
    for name in imports(module, tree):
        if inside(module, "core") and not inside(name, "core"):
            yield f"trusted {module} imports {name}"
        elif inside(module, "finite") and inside(name, *NOT_FOR_FINITE):
            yield f"{module} is not independent of {name}"
        elif layer(name) > layer(module) and module != "__init__":
            yield f"{module} imports {name}, which comes after it"
        elif inside(name, KERNEL) and name.endswith(".derive") and not inside(module, KERNEL):
            yield f"{module} imports derive"
    if not inside(module, KERNEL):
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and node.attr == "derive":
                yield f"{module} reaches for derive"
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "__new__":
                if "Theorem" in ast.unparse(node):
                    yield f"{module} forges a Theorem"


def test_imports_point_one_way():
    found = [v for name, path in modules() for v in violations(name, path.read_bytes())]
    assert found == []


def test_the_modules_of_proofs_form_no_circle():
    sources = {name: path for name, path in modules() if inside(name, "proofs")}
    needs = {
        name: {
            other
            for imported in imports(name, ast.parse(path.read_bytes()))
            for other in sources
            if inside(imported, other)
        }
        for name, path in sources.items()
    }
    order = list(TopologicalSorter(needs).static_order())
    assert order.index("proofs.record") < order.index("proofs.proof")


def test_every_part_has_a_place_in_the_order():
    assert {name.partition(".")[0] for name, _ in modules()} - {"__init__"} <= set(ORDER)


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("core.terms.nodes", "from ..kernel import Theorem"),
        ("core.terms.__init__", "def f():\n    import pbsym.printing"),
        ("core.kernel.logic", "from ...inequalities import search"),
        ("core.kernel.logic", "import pbsym"),
        ("core.checking.signs", "from ... import decide"),
        ("proofs.proof", "from pbsym import theorem"),
        ("printing.formulas.text", "from ...proofs import steps"),
        ("inequalities.search.wording", "from ...printing import prose"),
        ("proofs.proof", "from ..derivations import batch"),
        ("derivations.batch", "from pbsym.numerics.plots import style"),
        ("finite.models", "from ..core import kernel"),
        ("finite.models", "from ..core.terms import normal_form"),
        ("finite.models", "from ..core.terms.canonical import same"),
        ("proofs.proof", "from ..core.kernel.theorem import derive as make"),
        ("proofs.proof", "from ..core.kernel.logic import derive"),
        ("derivations.batch", "import pbsym\npbsym.core.kernel.theorem.derive()"),
        ("proofs.proof", "object.__new__(Theorem)"),
    ],
)
def test_a_wrong_import_is_noticed(module, source):
    assert list(violations(module, source))


def test_importing_pbsym_loads_no_derivation_and_no_extra(run_python):
    loaded = run_python(
        "-c", "import sys, pbsym.cli.commands.verify; print(*sys.modules)", check=True
    )
    heavy = ("pbsym.derivations", "IPython", "matplotlib", "pandas", "scipy", "statsmodels")
    assert [name for name in loaded.stdout.split() if inside(name, *heavy)] == []


def test_trusted_code_runs_without_sympy(run_python):
    proof = "import sys, pbsym; x = pbsym.real('x'); pbsym.Proof().have(2 * x <= 1 + x**2)"
    assert run_python("-c", f"{proof}; print('sympy' in sys.modules)").stdout == "False\n"
