name: ascend-compat
description: Check or prove a vLLM plugin against vLLM main, on a CPU, with annotations and a summary.

inputs:
  mode:
    description: "`check` reads source only. `prove` also drafts shims and runs the pair on a CPU stand-in."
    default: check
  plugin:
    description: The plugin's folder, or any other SRC.
    default: .
  vllm:
    description: The vLLM to move to, as a SRC. `main` clones vLLM's main branch.
    default: main
  old:
    description: The vLLM that the plugin works on, as a SRC. `native` is the one that vllm-ascend names.
    default: native
  shims:
    description: "`false` judges the plugin without ascend-compat's own shims."
    default: "true"
  ignore:
    description: Paths and features whose breaks are set aside, one on each line.
    default: ""
  baseline:
    description: For `check`, an earlier JSON report. Only what it lacks is reported.
    default: ""
  scenarios:
    description: For `prove`, the scenarios to pass, one on each line. The default is `dense` and `graph`.
    default: ""

outputs:
  folder:
    description: For `prove`, the folder with the shims, their tests and the text of a pull request.
    value: ${{ runner.temp }}/ascend-compat/proved

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false
    - name: Install ascend-compat
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/ascend-compat/venv"
        "$RUNNER_TEMP/ascend-compat/venv/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    # The whole history, so that each break can be traced to its commit.
    - name: Clone vLLM
      if: inputs.vllm == 'main'
      shell: bash
      run: |
        clone="$RUNNER_TEMP/ascend-compat/vllm.git"
        [ -d "$clone" ] || git clone --quiet --bare https://github.com/vllm-project/vllm.git "$clone"
    # The inputs reach the script as variables, so that none of them is read as shell code.
    - name: Run ascend-compat
      shell: bash
      env:
        MODE: ${{ inputs.mode }}
        PLUGIN: ${{ inputs.plugin }}
        NEW: ${{ inputs.vllm }}
        OLD: ${{ inputs.old }}
        SHIMS: ${{ inputs.shims }}
        IGNORE: ${{ inputs.ignore }}
        BASELINE: ${{ inputs.baseline }}
        SCENARIOS: ${{ inputs.scenarios }}
      run: |
        home="$RUNNER_TEMP/ascend-compat"
        [ "$NEW" != main ] || NEW="$home/vllm.git@main"
        case "${MODE,,}" in
          check) words=(check ${BASELINE:+"--baseline=$BASELINE"}) ;;
          prove) words=(new --prove "--output=$home/proved") ;;
          *) echo "::error::The input mode must be check or prove."; exit 2 ;;
        esac
        case "${SHIMS,,}" in
          true) ;;
          false) words+=(--no-shims) ;;
          *) echo "::error::The input shims must be true or false."; exit 2 ;;
        esac
        while read -r line; do words+=(${line:+"--ignore=$line"}); done <<< "$IGNORE"
        while read -r line; do words+=(${line:+"--scenario=$line"}); done <<< "$SCENARIOS"
        "$home/venv/bin/ascend-compat" "${words[@]}" "--plugin=$PLUGIN" "--old=$OLD" "--new=$NEW" \
          --format=github "--summary=$GITHUB_STEP_SUMMARY"
