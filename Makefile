PYTHON ?= python3
BIN := .venv/bin
ROOMS := cli corpora pipelines scoring training

.PHONY: demo test lint types

demo: .venv/installed
	$(BIN)/redraft demo

test: lint types .venv/model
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

# Only ERRANT needs spaCy's English model, which is not on PyPI.
.venv/model: | .venv/installed
	if $(BIN)/python -c 'import en_core_web_sm' 2>/dev/null; then :; \
	elif command -v micromamba >/dev/null; then \
		micromamba create -qy -p "$$PWD/.venv/conda" -c conda-forge --no-deps spacy-model-en_core_web_sm=3.8.0 && \
		cp -r .venv/conda/en_core_web_sm* .venv/lib/python3*/site-packages/; \
	else $(BIN)/python -m spacy download en_core_web_sm; fi
	touch $@
