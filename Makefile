PYTHON ?= python3
BIN := .venv/bin
ROOMS := cli corpora pipelines reports scoring training

.PHONY: demo test bench lint types dag

demo: .venv/installed
	$(BIN)/redraft demo

# Runs the DAG once, on SQLite. CONF is a JSON file of its parameters.
dag: export AIRFLOW_HOME := $(CURDIR)/out/airflow
dag: export AIRFLOW__CORE__DAGS_FOLDER := $(CURDIR)/dags
dag: export AIRFLOW__CORE__LOAD_EXAMPLES := false
dag: export REDRAFT_COMMAND := "$(CURDIR)/$(BIN)/redraft"
dag: .venv/installed .venv/airflow/installed
	.venv/airflow/bin/airflow db migrate
	.venv/airflow/bin/airflow dags test redraft_rebuild $(if $(CONF),--conf "$$(cat "$(CONF)")")

test: lint types .venv/model .venv/browser .venv/worker/installed .venv/airflow/installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Every benchmark beside its peer, or those that ONLY names.
bench: export HF_HUB_DISABLE_PROGRESS_BARS := 1
bench: .venv/model .venv/peers
	$(BIN)/python -m benchmarks $(ONLY)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy cannot follow setuptools' package-dir, so it is shown the namespace as a folder of links.
types: .venv/installed .venv/airflow/installed
	mkdir -p .venv/typing/redraft
	for room in $(ROOMS); do ln -sfn ../../../$$room .venv/typing/redraft/$$room; done
	cd .venv/typing && ../bin/mypy --config-file ../../pyproject.toml -p redraft
	$(BIN)/mypy --python-executable .venv/airflow/bin/python --cache-dir .venv/airflow/typing dags

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -qq --constraint constraints.txt --editable '.[train,dev]'
	touch $@

.venv/peers: .venv/installed
	$(BIN)/pip install -qq --constraint constraints.txt --editable '.[bench]'
	touch $@

# What a Dataflow worker has: the Dockerfile's packages, and no torch.
.venv/worker/installed: pyproject.toml constraints.txt | .venv/installed
	$(PYTHON) -m venv .venv/worker
	.venv/worker/bin/pip install -qq --constraint constraints.txt --editable '.[gcp,s3]'
	touch $@

.venv/airflow/installed: constraints.txt | .venv/installed
	$(PYTHON) -m venv .venv/airflow
	.venv/airflow/bin/pip install -qq $$(grep ^apache-airflow== constraints.txt)
	touch $@

# The report pages are tested in the system's Chromium, or else in Playwright's own.
.venv/browser: | .venv/installed
	command -v chromium || command -v chromium-browser || command -v google-chrome || \
		{ [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -qqy --no-install-recommends chromium; } || \
		$(BIN)/playwright install chromium
	touch $@

# Only ERRANT and synthetic English errors need spaCy's English model, which is not on PyPI.
.venv/model: | .venv/installed
	if $(BIN)/python -c 'import en_core_web_sm' 2>/dev/null; then :; \
	elif command -v micromamba >/dev/null; then \
		micromamba create -qy -p "$$PWD/.venv/conda" -c conda-forge --no-deps spacy-model-en_core_web_sm=3.8.0 && \
		cp -r .venv/conda/en_core_web_sm* .venv/lib/python3*/site-packages/; \
	else $(BIN)/python -m spacy download en_core_web_sm; fi
	touch $@
