#!/usr/bin/env bash
# Lint, types, layers and the quick tests. Then a real pair with its control, and the proofs of the shims that
# have changed. Arguments replace those last two:
#   tools/test.sh -m 'sources or real'    runs every test that needs real releases
source "$(dirname "$0")/venv.sh"

ruff check
ruff format --check
mypy
lint-imports
pytest -q
if [ $# -gt 0 ]; then
    exec pytest -q "$@"
fi
pytest -q -m real tests/real/test_{scenarios,install,engine_with_torch}.py -k 'not test_scenario_passes' \
    tests/real/shims/v0_16_0/test_{attention_layer_moved,rejection_sampling_takes_logits}.py
changed=$(if [ -e .git ]; then python tools/changed_proofs.py; fi)
if [ -n "$changed" ]; then
    # A change to hundreds of shims would take an hour. What is left is named, and the pull request runs it.
    pytest -q -rs -m real --strict-proofs --start-within $((780 - SECONDS)) $changed
fi
