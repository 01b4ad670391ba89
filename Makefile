# Each target first builds .venv, with just what it needs at the versions in constraints.txt.
#
#   make verify       check every result of the paper and the library
#   make test         run the unit tests and the notebooks  ARGS="tests/project -x" runs some
#   make test-slow    run the browser, LaTeX and packaging tests, and the long random checks
#   make test-all     run both, and each notebook again in an ordinary kernel
#   make lab          open the notebooks in JupyterLab
#   make site         build the site in build/site
#   make live         build it in build/live, with notebooks that run in the browser; needs npm
#   make verify-live  check the whole library there, on Pyodide in Chromium
#   make oldest       verify and test on the oldest release of each dependency
#   make notebooks    rebuild the notebooks                 ONLY="derivations/NAME.py" builds some
#   make lint         ruff and basedpyright
#   make benchmark    run each script in tests/benchmarks
#   make constraints  move every pin to the newest release
#
# In an environment of your own, `python tools/build_notebooks.py [PATH ...]` rebuilds notebooks;
# a PATH is a source, its notebook or a folder. PYTHON=python3.13 chooses the interpreter, and
# PINS= installs without the pins.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PINS := --constraint constraints.txt
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
SPHINX := $(BIN)/python -m sphinx --quiet --fail-on-warning --conf-dir docs
NEEDS := $(VENV)/.created pyproject.toml constraints.txt

# Without stored bytecode, every notebook's kernel would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: verify test test-slow test-all lab site live verify-live oldest notebooks lint benchmark
.PHONY: constraints
.PRECIOUS: $(VENV)/.with-%
.NOTPARALLEL:

verify: $(VENV)/.plain
	$(BIN)/pbsym verify

test: $(VENV)/.with-tests
	$(BIN)/python -m pytest --numprocesses auto -m "not slow" $(ARGS)

test-slow: $(VENV)/.with-tests build/graders
	$(BIN)/python -m pytest --numprocesses auto -m slow $(ARGS)

# Without tests/conftest.py, each notebook gets an ordinary kernel and not a forked one.
test-all: test test-slow
	$(BIN)/python -m pytest --numprocesses auto notebooks

lab: $(VENV)/.with-notebooks
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter lab --FileContentsManager.preferred_dir=notebooks $(ARGS)

site: $(VENV)/.with-site
	$(SPHINX) --doctree-dir build/doctrees . build/site
	@echo Open build/site/index.html in a browser.

live: $(VENV)/.with-live
	$(SPHINX) --doctree-dir build/live-doctrees --tag live --write-all . build/live
	$(BIN)/python tools/build_live.py
	@echo Publish build/live on any static host, or try it: $(PYTHON) -m http.server -d build/live

verify-live: live $(VENV)/.with-tests
	$(BIN)/python tools/verify_live.py

oldest:
	$(PYTHON) tools/try_oldest.py $(ARGS)

notebooks: $(VENV)/.with-notebooks
	$(BIN)/python tools/build_notebooks.py $(ONLY)

lint: $(VENV)/.with-tests $(VENV)/.with-live $(VENV)/.with-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/basedpyright --pythonpath $(BIN)/python

benchmark: $(VENV)/.with-tests
	set -e; for script in tests/benchmarks/*.py; do $(BIN)/python $$script; done

constraints:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/python -m pip install --quiet --upgrade ".[lint,live,tests]"
	build/pins/bin/python -m pip freeze --all --exclude pbsym --exclude pip > constraints.txt
	rm -r build/pins

build/graders: $(VENV)/.created tests/course/graders.txt
	rm -rf $@
	$(INSTALL) --no-deps --target $@ --requirement tests/course/graders.txt

$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("pbsym needs Python 3.11 or newer. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.plain: $(NEEDS)
	$(INSTALL) $(PINS) --editable .
	@touch $@

$(VENV)/.with-%: $(NEEDS)
	$(INSTALL) $(PINS) --editable ".[$*]"
	@touch $@ $(VENV)/.plain
