import time

from tests.real import pair
from tests.real.harness import proves


@proves("offloaded-loads-expedited", plugin="0.30.0rc2", vllm="0.33.0", fails_with="expedited")
def test_a_block_that_is_loaded_within_a_step_gives_the_same_tokens():
    from vllm import SamplingParams

    connector = {"kv_connector_extra_config": {"sync_load_budget_bytes": 2**30}}
    llm = pair.llm(kv_offloading_size=1 / 128, kv_transfer_config=connector)
    prompt = {"prompt_token_ids": [3 + place % 50 for place in range(150)]}
    greedy = SamplingParams(temperature=0, max_tokens=6, ignore_eos=True)
    (computed,) = llm.generate(prompt, greedy)
    while not llm.reset_prefix_cache():  # the connector holds the block until a later step
        llm.generate({"prompt_token_ids": [5]}, greedy)
        time.sleep(0.05)
    (loaded,) = llm.generate(prompt, greedy)
    assert loaded.num_cached_tokens == 128
    assert loaded.outputs[0].token_ids == computed.outputs[0].token_ids
