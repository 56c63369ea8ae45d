PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint reader sketches

run: .venv/app.installed
	@$(BIN)/irrl-chat $(ARGS)

# The tests start many processes, and each would compile the source again where Python may not keep bytecode.
test: .venv/dev.installed
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n 2

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python tests/lint_names.py

# Trains the readers again from the examples. Each model takes one core.
reader: .venv/app.installed
	$(BIN)/python -m kb.domains.training
	$(BIN)/python -m sessions.language.line_kinds

# Needed after a change to a shipped domain's features or sketches.
sketches: .venv/app.installed
	$(BIN)/python -m chatbot.learners.rules.shipping

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/app.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/dev.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q --no-compile -e '.[dev]'
	touch $@
