# Sourced by the other scripts here: makes .venv with this checkout installed, and puts it on PATH.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
if ! cmp -s pyproject.toml .venv/pyproject.toml; then
    "${PYTHON:-python3}" -m venv .venv
    .venv/bin/python -m pip install --quiet --editable '.[dev]'
    cp pyproject.toml .venv/
fi
export PATH="$PWD/.venv/bin:$PATH"
