#!/usr/bin/env bash
# Shows vllm-ascend 0.35.0rc1 failing on vLLM 0.36.0 without shims, and generating with them.
source "$(dirname "$0")/venv.sh"
verify=(ascend-compat verify --plugin 0.35.0rc1 --vllm 0.36.0 --scenario dense "$@")

echo "== Without shims: this should fail"
status=0
"${verify[@]}" --no-shims || status=$?
case $status in
    0) echo "The pair passed without shims, so this shows nothing." >&2; exit 1 ;;
    1) ;;
    *) exit "$status" ;;
esac

echo
echo "== With shims"
"${verify[@]}"
