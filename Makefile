# Each target sets up .venv first if need be. Choose the interpreter with `make PYTHON=python3.11`.
# Claude's counts need 3.12 or newer; the tested versions come first.
PYTHON ?= $(shell sh scripts/pick_python.sh 3.13 3.12 3.14 3.15 3.11 || echo python3)
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/.app
	$(BIN)/tokenprism serve $(ARGS)

test: .venv/.dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	@"$(PYTHON)" -c 'import sys; sys.exit("tokenprism needs Python 3.11 or newer. Try: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	"$(PYTHON)" -m venv .venv

.venv/.app: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	@touch $@

.venv/.dev: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[dev]'
	@touch .venv/.app $@
