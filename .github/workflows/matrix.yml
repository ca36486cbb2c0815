name: matrix

on:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

concurrency: matrix

jobs:
  list:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    outputs:
      pairs: ${{ steps.list.outputs.pairs }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -e .
      - id: list
        run: |
          pairs=$(ascend-compat matrix --format github)
          echo "pairs=$pairs" >> "$GITHUB_OUTPUT"

  pair:
    name: ${{ matrix.plugin }} on ${{ matrix.vllm }}
    needs: list
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.list.outputs.pairs) }}
    env:
      PLUGIN: ${{ matrix.plugin }}
      VLLM: ${{ matrix.vllm }}
      PIP_EXTRA_INDEX_URL: ${{ vars.CPU_TORCH_INDEX }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -e .
      # Status 1 is a scenario that failed, as some are known to. The merge tells regressions from those.
      - run: ascend-compat matrix --run --force --plugin "$PLUGIN" --vllm "$VLLM" --junit junit.xml || test $? = 1
      - if: ${{ !cancelled() }}
        run: cp -r ~/.cache/ascend-compat/verify/logs logs || mkdir logs
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.plugin }}-on-${{ matrix.vllm }}
          path: |
            version_matrix.yaml
            results
            junit.xml
            logs

  merge:
    needs: [list, pair]
    if: ${{ !cancelled() && needs.list.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      actions: write
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -e .
      - uses: actions/download-artifact@v4
        with:
          path: ${{ runner.temp }}/results
      - run: python tools/merge_matrix.py "$RUNNER_TEMP"/results/*/version_matrix.yaml
      - if: ${{ !cancelled() }}
        run: ascend-compat matrix --format markdown | tee -a "$GITHUB_STEP_SUMMARY" "$RUNNER_TEMP/description.md"
      - if: ${{ !cancelled() }}
        uses: peter-evans/create-pull-request@v7
        id: propose
        with:
          branch: matrix-results
          title: Record the results of the matrix
          commit-message: Record the results of the matrix
          body-path: ${{ runner.temp }}/description.md
          add-paths: |
            version_matrix.yaml
            results
            docs
      # A pull request that the default token opens starts no workflow, but a dispatch does.
      - if: ${{ !cancelled() && steps.propose.outputs.pull-request-number }}
        run: gh workflow run tests.yml --ref matrix-results
        env:
          GH_TOKEN: ${{ github.token }}
