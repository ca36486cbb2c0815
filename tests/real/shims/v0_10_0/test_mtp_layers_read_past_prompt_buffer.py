from tests.real import pair
from tests.real.harness import proves


@proves(
    "mtp-layers-read-past-prompt-buffer",
    plugin="0.35.0rc1",
    vllm="0.35.0",
    fails_with="only 1 of the 2 tokens",
    caller="the drafter's kernel, which reads this buffer without checking its size",
)
def test_each_layer_gets_its_own_token_from_beyond_the_chunk():
    from vllm import SamplingParams

    drafter = {"method": "mtp", "num_speculative_tokens": 2}
    worker = pair.worker("mtp-twice", speculative_config=drafter, async_scheduling=False)
    runner, engine = worker.model_runner, worker.test_engine.llm_engine
    rows = len(runner.req_states.next_prefill_tokens)
    assert rows == 2, f"only {rows} of the 2 tokens have room"

    engine.add_request("long", {"prompt_token_ids": list(range(100, 220))}, SamplingParams(max_tokens=1))
    engine.step()  # the first chunk, of 96 tokens
    assert runner.speculator.draft_input_id_overrides[0].tolist() == [100 + 96 + 1]
