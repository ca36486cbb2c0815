name: proofs

on:
  pull_request:
    paths: ["shims/**", "tests/real/shims/**"]
  schedule:
    - cron: "43 3 * * 6"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: proofs-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # A pull request runs the proofs of the shims that it changes; any other run takes them all.
  list:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    outputs:
      folders: ${{ steps.list.outputs.folders }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # a pull request is checked out as a merge, whose first parent is its base
      - id: list
        run: |
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then
            python3 tools/changed_proofs.py HEAD~1
          else
            ls tests/real/shims/v*/test_*.py
          fi > proofs.txt
          folders=$(jq -Rnc '[inputs] | group_by(split("/")[3]) | map({name: .[0] | split("/")[3], files: join(" ")})' proofs.txt)
          echo "folders=$folders" >> "$GITHUB_OUTPUT"

  # One job for each vLLM release, since a runner's disk holds only a few versions of torch.
  prove:
    name: ${{ matrix.folder.name }}
    needs: list
    if: needs.list.outputs.folders != '[]'
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        folder: ${{ fromJSON(needs.list.outputs.folders) }}
    env:
      FILES: ${{ matrix.folder.files }}
      PIP_EXTRA_INDEX_URL: ${{ vars.CPU_TORCH_INDEX }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -e '.[dev]'
      - run: echo "$FILES" | xargs pytest -m real --strict-proofs
