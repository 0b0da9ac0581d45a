VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint benchmark

demo: $(VENV)/installed
	$(BIN)/sqlrec demo

test: $(VENV)/installed-for-tests
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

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

# LensKit needs PyTorch. Naming the release lets pip take a CPU build where one is on offer.
$(VENV)/installed-for-benchmarks: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet torch==2.13.0 --editable ".[benchmark,postgres,spark]"
	touch $@
