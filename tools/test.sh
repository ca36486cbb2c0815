#!/usr/bin/env bash
# Lint, types, the quick tests, then a real pair with its control. Arguments replace that last selection:
#   tools/test.sh -m 'sources or real'    runs every test that needs real releases
source "$(dirname "$0")/venv.sh"

ruff check
ruff format --check
mypy
pytest -q
if [ $# -eq 0 ]; then
    set -- -m real tests/real/test_scenarios.py tests/real/test_install.py tests/real/test_engine_with_torch.py \
        tests/real/shims/test_v0_16_0.py -k 'not test_scenario_passes'
fi
pytest -q "$@"
