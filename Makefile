PYTHON ?= python3
BIN := .venv/bin
ROOMS := cli corpora pipelines training

.PHONY: demo test lint types

demo: .venv/installed
	$(BIN)/redraft demo

test: lint types
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy cannot follow setuptools' package-dir, so it is shown the namespace as a folder of links.
types: .venv/installed
	mkdir -p .venv/typing/redraft
	for room in $(ROOMS); do ln -sfn ../../../$$room .venv/typing/redraft/$$room; done
	cd .venv/typing && ../bin/mypy --config-file ../../pyproject.toml -p redraft

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -qq --constraint constraints.txt --editable '.[train,dev]'
	touch $@
