import sys

from tests.real import pair
from tests.real.harness import proves


@proves("moe-layer-list-renamed", plugin="0.15.0rc1", vllm="0.15.1", fails_with="is None")
def test_a_draft_finds_its_moe_layers_by_name():
    with pair.one_rank(pair.engine_config("moe")) as config:
        from vllm.forward_context import get_forward_context
        from vllm_ascend.ascend_forward_context import set_ascend_forward_context

        config.compilation_config.fast_moe_cold_start = True
        # With a speculative config this vLLM clears the list too, so do without one to see the plugin's line.
        sys.modules["vllm_ascend.utils"]._IS_DRAFTER_MOE_MODEL = True
        with set_ascend_forward_context(None, config, num_tokens=1, is_draft_model=True):
            assert get_forward_context().all_moe_layers is None
