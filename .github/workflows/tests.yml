name: tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  quick:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        python: ["3.10", "3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: pip install -e '.[dev]'
      - run: ruff check && ruff format --check
      - run: mypy
      - run: lint-imports
      - run: pytest --no-skips

  oldest-requirements:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - run: pip install uv
      - run: uv pip install --system --resolution lowest-direct -e '.[dev]'
      - run: pytest --no-skips

  releases:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ascend-compat/sources/vllm-*
            ~/.cache/ascend-compat/sources/vllm_ascend-*
          key: sources-${{ hashFiles('ascend_compat/sources/*.py') }}-${{ hashFiles('version_matrix.yaml') }}
          restore-keys: sources-${{ hashFiles('ascend_compat/sources/*.py') }}-
      - run: pip install -e '.[dev]'
      - run: git clone --quiet https://github.com/vllm-project/vllm.git ../vllm
      - run: git clone --quiet https://github.com/vllm-project/vllm-ascend.git ../vllm-ascend
      - run: pytest -m sources
        env:
          VLLM_CLONE: ${{ github.workspace }}/../vllm
          VLLM_ASCEND_CLONE: ${{ github.workspace }}/../vllm-ascend
      - name: The README's pair passes with the shims, and fails without them
        env:
          PIP_EXTRA_INDEX_URL: ${{ vars.CPU_TORCH_INDEX }}
        run: |
          pair=(--plugin 0.35.0rc1 --vllm 0.36.0 --scenario dense)
          ascend-compat verify "${pair[@]}"
          status=0
          ascend-compat verify "${pair[@]}" --no-shims || status=$?
          test "$status" = 1
