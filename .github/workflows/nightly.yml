name: nightly

on:
  schedule:
    - cron: "43 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

jobs:
  draft:
    runs-on: ubuntu-latest
    timeout-minutes: 120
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
      # The whole history and its tags, so that check can name the commit behind each change. It is only read.
      - run: git clone https://github.com/vllm-project/vllm.git ../vllm
      - run: python tools/refresh_matrix.py
      - run: git diff --quiet version_matrix.yaml || (python tools/build_index.py && python tools/record_parsers.py)
      - run: python tools/track_upstream.py ../vllm > "$RUNNER_TEMP/description.md"
      - run: cat "$RUNNER_TEMP/description.md" >> "$GITHUB_STEP_SUMMARY"
      # The branch is rewritten every night: finish the drafts on a branch of your own.
      - uses: peter-evans/create-pull-request@v7
        id: propose
        with:
          branch: upstream-drafts
          draft: true
          title: Bridge the newest vllm-ascend to the newest vLLM
          commit-message: Bridge the newest vllm-ascend to the newest vLLM
          body-path: ${{ runner.temp }}/description.md
      # A pull request that the default token opens starts no workflow, but a dispatch does.
      - if: ${{ !cancelled() && steps.propose.outputs.pull-request-number }}
        run: gh workflow run tests.yml --ref upstream-drafts
        env:
          GH_TOKEN: ${{ github.token }}
