#!/usr/bin/env bash
# The GPU tests and the training benchmark, from a checkout that need not be installed.
# Needs torch, pyarrow, tokenizers, transformers (with what they bring), pydantic, psutil and pytest.
set -uo pipefail
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}
links=$(mktemp -d)
trap 'rm -r "$links"' EXIT
mkdir "$links/redraft"
ln -s "$PWD/corpora" "$PWD/scoring" "$PWD/training" "$links/redraft"
export PYTHONPATH="$links${PYTHONPATH:+:$PYTHONPATH}" PYTHONUNBUFFERED=1

"$python" -c 'import torch; print(torch.__version__, torch.cuda.get_device_name())' || exit
status=0
timeout 160 "$python" -m pytest --confcutdir tests/training tests/training/test_gpu.py || status=1
timeout 310 "$python" -m benchmarks training_speed || status=1
exit $status
