#!/usr/bin/env bash
# Lint, types, layers and the quick tests. Beside those: the README's pair with its control, the launch's
# guard, an install, `new --prove`, and the proofs of the shims whose behaviour has changed.
# Arguments replace the real tests:
#   tools/test.sh -m 'sources or real'    runs every test that needs real releases
# It has no time limit. MOST_PROOFS=N limits the files of proofs to those of the newest releases, and names the rest.
source "$(dirname "$0")/venv.sh"

ruff check
ruff format --check
mypy
lint-imports
if [ $# -gt 0 ]; then
    pytest -q
    exec pytest -q "$@"
fi

changed=$(if [ -e .git ]; then python tools/changed_proofs.py ${MOST_PROOFS:+--most "$MOST_PROOFS"}; fi)
# Each line is the arguments of one pytest. Two run at a time, and each prints its output when it has ended.
{
    echo "-m real tests/real/test_scenarios.py tests/real/test_planted_faults.py -k 'not test_scenario_passes'"
    echo "-m real tests/real/test_prove.py -k 0.36.0"
    echo "tests"
    echo "-m real tests/real/test_guard.py tests/real/test_unproved.py"
    echo "-m real tests/real/test_install.py tests/real/test_engine_with_torch.py"
    for_each_release='s/^./-m real --strict-proofs &/'
    sed "$for_each_release" <<< "$changed"
} | xargs -P 2 -L 1 bash -c '
    output=$(pytest -q -p no:cacheprovider "$@" 2>&1)
    status=$?
    printf "\n== pytest %s (%s s)\n%s\n" "$*" "$SECONDS" "$output"
    exit $((status != 0))
' pytest
