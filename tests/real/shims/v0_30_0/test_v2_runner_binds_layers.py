from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("v2-runner-binds-layers", plugin="0.29.0rc1", vllm="0.30.0", fails_with="bind_kv_cache never ran")
def test_the_v2_runner_is_refused():
    with v2_parts.refused():
        v2_parts.assert_runs("vllm_ascend.patch.worker.patch_bind_kv_cache:bind_kv_cache")
