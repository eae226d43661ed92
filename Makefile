PYTHON ?= python3
BIN = .venv/bin

.PHONY: book lab test lint

book: .venv/installed
	$(BIN)/frepbook build

lab: .venv/lab-installed
	[ -d _build/notebooks ] || $(BIN)/frepbook build
	$(BIN)/jupyter lab _build/notebooks

test: .venv/test-installed
	$(BIN)/pytest -n auto --dist worksteal -m "not book and not slow"

lint: .venv/test-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c requirements.txt -e .
	touch $@

.venv/%-installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c requirements.txt -e ".[$*]"
	touch .venv/installed $@
