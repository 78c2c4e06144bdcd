PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/installed
	$(BIN)/tablext extend examples/countries.csv --corpus examples/corpus --store .venv/demo-store

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadgroup

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# make bench DATA=path/to/benchmark/folder [ARGS="quality --engine embedded"]
bench: .venv/installed-bench
	$(BIN)/python -m benchmarks --data $(DATA) $(ARGS)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml
	$(PYTHON) -m venv .venv
	scripts/install-gensim $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
