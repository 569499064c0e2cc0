PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow test-encoder lint

run: .venv/installed
	$(BIN)/snakemake --cores 8

test: .venv/installed-dev
	$(BIN)/pytest -n 2 -m "not slow and not encoder"

test-slow: .venv/installed-dev
	$(BIN)/pytest -n 2 -m slow

test-encoder: .venv/installed-dev envs/requirements-encoder.txt
	$(BIN)/pip install --quiet -r envs/requirements-encoder.txt
	$(BIN)/pytest -n 2 -m encoder

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

.venv/installed: envs/requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r envs/requirements.txt -e .
	touch $@

.venv/installed-dev: .venv/installed envs/requirements-dev.txt
	$(BIN)/pip install --quiet -r envs/requirements-dev.txt
	touch $@
