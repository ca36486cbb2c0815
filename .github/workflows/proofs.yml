name: proofs

on:
  pull_request:
  schedule:
    - cron: "43 3 * * 6"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: proofs-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # A pull request runs the real tests that its changes call for; any other run takes them all.
  list:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    outputs:
      jobs: ${{ steps.list.outputs.jobs }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # a pull request is checked out as a merge, whose first parent is its base
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -e .
      - id: list
        run: |
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then which=HEAD~1; else which=--all; fi
          jobs=$(python tools/changed_proofs.py --jobs "$which")
          echo "jobs=$jobs" >> "$GITHUB_OUTPUT"

  prove:
    name: ${{ matrix.job.name }}
    needs: list
    if: needs.list.outputs.jobs != '[]'
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.list.outputs.jobs) }}
    env:
      FILES: ${{ matrix.job.files }}
      PIP_EXTRA_INDEX_URL: ${{ vars.CPU_TORCH_INDEX }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -e '.[dev]'
      - name: Clone both projects, for the proofs that replay a commit
        if: matrix.job.clones
        run: |
          git clone --quiet https://github.com/vllm-project/vllm.git "$RUNNER_TEMP/vllm"
          git clone --quiet https://github.com/vllm-project/vllm-ascend.git "$RUNNER_TEMP/vllm-ascend"
          echo "VLLM_CLONE=$RUNNER_TEMP/vllm" >> "$GITHUB_ENV"
          echo "VLLM_ASCEND_CLONE=$RUNNER_TEMP/vllm-ascend" >> "$GITHUB_ENV"
      - name: Clone afd-plugin, which is on no package index
        if: matrix.job.afd
        run: |
          git clone --quiet --depth 1 --branch v0.19.1rc1 https://github.com/vllm-project/afd-plugin.git "$RUNNER_TEMP/afd"
          echo "AFD_PLUGIN_CHECKOUT=$RUNNER_TEMP/afd" >> "$GITHUB_ENV"
      - name: Let the Ray cluster have a network of its own, which Ubuntu's default forbids
        if: matrix.job.name == 'test_ray'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: echo "$FILES" | xargs pytest -m real --strict-proofs --no-skips
