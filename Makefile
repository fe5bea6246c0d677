PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock

.PHONY: demo install test chaos interop bench lock

demo: install
	$(BIN)/quizloop demo $(ARGS)

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

chaos: .venv/installed-dev
	$(BIN)/python -m tests.chaos.run $(ARGS)

# Against other people's programs, which it installs into temporary folders. Needs node and npm.
interop: .venv/installed-dev
	$(BIN)/python -m tests.interop.open_edx.run
	$(BIN)/python -m tests.interop.sign_on.run

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks.race $(ARGS)

# Needs uv. Add ARGS=--upgrade to move to newer versions.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock $(ARGS)

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "quizloop needs Python 3.11 or later")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml setup.cfg requirements.lock | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml setup.cfg requirements.lock | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/installed

.venv/installed-bench: .venv/installed-dev
	$(INSTALL) --editable '.[dev,bench]'
	touch $@
