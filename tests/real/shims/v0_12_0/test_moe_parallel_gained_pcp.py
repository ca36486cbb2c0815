from tests.real.harness import proves
from tests.real.shims.torchair_parts import assert_qwen3_moe_constructs_with_its_own_experts


@proves("moe-parallel-gained-pcp", plugin="0.11.0", vllm="0.12.0", fails_with="pcp_size_")
def test_qwen3_moe_constructs_with_its_own_experts():
    assert_qwen3_moe_constructs_with_its_own_experts()
