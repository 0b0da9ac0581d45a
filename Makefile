VENV ?= .venv
BIN = $(VENV)/bin
# Each worker has one core, so NumPy's own threads would only spin.
PYTEST = OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup

.PHONY: demo quick test test-all lint benchmark

demo: $(VENV)/installed
	$(BIN)/sqlrec demo

# Of the two large grids of options, one slice each.
quick: $(VENV)/installed-for-tests
	$(PYTEST) \
		-k "not postgres and not spark and (zscore or not test_knn) and (gaussian or not test_relevance_models)" \
		tests/compiler tests/design tests/ingest tests/rankers/test_rankers.py \
		tests/predictors/test_against_reference.py tests/predictors/test_latent.py

test: $(VENV)/installed-for-tests .venv-dbt/installed
	$(PYTEST) -m "not exhaustive"

test-all: $(VENV)/installed-for-tests .venv-dbt/installed
	$(PYTEST)
	$(MAKE) benchmark VENV=.venv-benchmarks ARGS=--tiny

lint: $(VENV)/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: $(VENV)/installed-for-benchmarks
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	python3 -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-for-tests: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev,postgres,spark]"
	touch $@

# dbt stands apart, so that the tests see an exported package build without sqlrec.
.venv-dbt/installed:
	python3 -m venv .venv-dbt
	.venv-dbt/bin/pip install --quiet "dbt-core<1.12" dbt-duckdb dbt-postgres
	touch $@

# LensKit needs PyTorch. Naming the release lets pip take a CPU build where one is on offer.
$(VENV)/installed-for-benchmarks: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet torch==2.13.0 --editable ".[benchmark,postgres,spark]"
	touch $@
