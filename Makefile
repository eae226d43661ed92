PYTHON ?= python3
BIN = .venv/bin

.PHONY: book test lint

book: .venv/installed
	$(BIN)/frepbook build

test: .venv/installed
	$(BIN)/pytest -n auto --dist worksteal -m "not book and not slow"

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@
